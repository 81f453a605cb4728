"""Puts back the letters that a model cannot read or write, as internal/guard/mend does.

Such a model writes an unknown token, a gap, for a letter that its vocabulary lacks: T5 has no œ, ï or À.
"""

import itertools
import os.path
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import regex

from ._draft import Draft
from ._french import french_letter
from ._letters import GAP, IN_SPACED_WORD, SPACE, has, has_token, starts_lower, starts_upper
from ._modelfile import Info

# A word is a run of letters, digits and gaps, or one other character.
WORD = regex.compile(f"(?:{GAP}|{IN_SPACED_WORD})+|[^{SPACE}]")
# How well a gap fits characters that the model could not read, besides the letters around them.
LINKED_FIT, EXACT_FIT = 1000, 2000
# The letters that Unicode does not divide into a plain letter and an accent.
UNDIVIDED = str.maketrans({"œ": "oe", "æ": "ae", "ß": "ss", "ø": "o", "ł": "l", "ı": "i"})


class SourceWord(NamedTuple):
    text: str
    span: range
    unread: list[str]  # the runs of characters that the model cannot read
    sides: list[str]  # the text around those runs

    def is_unreadable(self) -> bool:
        return self.sides == ["", ""]

    def is_linked(self, links: list[int]) -> bool:
        return any(link in self.span for link in links)


class Gap(NamedTuple):
    left: str  # the rest of its word
    right: str
    before: str  # the text around the word
    after: str
    links: list[int]  # of the word's characters


def mend(draft: Draft, info: Info) -> None:
    """Fills the gaps that it can, and restores the source's words that the model wrote without their letters."""
    source = _source_words(draft.sentence.text, info)
    at = 0
    while (at := draft.text.find(GAP, at)) >= 0:
        filling = _fill(_gap_at(draft, at), source, info)
        draft.replace(at, at + 1, filling)
        at += len(filling)
    for word in source:
        if word.unread and not word.is_unreadable() and word.text not in draft.text:
            _restore(draft, word)


def join_clauses(drafts: list[Draft], info: Info) -> None:
    """Mends the seams of a sentence that was translated in parts, each with a capital and a period."""
    for before, draft in itertools.pairwise(drafts):
        pause = before.sentence.text.rstrip()[-1:]
        clause = draft.sentence.text.strip()
        if pause not in (",", ";") or not starts_lower(clause):
            continue
        if before.text.endswith(".") and not before.text.endswith(".."):
            before.replace(len(before.text) - 1, len(before.text), pause)
        first = WORD.findall(draft.text)[0] if draft.text.strip() else ""
        # A name keeps its capital, and so may any word in German.
        is_name = has(r".\p{Lu}", first) or len(first.encode()) > len("Les") and first in clause
        if starts_upper(first) and not is_name and first != "I" and info.target_lang != "de":
            draft.replace(0, 1, first[0].lower())


def _source_words(sentence: str, info: Info) -> list[SourceWord]:
    """Joins unreadable words that touch, such as 你好, since the model reads one unknown token for them."""
    words: list[SourceWord] = []
    for match in WORD.finditer(sentence):
        word = _source_word(sentence, match.start(), match.end(), info)
        if words and words[-1].is_unreadable() and word.is_unreadable() and words[-1].span.stop == match.start():
            before = words.pop()
            word = word._replace(text=before.text + word.text, span=range(before.span.start, match.end()))
        words.append(word)
    return words


def _source_word(sentence: str, start: int, end: int, info: Info) -> SourceWord:
    def reads(character: str) -> bool:
        return not has_token(character) or info.source_pieces.spells(character, info.source_ids)

    word = SourceWord(unicodedata.normalize("NFC", sentence[start:end]), range(start, end), [], [""])
    for readable, run in itertools.groupby(word.text, reads):
        if readable:
            word.sides[-1] = "".join(run)
        else:
            word.unread.append("".join(run))
            word.sides.append("")
    return word


def _gap_at(draft: Draft, at: int) -> Gap:
    text = draft.text
    start, end = next(match.span() for match in WORD.finditer(text) if match.end() > at)
    return Gap(text[start:at], text[at + 1 : end], text[:start], text[end:], draft.links[start:end])


def _fill(gap: Gap, source: list[SourceWord], info: Info) -> str:
    """Returns the text for a gap, which is the gap itself if nothing tells it. The surest evidence comes first."""
    fits = (fit for word in source for fit in _fits(gap, word))
    fit, carried = max(fits, key=lambda pair: pair[0], default=(0, ""))
    if fit >= LINKED_FIT:
        return carried
    letter = french_letter(gap.before, gap.left, gap.right, gap.after) if info.target_lang == "fr" else ""
    if letter and not info.target_pieces.spells(letter, info.target_ids):
        return letter
    if fit > 0:
        return carried
    # The model may remember an accent that the source left out, as in "Pe?a" for "Pena".
    if len((gap.left + gap.right).encode()) >= 3:
        for word in source:
            has_length = len(word.text) == len(gap.left) + 1 + len(gap.right)
            if has_length and word.text.startswith(gap.left) and word.text.endswith(gap.right):
                return word.text[len(gap.left)]
    return GAP


def _fits(gap: Gap, word: SourceWord) -> Iterator[tuple[int, str]]:
    """Yields the unreadable runs of a word that may fill a gap, each after a measure of how well it fits."""
    alone = not gap.left and not gap.right
    if word.is_unreadable():  # a symbol may touch a word, but is not inside one
        if gap.links[len(gap.left)] in word.span:
            yield LINKED_FIT, word.text
        elif alone or not (gap.left and gap.right) and word.text not in gap.before:
            yield 1, word.text
        return
    if alone:
        return
    gap_left, gap_right = gap.left.lower(), gap.right.lower()
    linked = word.is_linked(gap.links)
    left = ""
    for i, run in enumerate(word.unread):
        left += word.sides[i].lower()
        right = GAP.join(word.sides[i + 1 :]).lower()
        shared = len(os.path.commonprefix([gap_left[::-1], left[::-1]]) + os.path.commonprefix([gap_right, right]))
        if (gap_left, gap_right) == (left, right):
            yield EXACT_FIT, run
        elif linked and shared >= 2:
            yield LINKED_FIT + shared, run
        elif linked or shared >= 3:
            yield 1 + shared, run
        left += run.lower()


def _restore(draft: Draft, word: SourceWord) -> None:
    """Writes a source word in place of the draft's copy of it, which lacks its unreadable letters or has others."""
    start, end = word.sides[0].lower(), word.sides[-1].lower()
    plain = regex.sub(r"\p{Mn}", "", unicodedata.normalize("NFD", word.text.lower().translate(UNDIVIDED)))
    for match in WORD.finditer(draft.text):
        copied = match[0].lower()
        if copied == word.text.lower():
            return
        alike = copied.startswith(start) and copied[len(start) :].endswith(end) and len((start + end).encode()) >= 2
        # A common word may have a translation that is spelled almost like it.
        is_copy = starts_upper(word.text) or copied in ("".join(word.sides).lower(), plain)
        linked = word.is_linked(draft.links[match.start() : match.end()])
        if alike and is_copy and linked and len(copied) <= len(word.text) + 1:
            draft.replace(match.start(), match.end(), word.text)
            return
