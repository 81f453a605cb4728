"""Forces the imparfait and the passé composé on English lines in the simple past, and judges the French by rules.

The forms come from Apertium's dictionary, in Debian's apertium-fra-cat. docs/figures.md gives the figures.
"""

import argparse
import json
import re
from pathlib import Path

from apertium import analyse, run

# Apertium's tags: pri is the present, pii the imparfait, and pp the past participle.
AUXILIARY = re.compile(r"/(avoir|être)<vb\w+><(pri|pii)>", re.IGNORECASE)
UNKNOWN_PARTICIPLE = re.compile(r"/\*\w+ée?s?$")
BEFORE_PARTICIPLE = re.compile(r"<(adv|preadv|prn)>|^t/")


def simple_pasts(nmtx: str, lines: list[str]) -> list[tuple[str, int]]:
    """Returns the distinct lines whose phrases are all in the simple past, each with the number of those."""
    found = []
    lines = list(dict.fromkeys(lines))
    for line, tagged in zip(lines, run([nmtx, "tense", "tag", "--lang", "en"], lines), strict=True):
        tenses = [phrase["tense"] for phrase in json.loads(tagged)["phrases"] or []]
        if set(tenses) == {"simple_past"}:
            found.append((line, len(tenses)))
    return found


def starts_with_participle(words: list[str]) -> bool:
    for word in words:
        if "<pp>" in word and "<prn>" not in word or UNKNOWN_PARTICIPLE.search(word):
            return True
        if not BEFORE_PARTICIPLE.search(word) or "<det>" in word and "<adv>" not in word:
            break
    return False


def tenses_of(words: list[str]) -> list[str]:
    """Lists the imparfaits and passés composés in a line's readings. Être with a participle counts for either."""
    tenses = []
    for i, word in enumerate(words):
        is_compound = AUXILIARY.search(word) and starts_with_participle(words[i + 1 :])
        if "<pii>" in word and (not is_compound or "/être<" in word.lower()):
            tenses.append("imparfait")
        elif "<pri>" in word and is_compound:
            tenses.append("passe_compose")
    return tenses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nmtx", default="nmtx")
    parser.add_argument("--model", required=True)
    parser.add_argument("--input", required=True, type=Path, help="English lines")
    parser.add_argument("--verbose", action="store_true", help="print the lines that disobey")
    parser.add_argument("flags", nargs="*", help="more flags for nmtx infer, after --")
    args = parser.parse_args()

    chosen = simple_pasts(args.nmtx, args.input.read_text(encoding="utf-8-sig").splitlines())
    if not chosen:
        parser.error(f"no line of {args.input} is in the simple past")
    for tense in ("imparfait", "passe_compose"):
        command = [args.nmtx, "infer", "--quiet", "--model", args.model, "--tense", tense, *args.flags]
        translations = run(command, [line for line, _ in chosen])
        readings = analyse([re.findall(r"\w+'?|[,.?!]", line.replace("\u2019", "'")) for line in translations])
        obeyed = 0
        for (line, phrases), translation, words in zip(chosen, translations, readings, strict=True):
            tag_questions = translation.count("n'est-ce pas")  # it has that form in any tense
            if tenses_of(words).count(tense) + tag_questions >= phrases:
                obeyed += 1
            elif args.verbose:
                print(f"{tense}\t{line}\t{translation}")
        print(f"{tense}: {obeyed} of {len(chosen)} lines, {100 * obeyed / len(chosen):.1f}%")


if __name__ == "__main__":
    main()
