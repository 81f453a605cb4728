"""Splits Tatoeba as docs/figures.md says, and draws a plain sample of its training pairs.

It writes valid and test as .en and .fr, sample.tsv in random order, and rest.tsv with the other training pairs.
"""

import argparse
import gzip
import random
import zlib
from pathlib import Path

SAMPLE_PAIRS = 20_000


def write(path: Path, lines: list[str]) -> None:
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="en-fr.tsv.gz")
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()

    splits: dict[str, list[list[str]]] = {"train": [], "valid": [], "test": []}
    with gzip.open(args.corpus, "rt", encoding="utf-8") as rows:
        for row in rows:
            pair = row.rstrip("\n").split("\t")[:2]
            share = zlib.crc32(pair[0].encode()) % 100
            splits["test" if share < 4 else "valid" if share < 6 else "train"].append(pair)

    args.folder.mkdir(parents=True, exist_ok=True)
    for name in ("valid", "test"):
        for column, language in enumerate(("en", "fr")):
            write(args.folder / f"{name}.{language}", [pair[column] for pair in splits[name]])
    train = ["\t".join(pair) for pair in splits["train"]]
    drawn = random.Random(1).sample(range(len(train)), SAMPLE_PAIRS)
    write(args.folder / "rest.tsv", [train[i] for i in sorted(set(range(len(train))) - set(drawn))])
    write(args.folder / "sample.tsv", [train[i] for i in drawn])


if __name__ == "__main__":
    main()
