"""Asks for tu and for vous on the English lines that address someone, and judges the French by Apertium's dictionary.

A line addresses someone if one of its reference translations has a pronoun, a possessive or a verb of the second
person, unless the English or a reference says that they are several. So the choice of lines owes nothing to the model.
A translation obeys if it has the chosen form, and no pronoun, possessive or verb of the other. One that addresses
nobody does not obey, and is counted apart.
"""

import argparse
import re
from collections import Counter, defaultdict
from pathlib import Path

from apertium import analyse, run

TU, VOUS = "informal", "formal"
SEVERAL_IN_ENGLISH = re.compile(
    r"\b(you (guys|both|all|two|three|kids|people|boys|girls|folks)|of you|yourselves|ladies|gentlemen)\b"
    r"|^(guys|boys|girls|kids|children|everyone|everybody),|, (guys|boys|girls|kids|children|everyone|everybody)\W",
    re.IGNORECASE,
)
SEVERAL_IN_FRENCH = re.compile(r"\b(vous (deux|trois)|(entre|parmi) vous|vous-mêmes)\b", re.IGNORECASE)
CLITICS = {
    "ne",
    "n'",
    "me",
    "m'",
    "te",
    "t'",
    "se",
    "s'",
    "nous",
    "vous",
    "le",
    "la",
    "les",
    "l'",
    "lui",
    "leur",
    "y",
    "en",
}
ARTICLES = {"le", "la", "les", "du", "des", "au", "aux"}
BEFORE_NOUN = {"un", "le", "du", "au", "ce", "mon", "son", "votre", "leur", "quel"}
# Apertium's tags: p2 is the second person, imp the imperative, and pr a preposition.
FUNCTION_WORD = re.compile(r"<(pr|det|prn|cnjcoo|cnjsub|cnjadv|np)>")


class Sentence:
    """The words of a line in lower case, each with its readings. A hyphen is a word."""

    def __init__(self, readings: list[str]) -> None:
        self.readings = readings
        self.words = [word.split("/")[0] for word in readings]

    def word(self, i: int) -> str:
        return self.words[i] if 0 <= i < len(self.words) else ""

    def has(self, i: int, pattern: str) -> bool:
        return 0 <= i < len(self.words) and re.search(pattern, self.readings[i]) is not None

    def is_only(self, i: int, tags: str) -> bool:
        return all(tags in reading for reading in self.readings[i].split("/")[1:])

    def forms(self) -> set[str]:
        return {form for i in range(len(self.words)) for form in (self.pronoun(i), self.verb(i)) if form}

    def pronoun(self, i: int) -> str | None:
        """Returns the form of a pronoun or a possessive."""
        word, before = self.words[i], self.word(i - 1)
        if word == "vous" and self.words[max(i - 2, 0) : i] == ["rendez", "-"] and self.is_appointment(i - 2):
            return None
        if word in ("vous", "votre", "vos", "vôtre", "vôtres"):
            return VOUS
        if word == "ton":
            return None if before in BEFORE_NOUN and self.word(i - 2) != "-" else TU
        if word == "tu":
            return None if self.word(i - 2) in ("s'", "me") else TU
        if word in ("tien", "tienne", "tiens", "tiennes"):
            return TU if before in ARTICLES and self.word(i - 2) not in ("je", "il", "elle", "ne") else None
        return TU if word in ("te", "t'", "toi", "ta", "tes") else None

    def is_appointment(self, i: int) -> bool:
        return self.words[i] == "rendez" and self.word(i + 1) == "-" and i > 0 and self.word(i - 1) != "vous"

    def verb(self, i: int) -> str | None:
        """Returns the form of a verb of the second person."""
        word, start = self.words[i], i
        while self.word(start - 1) in CLITICS:
            start -= 1
        is_interjection = word in ("allez", "tiens", "tenez") and self.word(i + 1) == ","
        if is_interjection or self.is_appointment(i):
            return None
        if self.is_only(i, "<p2><pl>") or self.has(i, r"/\*\w\w+ez$") or self.is_faites(i, start):
            return VOUS
        if self.is_only(i, "<p2><sg>") and self.has(i, "<vb"):
            return TU
        if self.word(start) == "vous" and start < i and self.starts_clause(start) and self.word(i + 1) != "-":
            # A verb that cannot be of the third person either, as in "vous peux", has kept its tu.
            if self.has(i, "<vb.*<p2><sg>") and not self.has(i, "<p3>|<p2><pl>|<prn>|<adv>"):
                return TU
        return TU if self.is_tu_imperative(i, start) else None

    def is_faites(self, i: int, start: int) -> bool:
        """Tells the verbs "faites" and "dites" from the participles."""
        return self.words[i].endswith(("faites", "dites")) and self.has(i, "<p2><pl>") and self.starts_clause(start)

    def starts_clause(self, i: int) -> bool:
        return self.word(i - 1) in ("", ".", "!", "?", ":", ",")

    def is_tu_imperative(self, i: int, start: int) -> bool:
        if not self.has(i, "<imp><p2><sg>") or start < i and self.words[start] not in ("ne", "n'"):
            return False
        if self.word(i + 1) == "-":
            return self.word(i + 2) in CLITICS | {"moi", "toi"}
        if self.has(i + 1, "<vb.*<p3>") and not self.has(i + 1, "<det>|<prn>|<pr>|<adv>"):  # "Marie est"
            return False
        if not self.starts_clause(start) or self.words[i] == "importe":
            return False
        if self.word(start - 1) == ",":  # the clause may share a subject, or be an adjective or a noun
            follows_opening = not any(self.has(j, "<vb") and not self.has(j, "<n>|<ij>") for j in range(start))
            follows_please = self.word(start - 2) in ("plaît", "plait", "prie")
            may_be_other = self.has(i, "<adj>|<pp>|<n>") and self.word(i + 1) in (".", ",", "?", "!", "")
            if may_be_other or not (follows_opening or follows_please or start < i):
                return False
        return not FUNCTION_WORD.search(self.readings[i]) or self.word(i + 1) in (".", "!")


