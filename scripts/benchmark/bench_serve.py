"""Times nmtx serve beside nmtx infer and CTranslate2, and prints the tables of its throughput and latency.

make bench-serve runs it. nmtx serve is timed through HTTP, and CTranslate2 inside this process, with no HTTP.
No time includes loading a model. With --model it times only the many clients beside nmtx infer, with that model.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import peer_ctranslate2
from inputs import T5
from processes import run
from serve_client import BEAM, T5_FLAGS, Load, int8_model, load, percentile, serving
from tables import print_header, print_row

CLIENTS = 32
CORES = os.cpu_count() or 1


def peer(folder: Path, workers: int, threads: int) -> Callable[[str], str]:
    """Returns CTranslate2 as a function of one line."""
    translate = peer_ctranslate2.load(str(folder), BEAM, 1, workers, threads)
    translate(["This warms it up."] * workers)
    return lambda line: translate([line])[0]


def infer(nmtx: str, model: Path, lines: list[str], flags: Sequence[str] = T5_FLAGS) -> Load:
    with tempfile.TemporaryDirectory() as folder:
        source, output, summary = (Path(folder, name) for name in ("source", "output", "summary"))
        source.write_text("".join(line + "\n" for line in lines), "utf-8")
        files = [f"--model={model}", f"--input={source}", f"--output={output}", f"--summary={summary}"]
        run(nmtx, "infer", "--quiet", *flags, *files)
        return Load(output.read_text("utf-8").splitlines(), [], json.loads(summary.read_text())["seconds"])


def milliseconds(latencies: list[float]) -> list[str]:
    return [f"{1000 * percentile(latencies, share):,.0f}" if latencies else "" for share in (0.5, 0.99)]


def busy(nmtx: str, model: Path, folder: Path, lines: list[str]) -> None:
    with serving(nmtx, model) as server:
        served = load(server.translate, lines, CLIENTS)
    job = infer(nmtx, model, lines)
    theirs = load(peer(folder, workers=CORES, threads=1), lines, CLIENTS)  # faster than one worker on all cores
    print_header(f"{len(lines):,} lines", "Lines/s", "`serve` over it", "Median, ms", "99th percentile, ms")
    for title, result in {
        f"`nmtx serve`, {CLIENTS} clients": served,
        "`nmtx infer`": job,
        f"CTranslate2, {CLIENTS} threads": theirs,
    }.items():
        ratio = "" if result is served else f"{result.seconds / served.seconds:.2f}"
        print_row(title, f"{len(lines) / result.seconds:.1f}", ratio, *milliseconds(result.latencies))
    same = sum(a == b for a, b in zip(served.translations, job.translations, strict=True))
    print(f"\n{same:,} of the {len(lines):,} replies are the lines that `nmtx infer` writes.")


def beside_infer(nmtx: str, model: Path, lines: list[str], rounds: int) -> None:
    """The two take turns, each with the model's own search. The server is new each time, as the command is."""
    rows = []
    print_header(f"{len(lines):,} lines", f"`serve`, {CLIENTS} clients, lines/s", "`infer`", "Ratio", "Same lines")
    for i in range(rounds):
        with serving(nmtx, model, ()) as server:
            served = load(server.translate, lines, CLIENTS)
        job = infer(nmtx, model, lines, ())
        same = sum(a == b for a, b in zip(served.translations, job.translations, strict=True))
        rows.append((len(lines) / served.seconds, len(lines) / job.seconds, job.seconds / served.seconds))
        print_row(f"Round {i + 1}", *(f"{figure:.2f}" for figure in rows[-1]), f"{same:,}")
    print_row("Median", *(f"{median(column):.2f}" for column in zip(*rows, strict=True)), "")


def lone(nmtx: str, model: Path, folder: Path, lines: list[str]) -> None:
    """The sides take turns at each line, so that a change in the machine's speed meets all alike."""
    with serving(nmtx, model) as server:
        server.translate("This warms it up.")
        sides = {
            "`nmtx serve`": server.translate,
            "CTranslate2, 1 thread": peer(folder, workers=1, threads=1),
            f"CTranslate2, {CORES} threads": peer(folder, workers=1, threads=CORES),
        }
        latencies: dict[str, list[float]] = {title: [] for title in sides}
        for line in lines:
            for title, translate in sides.items():
                start = time.perf_counter()
                translate(line)
                latencies[title].append(time.perf_counter() - start)
    print_header(f"{len(lines):,} lines, one at a time", "Median, ms", "99th percentile, ms")
    for title, times in latencies.items():
        print_row(title, *milliseconds(times))


def beside(nmtx: str, model: Path, lines: list[str]) -> None:
    """Times short requests, one after another, for as long as one request of all the lines is under way."""
    with serving(nmtx, model) as server, ThreadPoolExecutor(1) as background:
        server.translate("This warms it up.")
        long = background.submit(server.translate, "\n".join(lines))
        latencies = []
        while not long.done():
            time.sleep(0.2)
            latencies += load(server.translate, ["The cat sees the dog."], 1).latencies
        long.result()
    print_header(f"Beside a request of {len(lines):,} lines", "Median, ms", "Longest, ms")
    print_row(f"{len(latencies)} short requests", milliseconds(latencies)[0], f"{1000 * max(latencies):,.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nmtx", required=True)
    parser.add_argument("--work", type=Path, help="a folder that keeps the models between runs")
    parser.add_argument("--model", type=Path, help="a model from English, in place of t5-small and its peer")
    parser.add_argument("--rounds", type=int, default=3, help="with --model")
    parser.add_argument("--split", default="test", choices=["valid", "test"])
    parser.add_argument("--lines", type=int, default=600, help="for the many clients; 0 skips them")
    parser.add_argument("--lone-lines", type=int, default=100, help="for the lone client; 0 skips it")
    parser.add_argument("--long-lines", type=int, default=200, help="in the request beside short ones; 0 skips it")
    arguments = parser.parse_args()
    lines = Path(os.environ["NMTX_DATA"], "news", f"{arguments.split}.en").read_text("utf-8").splitlines()
    if arguments.model:
        beside_infer(arguments.nmtx, arguments.model, lines[: arguments.lines], arguments.rounds)
        return
    with tempfile.TemporaryDirectory() as temporary:
        work = arguments.work or Path(temporary)
        model, folder = int8_model(arguments.nmtx, work), work / "ctranslate2"
        if not folder.exists():
            run(sys.executable, peer_ctranslate2.__file__, "prepare", f"--model={T5}", f"--output={folder}")
        if arguments.lines:
            busy(arguments.nmtx, model, folder, lines[: arguments.lines])
        if arguments.lone_lines:
            lone(arguments.nmtx, model, folder, lines[: arguments.lone_lines])
        if arguments.long_lines:
            beside(arguments.nmtx, model, lines[: arguments.long_lines])


if __name__ == "__main__":
    main()
