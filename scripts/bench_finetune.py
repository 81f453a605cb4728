"""Times the updates of fine-tuning t5-small in float32, in nmtx and in transformers by turns.

Each side trains all the weights with Adam for one epoch of Multi30k's validation pairs, in batches of 32 that are
sorted by length, with a dropout of 0.1. Only the updates are timed. It prints target tokens a second.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

PREFIX = "translate English to French: "
BATCH = 32


def time_transformers(name: str, sources: list[str], targets: list[str]) -> float:
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSeq2SeqLM.from_pretrained(name, dtype=torch.float32).train()
    optimizer = torch.optim.Adam(model.parameters(), 1e-4, fused=True)
    pairs = [(PREFIX + source, target) for source, target in zip(sources, targets, strict=True)]
    pairs.sort(key=lambda pair: [len(tokenizer(text).input_ids) for text in reversed(pair)])
    batches = []
    for first in range(0, len(pairs), BATCH):
        texts, translations = zip(*pairs[first : first + BATCH], strict=True)
        batch = tokenizer(list(texts), text_target=list(translations), padding=True, return_tensors="pt")
        batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
        batches.append(batch)
    random.Random(1).shuffle(batches)
    start = time.perf_counter()
    for batch in batches:
        model(**batch, use_cache=False).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
    return sum(int((batch["labels"] >= 0).sum()) for batch in batches) / (time.perf_counter() - start)


def time_nmtx(nmtx: str, folder: Path, run: str, threads: int) -> float:
    flags = f"--init base --src train.en --tgt train.fr --valid-src valid.en --valid-tgt valid.fr --run {run}"
    flags += f" --freeze none --batch {BATCH} --epochs 1 --dropout 0.1 --precision fp32 --threads {threads}"
    subprocess.run([nmtx, "train", *flags.split()], cwd=folder, check=True, capture_output=True)
    log = [json.loads(line) for line in (folder / run / "log.jsonl").read_text().splitlines()]
    periods = [entry for entry in log if entry.get("tokens_per_s")]
    tokens = sum(entry["tokens_per_s"] * entry["seconds"] for entry in periods)
    return float(tokens / sum(entry["seconds"] for entry in periods))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nmtx", type=Path, default="bin/nmtx")
    parser.add_argument("--model", default="google-t5/t5-small", help="a name on the hub, or a folder's full path")
    parser.add_argument("--data", type=Path, default=os.environ.get("NMTX_DATA"), help="the folder of the corpora")
    parser.add_argument("--pairs", type=int, default=992)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    if args.data is None:
        parser.error("set NMTX_DATA, or give --data")
    torch.set_num_threads(args.threads)
    nmtx = str(args.nmtx.resolve())
    with tempfile.TemporaryDirectory() as scratch:
        folder, corpus = Path(scratch), {}
        for language in ("en", "fr"):
            lines = (args.data / f"multi30k/valid.{language}").read_text("utf-8").splitlines(keepends=True)
            (folder / f"train.{language}").write_text("".join(lines[: args.pairs]), "utf-8")
            (folder / f"valid.{language}").write_text("".join(lines[-8:]), "utf-8")
            corpus[language] = [line.strip() for line in lines[: args.pairs]]
        languages = ["--src-lang", "en", "--tgt-lang", "fr"]
        subprocess.run([nmtx, "import", args.model, *languages, "--run", "base"], cwd=folder, check=True)
        ratios = []
        for turn in range(args.rounds):
            ours = time_nmtx(nmtx, folder, f"run-{turn}", args.threads)
            theirs = time_transformers(args.model, corpus["en"], corpus["fr"])
            ratios.append(ours / theirs)
            print(f"nmtx {ours:.0f}, transformers {theirs:.0f}, ratio {ours / theirs:.2f}", flush=True)
    print(f"median ratio {statistics.median(ratios):.2f}")


if __name__ == "__main__":
    main()
