"""Times nmtx beside CTranslate2 on an imported model, and prints the tables of docs/results/imported.md.

make bench-transformer runs it. The two sides alternate, and each figure is the median over the rounds.
nmtx is timed as a whole process, and CTranslate2 without Python's start-up and without loading the model.
"""

import argparse
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

MODEL = "google-t5/t5-small"
WORKER = Path(__file__).with_name("bench_ctranslate2.py")
EXPORTS = {"float32": [], "int8": ["--int8"], "shortlist": ["--int8", "--shortlist"]}
LONE_SENTENCES = 30


@dataclass(frozen=True)
class Peer:
    """A way to run CTranslate2, at the batch size that was fastest on the validation split."""

    precision: str
    beam: int
    batch: int


@dataclass(frozen=True)
class Mode:
    title: str
    file: str
    peer: Peer


MODES = [
    Mode("int8, beam 4", "int8", Peer("int8", 4, 32)),
    Mode("int8 with a shortlist, beam 4", "shortlist", Peer("int8", 4, 32)),
    Mode("int8, greedy", "int8", Peer("int8", 1, 64)),
    Mode("float32, beam 4", "float32", Peer("float32", 4, 32)),
]


@dataclass
class Timing:
    seconds: float
    peak_mib: float
    bleu: float


def run(*command: object) -> tuple[str, float, float]:
    """Returns a process's output, its seconds and its peak memory in MiB."""
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return output, time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def warm(*paths: Path) -> None:
    """Brings files into the system's cache, so that the disk is not timed."""
    for path in paths:
        with path.open("rb") as file:
            while file.read(2**20):
                pass


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|---" + "|--:" * (len(titles) - 1) + "|")


