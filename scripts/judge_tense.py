"""Forces the imparfait and the passé composé on English lines in the simple past, and has spaCy judge the French.

It needs spaCy with fr_core_news_md. docs/results/tense.md gives the figures.
"""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

import spacy

MOST_LINES = 500


def run(command: list[str], lines: list[str]) -> list[str]:
    text = "".join(line + "\n" for line in lines)
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout.splitlines()


def simple_pasts(nmtx: str, lines: list[str]) -> list[tuple[str, int]]:
    """Returns the first lines whose phrases are all in the simple past, each with the number of those."""
    found = []
    for line, tagged in zip(lines, run([nmtx, "tense", "tag", "--lang", "en"], lines), strict=True):
        tenses = [phrase["tense"] for phrase in json.loads(tagged)["phrases"] or []]
        if set(tenses) == {"simple_past"}:
            found.append((line, len(tenses)))
    return found[:MOST_LINES]


def tense_of(word: Any) -> str:
    """Names the tense of a finite verb if it is one of the two, and is empty otherwise."""
    features = word.morph.to_dict()
    if features.get("VerbForm") != "Fin":
        return ""
    is_compound = word.dep_ == "aux:tense"
    if features.get("Tense") == "Imp" and not is_compound:
        return "imparfait"
    return "passe_compose" if features.get("Tense") == "Pres" and is_compound else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nmtx", default="nmtx")
    parser.add_argument("--model", required=True)
    parser.add_argument("--input", required=True, type=Path, help="English lines")
    parser.add_argument("--verbose", action="store_true", help="print the lines that disobey")
    args = parser.parse_args()

    french = spacy.load("fr_core_news_md")
    chosen = simple_pasts(args.nmtx, args.input.read_text(encoding="utf-8").splitlines())
    for tense in ("imparfait", "passe_compose"):
        command = [args.nmtx, "infer", "--quiet", "--model", args.model, "--tense", tense]
        obeyed = 0
        for (line, phrases), translation in zip(chosen, run(command, [line for line, _ in chosen]), strict=True):
            if [tense_of(word) for word in french(translation)].count(tense) >= phrases:
                obeyed += 1
            elif args.verbose:
                print(f"{tense}\t{line}\t{translation}")
        print(f"{tense}: {obeyed} of {len(chosen)} lines, {100 * obeyed / len(chosen):.1f}%")


if __name__ == "__main__":
    main()
