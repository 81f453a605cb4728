"""Reads the wire format of protocol buffers, in which both ONNX and SentencePiece store their files."""

from collections.abc import Iterator
from typing import NamedTuple

VARINT, FIXED64, BYTES, FIXED32 = 0, 1, 2, 5
MAX_VARINT_BYTES = 10


class Field(NamedTuple):
    number: int
    integer: int  # the value of a varint, or else 0
    data: memoryview  # the value of any other field


def fields(message: bytes | memoryview) -> Iterator[Field]:
    """Lists the fields of a message. It raises ValueError if the bytes are no message."""
    view = memoryview(message)
    at = 0
    while at < len(view):
        tag, at = _varint(view, at)
        number, kind = divmod(tag, 8)
        integer = size = 0
        if kind == VARINT:
            integer, at = _varint(view, at)
        elif kind == BYTES:
            size, at = _varint(view, at)
        elif kind in (FIXED32, FIXED64):
            size = 4 if kind == FIXED32 else 8
        else:
            raise ValueError("a field has an unknown type")
        if size > len(view) - at:
            raise ValueError("a field is cut short")
        yield Field(number, integer, view[at : at + size])
        at += size


def _varint(view: memoryview, at: int) -> tuple[int, int]:
    """Returns the number at an offset, and the offset after it."""
    value = 0
    for i, byte in enumerate(view[at : at + MAX_VARINT_BYTES]):
        value |= (byte & 127) << 7 * i
        if byte < 128:
            return value, at + i + 1
    raise ValueError("a number is cut short")
