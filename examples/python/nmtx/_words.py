"""Finds the words of a line, as internal/text/scan.go does. No model reads them: they tell where sentences end."""

import unicodedata
from typing import NamedTuple

import regex

from ._letters import INVISIBLE, SPACE, UNSPACED, has

IN_WORD = r"[\p{L}\p{M}\p{N}_\u200c\u200d-]"
INNER_APOSTROPHE = r"(?<=[\p{L}\p{M}])'(?=\p{L})"
# A part of a word: also the period of example.com, and the comma of 1,000.
STEM_PART = rf"{IN_WORD}|\.(?={IN_WORD})|(?<=[0-9]),(?=[0-9])"
WORD_START = rf"(?={IN_WORD}|(?<![^ ])\.[0-9])"
ADDRESS = r"""https?:(?=//)[^ "<>«»“”]*[^ "<>«»“”.,;:!?)\]'…]"""
SYMBOL = r"\.+|[^ ](?:[\p{M}\u200d\U0001f3fb-\U0001f3ff]|(?<=\u200d)[^\x00-\x7f])*"
ENGLISH_ENDING = rf"(?:{INNER_APOSTROPHE}|(?<=.)'(?=(?:[stdm]|re|ve|ll)(?!{IN_WORD}|')))(?:{STEM_PART})+"
FRENCH_ELISION = rf"(?<!')(?i:[cdjlmnst]|(?:jus|lors|puis|quoi|quel)?qu|aujourd)'|(?:{STEM_PART})+{INNER_APOSTROPHE}"

SPELLINGS = str.maketrans({"‘": "'", "’": "'", "\u2010": "-", "\u2011": "-"})


class Word(NamedTuple):
    text: str
    start: int
    end: int


class Rules(NamedTuple):
    token: regex.Pattern[str]  # its group "stem" is a word that may be an abbreviation
    titles: list[str]  # stand before a name: Mr. Smith
    before_numbers: list[str]  # are also ordinary words, so count only before a digit: No. 5
    others: list[str] | None  # count unless a capital follows: etc. None: any word before a small letter


ENGLISH = Rules(
    regex.compile(rf"{ADDRESS}|{WORD_START}(?<stem>(?:{STEM_PART})+)|{ENGLISH_ENDING}|{SYMBOL}"),
    """Mr Mrs Ms Mx Messrs Dr Prof Rev Fr St Mt Ft Hon Pres Gov Sen Rep Amb
    Gen Col Maj Capt Lt Sgt Cpl Pvt Adm Cmdr Supt Insp v vs cf Cf viz""".split(),
    """No no Nos nos Art art Fig fig Figs figs p pp para Para ch Ch sec Sec vol Vol
    Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec c ca tel Tel ext""".split(),
    """etc al approx dept Dept Inc Ltd Co Corp Bros Jr Sr Esq Ave Blvd Rd
    ft lb lbs oz hr hrs ibid eds incl misc govt""".split(),
)
FRENCH = Rules(
    regex.compile(rf"{ADDRESS}|{WORD_START}(?:{FRENCH_ELISION}|(?<stem>(?:{STEM_PART})+))|{SYMBOL}"),
    "MM Mr Mrs Dr Pr Prof St Ste cf Cf av apr bd vs".split(),
    "art Art chap Chap fig Fig vol Vol p pp t no No al tél Tél janv févr avr juil sept oct nov déc".split(),
    "etc env ex éd coll ibid op cit suiv resp hab max min réf boul Inc Ltd Jr".split(),
)
GENERAL = Rules(
    regex.compile(rf"{ADDRESS}|{WORD_START}(?<stem>(?:{STEM_PART}|{INNER_APOSTROPHE})+)|{SYMBOL}"),
    "Dr Dra Prof Mr Mrs Ms Sr Sra Srta Sig Dott Hr Fr St".split(),
    "No Nr Art art p pp".split(),
    None,
)


def find_words(line: str, tokenizer: str, lang: str) -> list[Word]:
    if tokenizer == "space":
        return [Word(match[0], *match.span()) for match in regex.finditer(f"[^{SPACE}]+", line)]
    rules = {"en": ENGLISH, "fr": FRENCH}.get(lang, GENERAL)
    spaced = regex.sub(rf"[{SPACE}\u200b]", " ", line).translate(SPELLINGS)
    origins = [match.start() for match in regex.finditer(f"[^{INVISIBLE}]", spaced)]
    plain = "".join(spaced[origin] for origin in origins)
    words = []
    end = 0
    while match := rules.token.search(plain, end):
        start, end = match.span()
        if match["stem"] and plain.startswith(".", end) and _keeps_period(rules, match["stem"], plain[end + 1 :]):
            end += 1
        words.append(Word(unicodedata.normalize("NFC", plain[start:end]), origins[start], origins[end - 1] + 1))
    return words


def _keeps_period(rules: Rules, stem: str, rest: str) -> bool:
    """Tells whether the period between a word and the rest of its line is that of an abbreviation."""
    word = unicodedata.normalize("NFC", stem)
    following = rest.lstrip(" ")[:1]
    if rest.startswith("."):
        return False
    if is_dotted(word):
        return True
    if word in rules.titles or is_initial(word):
        return has(r"[\p{L}0-9,]", following)
    if word in rules.before_numbers:
        return has("[0-9]", following)
    if rules.others is None:
        return has(r"\p{Ll}", following)
    return word in rules.others and has(r"[\p{Ll}0-9,;:)?!]", following)


def is_dotted(word: str) -> bool:
    """Tells whether a word is like U.S, Ph.D or J.-C, and unlike 3.5 or example.com."""
    return "." in word and all(has(r"(^|-)[^-]?\p{L}$", part) for part in word.split("."))


def is_initial(word: str) -> bool:
    return word != "I" and has(r"^\p{Lu}$", word)


def are_glued(line: str, before: Word, after: Word) -> bool:
    """Tells whether two words touch, in a script that would have a space between them."""
    return before.end == after.start and not has(UNSPACED, line[after.start - 1 : after.start + 1])
