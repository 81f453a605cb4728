"""Measures the translation memory and updates.

    python scripts/benchmark/bench_memory.py NMTX MODEL DATA WORK near|memory|update

MODEL translates from English into Portuguese, and DATA is the folder of the corpora. The inputs are kept in WORK.
"near" scores near matches, with software/train as the memory. "memory" times one of a million pairs, and "update"
an update of ten strings among 10,000. Each time is the median of three runs, but for two rows of "memory".
"""

import json
import statistics
import sys
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path
from xml.sax.saxutils import escape

from processes import run

ROUNDS = 3


def lines_of(path: Path) -> list[str]:
    return path.read_text().split("\n")[:-1]


def write_pairs(path: Path, pairs: list[tuple[str, str]]) -> None:
    path.write_text("".join(json.dumps({"en": source, "pt": target}) + "\n" for source, target in pairs))


def word_for(number: int) -> str:
    """Returns a word of its own for each number, since a memory fits numbers."""
    return "".join("bcdfghjklm"[int(digit)] + "a" for digit in str(number))


def software_pairs(data: Path) -> list[tuple[str, str]]:
    return list(zip(lines_of(data / "software/train.en"), lines_of(data / "software/train.pt"), strict=True))


def messages(data: Path) -> Iterator[tuple[str, str]]:
    """Yields distinct pairs without end: programs' messages, each with another word before it."""
    for number, (source, target) in enumerate(cycle(software_pairs(data))):
        yield f"{word_for(number)} {source}", f"{word_for(number)} {target}"


def near(infer: list[object], data: Path, work: Path) -> None:
    memory, output = work / "software.jsonl", work / "near.pt"
    write_pairs(memory, software_pairs(data))
    for split in "valid", "test":
        for flags in [], ["--memory", memory, "--no-near-matches"], ["--memory", memory]:
            output.write_text(run(*infer, data / f"software/{split}.en", *flags).output)
            score = run(infer[0], "score", "--ref", data / f"software/{split}.pt", "--hyp", output).output
            print(split, *flags[:1], *flags[2:], " ".join(score.split()))


def large_memory(infer: list[object], data: Path, work: Path) -> None:
    memory, known, summary = work / "million.tsv", work / "known.en", work / "summary.json"
    # The pairs are not held here, since a child's peak starts at the size of its parent.
    pairs = (pair for pair in messages(data) if not {"\t", '"'} & set("".join(pair)))
    with memory.open("w") as table, known.open("w") as sources:
        table.write("en\tpt\n")
        for number, (source, target) in enumerate(islice(pairs, 1_000_000)):
            table.write(f"{source}\t{target}\n")
            if number % 1000 == 0:
                sources.write(source + "\n")
    unknown = data / "flores/valid.en"
    exact: list[object] = ["--memory", memory, "--no-near-matches"]
    rows: dict[str, list[object]] = {
        "no memory": [unknown],
        "no line matches": [unknown, *exact],
        "all match": [known, *exact],
    }
    rows["near matches"] = [unknown, "--memory", memory]
    results: dict[str, list[tuple[float, float, float]]] = {name: [] for name in rows}
    for name in [*rows, *list(rows)[:2] * (ROUNDS - 1)]:
        finished = run(*infer, *rows[name], "--summary", summary)
        counts = json.loads(summary.read_text())
        results[name].append(
            (finished.seconds - counts["seconds"], counts["seconds"] / counts["lines"], finished.peak_mib)
        )
    for name, figures in results.items():
        start, line, peak = map(statistics.median, zip(*figures, strict=True))
        print(f"{name}: starts in {start:.2f} s, {line * 1000:.3f} ms a line, {peak:.0f} MiB")


# Each format's head, the entry for a key with its source and its translation, and its tail.
FORMATS: dict[str, tuple[str, Callable[[str, str, str | None], str], str]] = {
    "xml": (
        "<resources>\n",
        lambda key, source, target: f'<string name="{key}">{escape(json.dumps(target or source))}</string>\n',
        "</resources>\n",
    ),
    "json": ("{\n", lambda key, source, target: f'"{key}": {json.dumps(target or source)},\n', '"last": ""\n}\n'),
    "po": (
        'msgid ""\nmsgstr "Language: pt\\nContent-Type: text/plain; charset=UTF-8\\n"\n',
        lambda _, source, target: (
            f"\nmsgid {json.dumps(source, ensure_ascii=False)}\nmsgstr {json.dumps(target or '', ensure_ascii=False)}\n"
        ),
        "",
    ),
}


def update(infer: list[object], data: Path, work: Path) -> None:
    pairs = list(islice(messages(data), 10_000))
    new = lines_of(data / "software/valid.en")
    for suffix, (head, entry, tail) in FORMATS.items():
        source, output = work / f"en.{suffix}", work / f"pt.{suffix}"
        sources = [entry(f"key{i}", text, None) for i, (text, _) in enumerate(pairs)]
        times = []
        output.write_text(head + "".join(entry(f"key{i}", *pair) for i, pair in enumerate(pairs)) + tail)
        for n in range(ROUNDS + 1):  # the first run only writes the ledger
            for i in range(10 * bool(n)):
                sources.insert(1000 * i, entry(f"new{n}_{i}", new[10 * n + i], None))
            source.write_text(head + "".join(sources) + tail)
            times.append(run(*infer, source, "--output", output).seconds)
        unchanged = statistics.median(run(*infer, source, "--output", output).seconds for _ in range(ROUNDS))
        print(f"{suffix}: ten new strings {statistics.median(times[1:]):.2f} s, nothing new {unchanged:.2f} s")


if __name__ == "__main__":
    if len(sys.argv) != 6:
        sys.exit(__doc__)
    nmtx, model, corpora, folder, task = sys.argv[1:]
    Path(folder).mkdir(parents=True, exist_ok=True)
    {"near": near, "memory": large_memory, "update": update}[task](
        [nmtx, "infer", "--model", model], Path(corpora), Path(folder)
    )