def forms_of(lines: list[str]) -> list[set[str]]:
    """Returns the forms of address that each French line has."""
    words = [re.findall(r"\w+'?|[-,.?!:]", line.lower().replace("\u2019", "'")) for line in lines]
    return [Sentence(readings).forms() for readings in analyse(words)]


def addressing(english: list[str], french: list[str]) -> list[str]:
    """Returns the distinct English lines that address one person."""
    addresses: dict[str, bool] = defaultdict(bool)
    several = set()
    for source, reference, forms in zip(english, french, forms_of(french), strict=True):
        addresses[source] |= bool(forms)
        if SEVERAL_IN_ENGLISH.search(source) or SEVERAL_IN_FRENCH.search(reference):
            several.add(source)
    return [source for source, does in addresses.items() if does and source not in several]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nmtx", default="nmtx")
    parser.add_argument("--model", required=True)
    parser.add_argument("--input", required=True, type=Path, help="English lines")
    parser.add_argument("--ref", required=True, type=Path, help="their French translations")
    parser.add_argument("--lines", type=int, default=500, help="judge so many lines, evenly spaced; 0 judges all")
    parser.add_argument("--verbose", action="store_true", help="print the lines that disobey")
    parser.add_argument("flags", nargs="*", help="more flags for nmtx infer, after --")
    args = parser.parse_args()

    chosen = addressing(*(path.read_text(encoding="utf-8-sig").splitlines() for path in (args.input, args.ref)))
    if not chosen:
        parser.error(f"no line of {args.ref} addresses anyone")
    if 0 < args.lines < len(chosen):
        chosen = [chosen[i * len(chosen) // args.lines] for i in range(args.lines)]
    for form in (TU, VOUS):
        translations = run(
            [args.nmtx, "infer", "--quiet", "--model", args.model, "--formality", form, *args.flags], chosen
        )
        counts: Counter[str] = Counter()
        for line, translation, forms in zip(chosen, translations, forms_of(translations), strict=True):
            verdict = "obeys" if forms == {form} else "other" if forms else "nobody"
            counts[verdict] += 1
            if args.verbose and verdict != "obeys":
                print(f"{form}\t{verdict}\t{line}\t{translation}")
        print(
            f"{form}: {counts['obeys']} of {len(chosen)} lines, {100 * counts['obeys'] / len(chosen):.1f}%; "
            f"{counts['other']} have the other form, and {counts['nobody']} address nobody"
        )


if __name__ == "__main__":
    main()
