"""Tells the quotes and brackets that close from those that open, as internal/text/quotes.go does for prose."""

from ._letters import STOPS, has, starts_digit
from ._words import IN_WORD

CLOSING_BRACKETS = set(")]}›」』）")
# These end in s, but are more often followed by a quotation than by a possessive apostrophe.
NOT_PLURALS = "'s is as was has his this its says reads means words terms".split()


def closing_marks(words: list[str]) -> set[int]:
    """Returns the places of the words that close a quotation or a bracket."""
    closing = set()
    inches = _inch_marks(words)
    double = single = low = guillemet = inwards = False  # whether each is open: " and ' and „ and « and »
    for i, word in enumerate(words):
        opens = False
        if word == '"':
            double = opens = not double and _starts_quotation(words, i + 1) and i not in inches
        elif word == "'":
            single = opens = not single and _starts_quotation(words, i + 1) and not _is_apostrophe(words, i)
        elif word == "‚":
            single = opens = True
        elif word == "„":
            low = opens = True
        elif word in ("“", "”"):
            opens = word == "“" and not low and _starts_quotation(words, i + 1)
            low = False
        elif word == "«":
            guillemet = opens = not inwards
            inwards = False
        elif word == "»":
            inwards = opens = not guillemet and (i == 0 or words[i - 1] not in STOPS) and _points_inwards(words, i)
            guillemet = False
        elif word not in CLOSING_BRACKETS:
            continue
        if not opens:
            closing.add(i)
    return closing


def _starts_quotation(words: list[str], i: int) -> bool:
    return i < len(words) and words[i] not in (".", ",", ";", ":", "!", "?", ")", "]")


def _inch_marks(words: list[str]) -> set[int]:
    """Finds each " that is like that of 27": it follows a measure, and leaves an even number of " after it."""
    marks = set()
    later_after_words = 0
    for later, i in enumerate(i for i in range(len(words) - 1, 0, -1) if words[i] == '"'):
        if not has(r"\p{N}$", words[i - 1]) or has("^[0-9]{4,}$", words[i - 1]):  # a year is no measure
            later_after_words += 1
        elif later % 2 == 0 or later_after_words % 2 == 0:
            marks.add(i)
    return marks


def _next(words: list[str], after: int, marks: str) -> int | None:
    return next((i for i in range(after + 1, len(words)) if len(words[i]) == 1 and words[i] in marks), None)


def _is_apostrophe(words: list[str], i: int) -> bool:
    """Tells whether a ' ends a word, as in boys', and opens no quotation."""
    if i == 0 or not has(IN_WORD, words[i - 1][-1]):
        return False
    partner = _next(words, i, "'")
    if partner is None:
        return not starts_digit(words[i + 1])  # the '90s
    both_plural = all(word.endswith("s") and word not in NOT_PLURALS for word in (words[i - 1], words[partner - 1]))
    return both_plural and _starts_quotation(words, partner + 1)


def _points_inwards(words: list[str], i: int) -> bool:
    """Tells whether a » opens a quotation, as in »German«."""
    partner = _next(words, i, "«»")
    if partner is None or partner == i + 1 or words[partner] != "«":
        return False
    is_last = _next(words, partner, "«»") is None
    return is_last or words[partner - 1] in STOPS or not _starts_quotation(words, partner + 1)
