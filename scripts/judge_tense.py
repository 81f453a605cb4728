"""Forces the imparfait and the passé composé on English lines in the simple past, and judges the French by rules.

The forms come from Apertium's dictionary, in Debian's apertium-fra-cat. docs/figures.md gives the figures.
"""

import argparse
import json
import re
import subprocess
from pathlib import Path

MOST_LINES = 500
DICTIONARY = "/usr/share/apertium/apertium-fra-cat/fra-cat.automorf.bin"
# Apertium's tags: pri is the present, pii the imparfait, and pp the past participle.
AUXILIARY = re.compile(r"/(avoir|être)<vb\w+><(pri|pii)>", re.IGNORECASE)
UNKNOWN_PARTICIPLE = re.compile(r"/\*\w+ée?s?$")
BEFORE_PARTICIPLE = re.compile(r"<(adv|preadv|prn)>|^t/")


def run(command: list[str], lines: list[str]) -> list[str]:
    text = "".join(line + "\n" for line in lines)
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout.splitlines()


def simple_pasts(nmtx: str, lines: list[str]) -> list[tuple[str, int]]:
    """Returns the first distinct lines whose phrases are all in the simple past, each with the number of those."""
    found = []
    lines = list(dict.fromkeys(lines))
    for line, tagged in zip(lines, run([nmtx, "tense", "tag", "--lang", "en"], lines), strict=True):
        tenses = [phrase["tense"] for phrase in json.loads(tagged)["phrases"] or []]
        if set(tenses) == {"simple_past"}:
            found.append((line, len(tenses)))
    return found[:MOST_LINES]


def analyses(line: str) -> list[str]:
    """Returns each word with all its readings, as in "as/as<n><m><sp>/avoir<vbhaver><pri><p2><sg>"."""
    words = re.findall(r"\w+'?|[,.?!]", line.replace("\u2019", "'"))
    # The semicolons keep the dictionary from joining words, as it would "il y a".
    readings = re.findall(r"\^(.*?)\$", "".join(run(["lt-proc", DICTIONARY], [" ; ".join(words)])))
    return [word for word in readings if not word.startswith(";")]


def starts_with_participle(words: list[str]) -> bool:
    for word in words:
        if "<pp>" in word and "<prn>" not in word or UNKNOWN_PARTICIPLE.search(word):
            return True
        if not BEFORE_PARTICIPLE.search(word) or "<det>" in word and "<adv>" not in word:
            break
    return False


def tenses_of(line: str) -> list[str]:
    """Lists a line's imparfaits and passés composés. A form of être with a participle counts for either."""
    words = analyses(line)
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
    args = parser.parse_args()

    chosen = simple_pasts(args.nmtx, args.input.read_text(encoding="utf-8").splitlines())
    for tense in ("imparfait", "passe_compose"):
        command = [args.nmtx, "infer", "--quiet", "--model", args.model, "--tense", tense]
        obeyed = 0
        for (line, phrases), translation in zip(chosen, run(command, [line for line, _ in chosen]), strict=True):
            tag_questions = translation.count("n'est-ce pas")  # it has that form in any tense
            if tenses_of(translation).count(tense) + tag_questions >= phrases:
                obeyed += 1
            elif args.verbose:
                print(f"{tense}\t{line}\t{translation}")
        print(f"{tense}: {obeyed} of {len(chosen)} lines, {100 * obeyed / len(chosen):.1f}%")


if __name__ == "__main__":
    main()
