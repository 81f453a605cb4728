"""SentencePiece's unigram model (Kudo 2018), with a file's character map, user-defined symbols and byte fallback.

It follows internal/token/sentencepiece, ties and rounding included.
"""

import itertools
import struct
from collections.abc import Iterator
from typing import NamedTuple

import regex

from ._charactermap import CharacterMap
from ._protobuf import fields

SPACE_MARK = "▁"

# The numbers of Google's sentencepiece_model.proto.
PIECE, TRAINER, NORMALIZER = 1, 2, 3
PIECE_TEXT, PIECE_SCORE, PIECE_KIND = 1, 2, 3
BYTE_FALLBACK = 35
CHARACTER_MAP, ADD_DUMMY_PREFIX, REMOVE_EXTRA_SPACES, ESCAPE_SPACES = 2, 3, 4, 5
NORMAL, USER_DEFINED, BYTE = 1, 4, 6

UNKNOWN_PENALTY = 10  # how far an unknown character scores below the rarest piece
FLOAT32 = struct.Struct("<f")


class Piece(NamedTuple):
    text: str
    start: int  # the offset in the encoded text; a piece includes the space before it


def float32(value: float) -> float:
    return float(FLOAT32.unpack(FLOAT32.pack(value))[0])


class SentencePiece:
    def __init__(self, file: bytes) -> None:
        self.kinds: dict[str, int] = {}
        self.scores: dict[str, float] = {}  # of the pieces that a text may be cut into
        settings = {TRAINER: b"", NORMALIZER: b""}
        for field in fields(file):
            if field.number == PIECE:
                self._add_piece(field.data)
            elif field.number in settings:
                settings[field.number] += field.data
        normal_scores = [score for piece, score in self.scores.items() if self.kinds[piece] == NORMAL]
        if not normal_scores or not all(settings.values()):
            raise ValueError("the SentencePiece model is cut short")
        self.unknown_score = float32(min(normal_scores) - UNKNOWN_PENALTY)
        self.longest = max(map(len, self.scores))
        self.symbol_starts = {piece[0] for piece, kind in self.kinds.items() if kind == USER_DEFINED}

        self.byte_fallback = any(f.number == BYTE_FALLBACK and f.integer for f in fields(settings[TRAINER]))
        normalizer = {field.number: field for field in fields(settings[NORMALIZER])}
        switched_off = {number for number, field in normalizer.items() if not field.integer}
        self.rules = CharacterMap(bytes(normalizer[CHARACTER_MAP].data) if CHARACTER_MAP in normalizer else b"")
        self.add_dummy_prefix = ADD_DUMMY_PREFIX not in switched_off
        self.remove_extra_spaces = REMOVE_EXTRA_SPACES not in switched_off
        self.space = " " if ESCAPE_SPACES in switched_off else SPACE_MARK

    def _add_piece(self, message: memoryview) -> None:
        text, score, kind = "", 0.0, NORMAL
        for field in fields(message):
            if field.number == PIECE_TEXT:
                text = str(field.data, "utf-8")
            elif field.number == PIECE_SCORE:
                (score,) = FLOAT32.unpack(field.data)
            elif field.number == PIECE_KIND:
                kind = field.integer
        if not text or kind == BYTE and not regex.fullmatch("<0x[0-9A-F]{2}>", text):
            raise ValueError("a piece is misspelled")
        self.kinds[text] = kind
        if kind == NORMAL:
            self.scores[text] = score
        elif kind == USER_DEFINED:  # it beats any cut into normal pieces, whose scores are negative
            self.scores[text] = float32(0.1 * (len(text.encode()) - 1))

    def encode(self, text: str) -> list[Piece]:
        """Cuts a text into its most probable pieces. A run of unknown characters is one piece, or else its bytes."""
        normalized, origins = self._normalize(text)
        pieces: list[Piece] = []
        for known, run in itertools.groupby(self._viterbi(normalized), lambda piece: piece.text in self.scores):
            parts = [Piece(piece.text, origins[piece.start]) for piece in run]
            if known:
                pieces += parts
            elif self.byte_fallback:
                pieces += [Piece(f"<0x{byte:02X}>", part.start) for part in parts for byte in part.text.encode()]
            else:
                pieces.append(Piece("".join(part.text for part in parts), parts[0].start))
        return pieces

    def spells(self, text: str, ids: dict[str, int]) -> bool:
        """Tells whether a vocabulary has all the pieces of a text."""
        return all(piece.text in ids or piece.text == SPACE_MARK for piece in self.encode(text))

    def _normalize(self, text: str) -> tuple[str, list[int]]:
        """Returns the text as the pieces spell it, and for each of its characters an offset in the given text."""
        normalized = ""
        origins: list[int] = []
        after_space = True
        started = False
        for replacement, start in self._replacements(text):
            if not started and replacement == " " and self.remove_extra_spaces:
                continue
            if after_space and self.remove_extra_spaces:
                replacement = replacement.lstrip(" ")
            if not started and self.add_dummy_prefix:
                replacement = " " + replacement
            started = True
            if replacement:
                after_space = replacement.endswith(" ")
            normalized += replacement
            origins += [start] * len(replacement)
        normalized = normalized.replace(" ", self.space)
        return normalized.rstrip(self.space) if self.remove_extra_spaces else normalized, origins

    def _replacements(self, text: str) -> Iterator[tuple[str, int]]:
        """Yields what each part of a text becomes, with its offset. A user-defined symbol stays as it is."""
        at = 0
        while at < len(text):
            replacement, end = self.rules.match(text, at)
            if text[at] in self.symbol_starts:
                for piece in self._pieces_at(text, at):
                    if self.kinds[piece] == USER_DEFINED:
                        replacement, end = piece, at + len(piece)
            yield replacement, at
            at = end

    def _pieces_at(self, text: str, start: int) -> list[str]:
        """Returns the pieces that start at an offset, the shortest first."""
        ends = range(start + 1, min(start + self.longest, len(text)) + 1)
        return [text[start:end] for end in ends if text[start:end] in self.scores]

    def _viterbi(self, text: str) -> list[Piece]:
        best = [0.0] * (len(text) + 1)  # by offset, the score of the best cut that ends there
        last = [""] * (len(text) + 1)  # and the last piece of that cut
        for start, character in enumerate(text):
            pieces = self._pieces_at(text, start)
            if character not in self.scores:
                pieces.append(character)
            for piece in pieces:
                end = start + len(piece)
                score = float32(best[start] + self.scores.get(piece, self.unknown_score))
                if not last[end] or score > best[end]:
                    best[end] = score
                    last[end] = piece
        cut = []
        end = len(text)
        while end > 0:
            cut.append(Piece(last[end], end - len(last[end])))
            end = cut[-1].start
        return cut[::-1]

    def decode(self, pieces: list[str]) -> list[str]:
        """Returns the text of each piece. A character in bytes belongs to the last of them."""
        texts: list[str] = []
        drops_space = self.add_dummy_prefix or self.remove_extra_spaces  # while nothing has been written
        for are_bytes, run in itertools.groupby(pieces, lambda piece: self.kinds.get(piece) == BYTE):
            if are_bytes:
                texts += _decode_bytes(bytes(int(piece[3:5], 16) for piece in run))
                drops_space = False
                continue
            for piece in run:
                if drops_space and piece.startswith(SPACE_MARK):
                    piece = piece[1:]
                    drops_space = self.remove_extra_spaces
                texts.append(piece.replace(SPACE_MARK, " "))
                drops_space = drops_space and not piece
        return texts


def _decode_bytes(data: bytes) -> list[str]:
    """Returns a text for each byte, which is U+FFFD for one that is no part of a character."""
    texts = []
    for character in data.decode(errors="surrogateescape"):
        if "\udc80" <= character <= "\udcff":
            texts.append("\ufffd")
        else:
            texts += [""] * (len(character.encode()) - 1) + [character]
    return texts
