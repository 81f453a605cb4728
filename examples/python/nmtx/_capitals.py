"""Gives a line in capitals its ordinary spelling, and back, as internal/guard/protect/capitals.go does."""

import regex

from ._letters import IN_SPACED_WORD, has, starts_sentence
from ._modelfile import Info

MAX_WORD_BYTES = 64  # the longest word whose spellings are compared


def in_capitals(line: str) -> bool:
    """Neither ß nor a letter without case has a capital that people write."""
    return has(r"\p{Lu}\p{Lu}", line) and not has(r"(?![\p{Lu}ß])\p{L}", line)


def to_capitals(line: str, lang: str) -> str:
    return (line.replace("i", "İ") if lang in ("tr", "az") else line).upper()


def respell(line: str, info: Info) -> str:
    return regex.sub(f"{IN_SPACED_WORD}+", lambda word: _spelling(word[0], line[: word.start()], info), line)


def _spelling(capitals: str, before: str, info: Info) -> str:
    """The model's vocabulary tells names and acronyms: it has Paris in fewer tokens than paris."""

    def rarity(word: str) -> int:
        return sum(1 if piece.text in info.source_ids else len(word) + 2 for piece in info.source_pieces.encode(word))

    small = capitals.replace("İ", "I").lower()
    is_ending = before.endswith(("'", "’")) and len(small.encode()) <= len("ll")
    if has(r"^\p{L}.*\p{Nd}", capitals):
        return capitals
    if is_ending or len(capitals.encode()) > MAX_WORD_BYTES:
        return small
    if small in ("i", "ok") and info.source_lang == "en":
        return capitals
    name = small[0].title() + small[1:]
    best = min([small, name, capitals], key=rarity)
    return name if best == small and starts_sentence(before) else best
