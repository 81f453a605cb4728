"""Prints Tables 3 and 4 of arXiv 1807.11219 with nmtx's figures beside the paper's, as Markdown.

Each block of a table is one nmtx compare in a folder of WORK, so the same command again resumes. Tanaka stands in for
ASPEC, and Europarl for IWSLT17. Flags that are not listed here go to nmtx compare: the paper's own model is
--dim 512 --layers 2 --lr 0.001, and needs a WORK of its own.
"""

import argparse
import gzip
import itertools
import json
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

SETTINGS = "--dim 128 --layers 1 --lr 0.003 --pretrain-epochs 40 --epochs 42 --patience 2".split()
WORDNET = Path("/usr/share/wordnet")
WHOLE_VOCABULARY = 100_000
SIGNIFICANT = 0.01
METRICS = {"bleu": 1, "meteor": 100}  # with the factor that gives the paper's scale

# The name of each row in nmtx compare, with its loss and its pre-training. The first four are the paper's.
STRATEGIES = {
    "pretraining": ("ent", "none"),
    "paper-scratch": ("ent+emb", "none"),
    "paper-both": ("ent+emb", "ent"),
    "paper-emb": ("emb", "ent"),
    "ent": ("ent", "ent"),
    "nmtx": ("nmtx's", "ent"),
}
FIRST_BASELINE, SECOND_BASELINE = "pretraining", "ent"

Scores = dict[str, dict[str, Any]]


class Block(NamedTuple):
    corpus: str
    vocabulary: int
    # The paper's BLEU and METEOR for its baseline, then its gains in the order of STRATEGIES; and its vocabulary.
    published: list[tuple[float, float]]
    published_vocabulary: int

    @property
    def name(self) -> str:
        return f"{self.corpus}-{self.vocabulary}"


TABLES = {
    "Table 3: Japanese to English, on Tanaka; the paper's is on ASPEC": [
        Block("tanaka", WHOLE_VOCABULARY, [(24.91, 30.71)], 20_000),
        Block("tanaka", 3000, [(23.78, 29.39), (0.97, 0.54), (0.82, 0.13), (1.07, 0.41)], 10_000),
        Block("tanaka", 1000, [(14.21, 18.43), (0.14, 0.23), (0.51, 0.45), (0.53, 1.72)], 1000),
    ],
    "Table 4: English to French, on Europarl; the paper's is on IWSLT17": [
        Block("europarl", 10_000, [(33.89, 56.37), (0.05, 0.83), (1.57, 1.98), (1.72, 1.99)], 10_000),
    ],
}


def corpus_flags(corpus: str, args: argparse.Namespace) -> list[str | Path]:
    """Returns the flags of nmtx compare that name a corpus and say how to read it."""
    source, target, suffix = ("ja", "en", "") if corpus == "tanaka" else ("en", "fr", ".gz")
    flags: list[str | Path] = ["--src-lang", source, "--tgt-lang", target]
    for (split, prefix), (side, lang) in itertools.product(
        {"train": "", "valid": "valid-", "test": "test-"}.items(), {"src": source, "tgt": target}.items()
    ):
        path = args.data / corpus / f"{split}.{lang}{suffix}"
        if corpus == "europarl" and split == "train" and args.europarl_every > 1:
            with gzip.open(path) as whole:
                path = args.work / f"europarl.{lang}"
                path.write_bytes(b"".join(itertools.islice(whole, 0, None, args.europarl_every)))
        flags += [f"--{prefix}{side}", path]
    return flags + (["--tokenizer", "space"] if corpus == "tanaka" else [])


def meteor_flags(block: Block, data: Path) -> list[str | Path]:
    if block.corpus == "tanaka":
        return ["--function-words", data / "meteor/english.words", "--wordnet", WORDNET]
    return ["--function-words", data / "meteor/french.words"]


def score(block: Block, baseline: str, args: argparse.Namespace) -> Scores:
    """Scores every strategy of a block, with p-values against one of them."""
    folder = args.work / block.name
    names = [baseline, *(name for name in STRATEGIES if name != baseline)]
    command = [args.nmtx, "score", "--json", "--tok", "none", "--ref", folder / "reference.txt"]
    command += ["--lang", "en" if block.corpus == "tanaka" else "fr", *meteor_flags(block, args.data)]
    for name in names:
        command += ["--hyp", folder / f"{name}.txt"]
    return dict(zip(names, json.loads(subprocess.check_output(command))["systems"], strict=True))


def gains(scores: Scores, name: str, baseline: str) -> str:
    if name == baseline:
        return ""
    cells = []
    for metric, scale in METRICS.items():
        gain = f"{scale * (scores[name][metric] - scores[baseline][metric]):+.2f}"
        cells.append(f"**{gain}**" if scores[name][f"{metric}_p"] < SIGNIFICANT else gain)
    return " / ".join(cells)


def published(block: Block, row: int) -> str:
    """Returns the paper's scores for its baseline, and its gains for its other rows."""
    if row >= len(block.published):
        return ""
    if row == 0:
        return "{:.2f} / {:.2f} with {:,}".format(*block.published[0], block.published_vocabulary)
    return "{:+.2f} / {:+.2f}".format(*block.published[row])


def block_rows(block: Block, args: argparse.Namespace) -> list[list[str]]:
    first, second = score(block, FIRST_BASELINE, args), score(block, SECOND_BASELINE, args)
    vocabulary = "all" if block.vocabulary == WHOLE_VOCABULARY else f"{block.vocabulary:,}"
    return [
        [
            vocabulary if row == 0 else "",
            *STRATEGIES[name],
            " / ".join(f"{scale * first[name][metric]:.2f}" for metric, scale in METRICS.items()),
            gains(first, name, FIRST_BASELINE),
            gains(second, name, SECOND_BASELINE) if name != FIRST_BASELINE else "",
            published(block, row),
        ]
        for row, name in enumerate(STRATEGIES)
    ]


def main() -> None:
    names = [block.name for blocks in TABLES.values() for block in blocks]
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--nmtx", required=True)
    parser.add_argument("--data", type=Path, required=True, help="the folder of the corpora")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--only", choices=names, action="append", help="a block to make; may be repeated")
    parser.add_argument("--europarl-every", type=int, default=1, metavar="N", help="train on every Nth pair")
    args, compare_flags = parser.parse_known_args()
    args.work.mkdir(parents=True, exist_ok=True)

    for title, blocks in TABLES.items():
        rows = []
        for block in blocks:
            if block.name not in (args.only or names):
                continue
            command = [args.nmtx, "compare", "--run", args.work / block.name, "--tgt-vocab", str(block.vocabulary)]
            command += [*corpus_flags(block.corpus, args), *meteor_flags(block, args.data), *SETTINGS, *compare_flags]
            if subprocess.run(command, stdout=sys.stderr).returncode:
                sys.exit(f"nmtx compare did not finish {block.name}")
            rows += block_rows(block, args)
        if rows:
            print(f"{title}\n")
            print("| Vocabulary | Loss | Pre-training | BLEU / METEOR | Over `ent` | Over more `ent` | The paper |")
            print("|--:|---|---|--:|--:|--:|--:|")
            print("".join(f"| {' | '.join(row)} |\n" for row in rows), flush=True)


if __name__ == "__main__":
    main()
