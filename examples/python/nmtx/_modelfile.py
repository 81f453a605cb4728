"""Reads and checks the metadata of model.onnx, which docs/model-file.md describes."""

import base64
import struct
import zlib
from dataclasses import dataclass

import regex

from ._protobuf import fields
from ._sentencepiece import SentencePiece

PAD, UNKNOWN, END = 0, 1, 3
CONTROLS = 4  # the number of ids that stand for no text
MAX_BYTES = 2**31 - 1  # the limit of protocol buffers
LATEST_VERSION = 3

METADATA_FIELD = 14
CHECKSUM_DIGITS = 8
PIECES_PER_WORD = 4
DEFAULT_BEAM = 5
ESCAPES = {"\\": "\\", "n": "\n", "0": "\0"}


@dataclass(frozen=True)
class Info:
    source_ids: dict[str, int]
    target_ids: dict[str, int]
    target_tokens: list[str]  # by id
    source_pieces: SentencePiece
    target_pieces: SentencePiece
    tokenizer: str
    source_lang: str  # without a region: fr for fr-CA
    target_lang: str
    max_words: int  # in a source sentence; 0: only its tokens count
    max_tokens: int
    margin: float  # 0: the search drops no hypothesis
    beam: int  # the width that suits the model
    split_tokens: int  # a longer sentence is cut before the search; 0: none is


def read_info(model: bytes) -> Info:
    """Raises ValueError for a file that is damaged or foreign, or whose model needs what this package lacks."""
    metadata = _metadata(model)
    if "nmtx.checksum" in metadata or "nmtx.whole_crc32" in metadata:
        checksum = zlib.crc32(memoryview(model)[:-CHECKSUM_DIGITS])
        if model[-CHECKSUM_DIGITS:] != b"%08x" % checksum:
            raise ValueError("it is damaged or was edited, since its checksum does not match; copy or export it again")
    _refuse_unsupported(metadata)
    try:
        return _parse(metadata)
    except (KeyError, ValueError, struct.error) as error:
        raise ValueError(f"its metadata is missing or damaged ({error}); export it again") from error


def _metadata(model: bytes) -> dict[str, str]:
    metadata = {}
    try:
        for field in fields(model):
            if field.number == METADATA_FIELD:
                entry = {part.number: str(part.data, "utf-8", "replace") for part in fields(field.data)}
                metadata[entry.get(1, "")] = entry.get(2, "")
    except ValueError as error:
        raise ValueError("not an ONNX file, or one that is damaged or cut short; nmtx export writes one") from error
    return metadata


def _refuse_unsupported(metadata: dict[str, str]) -> None:
    version = metadata.get("nmtx.version", "")
    if not version.isdecimal():
        raise ValueError("not a file that nmtx export wrote: it has no nmtx.version")
    if int(version) > LATEST_VERSION:
        raise ValueError(f"its format version is {version} and this package reads up to {LATEST_VERSION}; upgrade it")
    if "nmtx.tense_model" in metadata:
        raise ValueError("it needs its tense model, which this package cannot run; use nmtx infer or nmtx serve")
    if "nmtx.factors" in metadata:
        raise ValueError("it needs factors, which this package cannot give; use nmtx infer --factor")
    if "nmtx.src_sentencepiece" not in metadata:
        raise ValueError(
            f"it needs the {metadata.get('nmtx.tokenizer')} tokenizer, which this package lacks; "
            "use nmtx infer or nmtx serve, or train with --preset auto or --pieces"
        )


def _parse(metadata: dict[str, str]) -> Info:
    source_pieces = target_pieces = SentencePiece(base64.b64decode(metadata["nmtx.src_sentencepiece"]))
    if "nmtx.tgt_sentencepiece" in metadata:
        target_pieces = SentencePiece(base64.b64decode(metadata["nmtx.tgt_sentencepiece"]))
    target_tokens = _tokens(metadata["nmtx.tgt_vocab"])
    max_words = int(metadata["nmtx.max_length"])
    max_tokens = int(metadata["nmtx.max_tokens"])
    return Info(
        source_ids=_ids(_tokens(metadata["nmtx.src_vocab"])),
        target_ids=_ids(target_tokens),
        target_tokens=target_tokens,
        source_pieces=source_pieces,
        target_pieces=target_pieces,
        tokenizer=metadata["nmtx.tokenizer"],
        source_lang=_language(metadata["nmtx.src_lang"]),
        target_lang=_language(metadata["nmtx.tgt_lang"]),
        max_words=0 if max_tokens else max_words,
        max_tokens=max(max_tokens or PIECES_PER_WORD * max_words, 1),
        margin=float(metadata.get("nmtx.margin", 0)),
        beam=int(metadata.get("nmtx.beam", 0)) or DEFAULT_BEAM,
        split_tokens=int(metadata.get("nmtx.split_tokens", 80 if metadata["nmtx.origin.name"] else 0)),
    )


def _tokens(vocabulary: str) -> list[str]:
    escape = regex.compile(r"\\([\\n0])")
    return [escape.sub(lambda match: ESCAPES[match[1]], token) for token in vocabulary.split("\n")]


def _ids(tokens: list[str]) -> dict[str, int]:
    return {token: i for i, token in enumerate(tokens) if i >= CONTROLS}


def _language(tag: str) -> str:
    return regex.split("[-_]", tag)[0].lower()
