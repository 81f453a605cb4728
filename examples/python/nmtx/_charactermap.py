"""SentencePiece's rules of normalization, as a double array (Aoe 1989) over bytes, in the layout of darts-clone."""

import struct

VALUE = 1 << 31  # marks a unit that is no node, and holds where a replacement starts
ENDS_RULE = 1 << 8
WIDE_OFFSET = 1 << 9


class CharacterMap:
    def __init__(self, data: bytes) -> None:
        size = int.from_bytes(data[:4], "little")
        self.units: tuple[int, ...] = struct.unpack(f"<{size // 4}I", data[4 : 4 + size])
        self.replacements = data[4 + size :]

    def match(self, text: str, start: int) -> tuple[str, int]:
        """Returns what the longest rule at an offset writes, and where it ends. Without one, a character stays."""
        found = text[start], start + 1
        base = self._base(0)
        for at in range(start, len(text)):
            for byte in text[at].encode():
                node = base ^ byte
                if self._unit(node) & (VALUE | 0xFF) != byte:
                    return found
                base = self._base(node)
            if self._unit(node) & ENDS_RULE:
                first = self._unit(base) & ~VALUE
                found = self.replacements[first : self.replacements.find(0, first)].decode(errors="replace"), at + 1
        return found

    def _unit(self, i: int) -> int:
        return self.units[i] if i < len(self.units) else VALUE

    def _base(self, node: int) -> int:
        unit = self._unit(node)
        return node ^ (unit >> 10 << (8 if unit & WIDE_OFFSET else 0))
