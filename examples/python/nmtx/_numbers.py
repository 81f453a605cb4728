"""Finds a number that a translation has lost, as internal/guard/review/numbers.go does for the digits 0 to 9."""

import regex

from ._letters import SPACE, has

# Groups of digits with separators between them, as in 1,234.5 or 10:30 or 12 000.
NUMBER = regex.compile(rf"[0-9]+(?:[.,:'’٫٬][0-9]+|(?<![0-9]{{4}}){SPACE}[0-9]{{3}}(?![0-9]))*")

# By language, the words for 0 to 12, each with its other forms after a slash.
NUMBER_WORDS = {
    "en": "zero/no one/a/an/first/once two/second/twice three/third four/fourth five/fifth six/sixth seven/seventh "
    "eight/eighth nine/ninth ten/tenth eleven twelve",
    "fr": "zéro/aucun un/une/premier/première deux/deuxième/second/seconde trois/troisième quatre/quatrième "
    "cinq/cinquième six/sixième sept/septième huit/huitième neuf/neuvième dix/dixième onze douze",
    "de": "null ein/eine/einen/einem/einer/eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
    "es": "cero un/uno/una dos tres cuatro cinco seis siete ocho nueve diez once doce",
    "it": "zero un/uno/una due tre quattro cinque sei sette otto nove dieci undici dodici",
    "pt": "zero um/uma dois/duas três quatro cinco seis sete oito nove dez onze doze",
    "ro": "zero un/unu/una/o doi/două trei patru cinci șase șapte opt nouă zece unsprezece doisprezece",
}
FRENCH_ROUND_NUMBERS = {
    15: "quinze quinzaine",
    20: "vingt vingtaine",
    30: "trente trentaine",
    40: "quarante quarantaine",
    50: "cinquante cinquantaine",
    60: "soixante soixantaine",
    100: "cent centaine",
}
# Those from 1 on in which centuries are written.
ROMAN_NUMERALS = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx xxi".split()
MAX_DIGITS = 15  # of a number that may be written in another form


def loses_number(source: str, translation: str, lang: str) -> bool:
    written = set()
    for match in NUMBER.finditer(translation):
        groups = regex.findall("[0-9]+", match[0])
        written |= {_trimmed(digits) for digits in ["".join(groups), *groups]}
    for match in NUMBER.finditer(source):
        groups = regex.findall("[0-9]+", match[0])
        if _trimmed("".join(groups)) in written:
            continue
        if len(groups[0]) > MAX_DIGITS:
            return True
        is_spelled = len(groups) == 1 and _is_spelled(int(groups[0]), translation, lang)
        if not is_spelled and not _is_rewritten(groups, source[match.end() :], written):
            return True
    return False


def _trimmed(digits: str) -> str:
    return digits.lstrip("0") or "0"


def _is_rewritten(groups: list[str], after: str, written: set[str]) -> bool:
    """Accepts an hour on the other clock, a list or a date that is parted otherwise, and another form of a year."""
    value = int(groups[0])
    is_hour = value <= 24 and (len(groups) == 2 and len(groups[1]) == 2 or has(r"(?i)^ *(pm|p\.m|h)", after[:8]))
    has_hour = str(value) in written or str((value + 12) % 24) in written
    has_minutes = len(groups) == 1 or groups[1] == "00" or _trimmed(groups[1]) in written
    if is_hour and has_hour and has_minutes:
        return True
    if len(groups) > 1:
        return "000" not in groups[1:] and all(_trimmed(group) in written for group in groups)
    if value > 1000 and value % 10 == 0 and after.startswith("s"):
        return str(value % 100) in written
    return len(groups[0]) == 2 and ("19" + groups[0] in written or "20" + groups[0] in written)


def _is_spelled(value: int, translation: str, lang: str) -> bool:
    words = NUMBER_WORDS.get(lang, "").split()
    forms = words[value].split("/") if value < len(words) else []
    if lang == "fr":
        forms += FRENCH_ROUND_NUMBERS.get(value, "").split()
    if 2 <= value <= len(ROMAN_NUMERALS):
        numeral = ROMAN_NUMERALS[value - 1]
        forms += [numeral, numeral + "ème"]
        if value > 10:  # "vie" is a word
            forms.append(numeral + "e")
    return any(word in forms for word in regex.findall(r"\p{L}+", translation.lower()))