@dataclass
class Bench:
    nmtx: str
    data: Path
    work: Path
    split: str

    def model(self, file: str) -> Path:
        return self.work / f"{file}.onnx"

    def news(self, language: str) -> Path:
        return self.data / "news" / f"{self.split}.{language}"

    def write_general_text(self) -> list[str]:
        """Joins the other English-French corpora, and returns the flags that name them."""
        tatoeba = gzip.decompress((self.data / "tatoeba/en-fr.tsv.gz").read_bytes()).splitlines()
        flags = []
        for column, (flag, language) in enumerate((("--src", "en"), ("--tgt", "fr"))):
            path = self.work / f"general.{language}"
            europarl = gzip.decompress((self.data / f"europarl/train.{language}.gz").read_bytes())
            captions = (self.data / f"multi30k/train.{language}").read_bytes()
            path.write_bytes(europarl + captions + b"".join(row.split(b"\t")[column] + b"\n" for row in tatoeba))
            flags.append(f"{flag}={path}")
        return flags

    def prepare(self) -> None:
        """Makes the files that the work folder lacks."""
        base = self.work / "base"
        if not base.exists():
            run(self.nmtx, "import", MODEL, "--src-lang=en", "--tgt-lang=fr", f"--run={base}")
        for file, flags in EXPORTS.items():
            if not self.model(file).exists():
                corpus = self.write_general_text() if "--shortlist" in flags else []
                run(self.nmtx, "export", self.model(file), f"--run={base}", *flags, *corpus)
        for precision in ("float32", "int8"):
            if not (self.work / precision).exists():
                run(sys.executable, WORKER, "convert", MODEL, self.work / precision, f"--precision={precision}")

    def bleu(self, output: Path) -> float:
        return json.loads(run(self.nmtx, "score", f"--ref={self.news('fr')}", f"--hyp={output}", "--json")[0])["bleu"]

    def time_nmtx(self, mode: Mode) -> Timing:
        output = self.work / "nmtx.fr"
        files = [f"--model={self.model(mode.file)}", f"--input={self.news('en')}", f"--output={output}"]
        warm(Path(self.nmtx), self.model(mode.file))
        _, seconds, peak = run(self.nmtx, "infer", "--quiet", f"--beam={mode.peer.beam}", *files)
        return Timing(seconds, peak, self.bleu(output))

    def ask_peer(self, command: str, peer: Peer, *flags: str) -> tuple[dict[str, float], float]:
        settings = [f"--precision={peer.precision}", f"--beam={peer.beam}", f"--batch={peer.batch}"]
        printed, _, peak = run(
            sys.executable, WORKER, command, self.work / peer.precision, self.news("en"), *settings, *flags
        )
        return json.loads(printed), peak

    def time_peer(self, peer: Peer) -> Timing:
        output = self.work / "peer.fr"
        figures, peak = self.ask_peer("translate", peer, f"--output={output}")
        return Timing(figures["seconds"], peak, self.bleu(output))

    def throughput(self, modes: list[Mode], rounds: int) -> None:
        print_header("", "nmtx, s", "CTranslate2, s", "Ratio (range)", "BLEU", "Its BLEU", "Peak MiB", "Its peak")
        for peer in dict.fromkeys(mode.peer for mode in modes):
            ours: dict[Mode, list[Timing]] = {mode: [] for mode in modes if mode.peer == peer}
            theirs = []
            for _ in range(rounds):
                for place, mode in enumerate(ours):
                    ours[mode].append(self.time_nmtx(mode))
                    if place == 0:  # two modes share the peer's run, which lies between theirs
                        theirs.append(self.time_peer(peer))
            for mode, timings in ours.items():
                ratios = [b.seconds / a.seconds for a, b in zip(timings, theirs, strict=True)]
                print_row(
                    mode.title,
                    *(f"{median(t.seconds for t in side):.1f}" for side in (timings, theirs)),
                    f"**{median(ratios):.2f}** ({min(ratios):.2f}-{max(ratios):.2f})",
                    *(f"{side[0].bleu:.2f}" for side in (timings, theirs)),
                    *(f"{max(t.peak_mib for t in side):,.0f}" for side in (timings, theirs)),
                )

    def lone_sentences(self, file: str) -> list[float]:
        """Sends one line at a time through a pipe, and returns the seconds of each. The first include the start-up."""
        warm(Path(self.nmtx), self.model(file))
        times = []
        start = time.perf_counter()
        command = [self.nmtx, "infer", "--quiet", "--beam=4", f"--model={self.model(file)}"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
            assert process.stdin and process.stdout
            for line in self.news("en").read_bytes().splitlines(True)[: LONE_SENTENCES + 1]:
                process.stdin.write(line)
                process.stdout.readline()
                times.append(time.perf_counter() - start)
                start = time.perf_counter()
        return times

    def latency(self) -> None:
        print_header("Beam 4", "Files, MB", "One sentence, ms", "Start-up and first sentence, ms")

        def show(title: str, size: int, first: float, later: float) -> None:
            print_row(title, f"{size / 1e6:.1f}", f"{1000 * later:.0f}", f"{1000 * first:,.0f}")

        for file in EXPORTS:
            times = self.lone_sentences(file)
            show(f"nmtx, {file}", self.model(file).stat().st_size, times[0], median(times[1:]))
        for precision in ("float32", "int8"):
            warm(*(self.work / precision).iterdir())
            lines = f"--lines={LONE_SENTENCES + 1}"
            trials = [
                self.ask_peer("latency", Peer(precision, 4, 1), lines, f"--threads={threads}")[0]
                for threads in (1, os.cpu_count())
            ]
            figures = min(trials, key=lambda trial: trial["later"])
            size = sum(path.stat().st_size for path in (self.work / precision).iterdir())
            show(f"CTranslate2, {precision}", size, figures["first"], figures["later"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nmtx", required=True)
    parser.add_argument("--work", type=Path, help="a folder that keeps the models between runs")
    parser.add_argument("--split", default="test", choices=["valid", "test"])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", default="", help="time only the modes whose title has this text, or the latency")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        bench = Bench(arguments.nmtx, Path(os.environ["NMTX_DATA"]), arguments.work or Path(temporary), arguments.split)
        bench.work.mkdir(parents=True, exist_ok=True)
        bench.prepare()
        modes = [mode for mode in MODES if arguments.only in mode.title]
        if modes:
            bench.throughput(modes, arguments.rounds)
        if arguments.only in ("", "latency"):
            bench.latency()


if __name__ == "__main__":
    main()
