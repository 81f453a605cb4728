"""Classes of characters, as internal/text has them."""

import regex

GAP = "\uffff"  # stands in a translation for an unknown token

SPACE = r"\p{White_Space}"
# A character of a script that has no spaces between its words, or a Chinese or Japanese punctuation mark.
UNSPACED = (
    r"(?:[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}ー・]"
    r"|(?![\p{L}\p{M}\p{N}])[\u3001-\u303f\uff01-\uff65])"
)
# A letter, a digit or an accent of any other script.
IN_SPACED_WORD = rf"(?:(?!{UNSPACED})[\p{{L}}\p{{Nd}}\p{{M}}])"
# What no word has, besides white space: controls, the soft hyphen, direction marks and word joiners.
INVISIBLE = r"\p{Cc}\u00ad\u200e\u200f\u2060\ufeff"

STOPS = {".", "!", "?", "...", "…", "。", "！", "？", "؟", "।"}


def has(pattern: str, text: str) -> bool:
    return regex.search(pattern, text) is not None


def has_token(text: str) -> bool:
    return has(rf"[^{SPACE}{INVISIBLE}\u200b]", text)


def has_letter(text: str) -> bool:
    return has(r"\p{L}", text)


def starts_upper(text: str) -> bool:
    return has(r"^\p{Lu}", text)


def starts_lower(text: str) -> bool:
    return has(r"^\p{Ll}", text)


def starts_digit(text: str) -> bool:
    return has("^[0-9]", text)


def starts_sentence(before: str) -> bool:
    """Tells whether a text is empty or ends in a stop, but for spaces, quotes, brackets and dashes."""
    last = regex.search(rf"""(?r)[^{SPACE}"'*•¿¡\p{{Ps}}\p{{Pe}}\p{{Pi}}\p{{Pf}}\p{{Pd}}]""", before)
    return last is None or last[0] in STOPS
