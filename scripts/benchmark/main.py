"""Times nmtx beside Bergamot, CTranslate2, PyTorch and transformers, and prints tables in Markdown.

make bench runs it. The two sides alternate, and each figure is the median over the rounds. nmtx is timed as a whole
process with its defaults, and a peer without starting Python or loading its model.
"""

import argparse
import json
import os
import platform
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from inputs import T5, Inputs
from processes import AVX2, Environment, Finished, converse, run, warm
from tables import print_header, print_row

os.environ["ORT_DISABLE_TELEMETRY"] = "1"


@dataclass(frozen=True)
class Contest:
    """A model and a search, with the peer's batch size that was fastest on the validation split."""

    model: str
    beam: int
    peer: str
    peer_batch: int
    # corpus names the files, with {split} and {language} to fill in.
    corpus: str
    target_language: str = "fr"
    # with_shortlist adds a row for a file with a learned shortlist, which shares the peer's runs.
    with_shortlist: bool = False


CONTESTS = {
    "firefox": Contest("firefox", 1, "bergamot", 512, "flores/{split}.{language}", "pt"),
    "t5-greedy": Contest("t5", 1, "ctranslate2", 64, "news/{split}.{language}", with_shortlist=True),
    "t5-beam": Contest("t5", 4, "ctranslate2", 32, "news/{split}.{language}", with_shortlist=True),
    "t5-europarl": Contest("t5", 4, "ctranslate2", 32, "europarl/{split}.{language}", with_shortlist=True),
    "lstm": Contest("lstm", 5, "lstm", 128, "multi30k/{split}.tok.{language}"),
}
LONE = ["firefox", "t5-greedy", "t5-beam"]
TRAINING = ["fine-tuning", "lstm-training"]
ROWS = [*CONTESTS, "lone", *TRAINING]
LONE_SENTENCES = 40
# The LSTM's test set takes a fraction of a second, so further captions follow it. They are not scored.
LSTM_LINES = 3000


def comparison(ours: list[float], theirs: list[float], digits: int, rates: bool = False) -> list[str]:
    """Returns the cells for both sides' times, or rates, and for how many times as fast nmtx is."""
    ratios = [a / b if rates else b / a for a, b in zip(ours, theirs, strict=True)]
    medians = [f"{median(side):,.{digits}f}" for side in (ours, theirs)]
    return [*medians, f"**{median(ratios):.2f}** ({min(ratios):.2f}-{max(ratios):.2f})"]


def cpu_name() -> str:
    if not Path("/proc/cpuinfo").exists():
        return platform.processor()
    facts = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.M))
    return f"{facts.get('model name', platform.machine())}, family {facts.get('cpu family')} model {facts.get('model')}"


@dataclass
class Bench:
    inputs: Inputs
    flags: argparse.Namespace
    environment: Environment

    def texts(self, contest: Contest) -> tuple[Path, Path]:
        """Returns the text to translate, and the references of its first lines."""
        split = "test2016" if contest.model == "lstm" and self.flags.split == "test" else self.flags.split
        source, reference = (contest.corpus.format(split=split, language=x) for x in ("en", contest.target_language))
        references = self.inputs.text([reference], self.flags.lines)
        if contest.model == "lstm":
            return self.inputs.text([source, "multi30k/train.tok.en"], LSTM_LINES), references
        return self.inputs.text([source], self.flags.lines), references

    def bleu(self, contest: Contest, output: Path, references: Path) -> str:
        scored = len(references.read_bytes().splitlines())
        output.write_bytes(b"".join(output.read_bytes().splitlines(True)[:scored]))
        tokenizer = "none" if contest.model == "lstm" else "13a"
        flags = ["--input", output, "--tokenize", tokenizer, "--score-only", "--width=2", "--force"]
        return run(sys.executable, "-m", "sacrebleu", references, *flags).output.strip()

    def infer(self, contest: Contest, file: Path) -> list[object]:
        warm(self.inputs.nmtx, file)
        settings = [f"--model={file}", f"--beam={contest.beam}", f"--threads={self.flags.threads}"]
        return [self.inputs.nmtx, "infer", "--quiet", *settings]

    def ask_peer(self, peer: str, command: str, **settings: object) -> tuple[dict[str, float], Finished]:
        flags = [f"--{name}={value}" for name, value in settings.items()]
        finished = run(*self.inputs.peer(peer), command, *flags, environment=self.environment)
        return json.loads(finished.output.splitlines()[-1]), finished

    def ask_translator(self, contest: Contest, command: str, **settings: object) -> tuple[dict[str, float], Finished]:
        model = self.inputs.peer_model(contest.peer)
        warm(model)
        batch = self.flags.peer_batch or contest.peer_batch
        return self.ask_peer(contest.peer, command, model=model, beam=contest.beam, batch=batch, **settings)

    def products(self, command: list[object]) -> list[str]:
        """Runs nmtx once more, and returns the int8 products' share of its CPU time and of a core's peak."""
        path = self.inputs.work / "profile.json"
        finished = run(*command, environment=self.environment | {"NMTX_OPERATOR_PROFILE": str(path)})
        profile = json.loads(path.read_text())
        rate = profile["multiplications"] / profile["product_seconds"]
        peak = profile["peak_multiplications_per_second"]
        share = profile["product_seconds"] / (finished.cpu_seconds - profile["peak_seconds"])
        return [f"{share:.0%}", f"{rate / peak:.0%} of {peak / 1e9:.0f}"]

    def bulk(self, name: str) -> None:
        contest, threads = CONTESTS[name], self.flags.threads
        source, references = self.texts(contest)
        files = {name: self.inputs.onnx(contest.model)}
        if contest.with_shortlist:
            files[f"{name}, shortlist"] = self.inputs.onnx(contest.model, shortlist=True)
        outputs = {title: self.inputs.work / f"output-{number}" for number, title in enumerate([*files, "peer"])}

        def command(title: str) -> list[object]:
            outputs[title].unlink(missing_ok=True)
            return [*self.infer(contest, files[title]), f"--input={source}", f"--output={outputs[title]}"]

        # PyTorch divides one batch among its threads. The engines are faster with a batch on each.
        parallel = {"threads": threads} if contest.peer == "lstm" else {"workers": threads}
        ours: dict[str, list[Finished]] = {title: [] for title in files}
        theirs = []
        for _ in range(self.flags.rounds):
            for title in files:
                ours[title].append(run(*command(title), environment=self.environment))
                if title == name:
                    theirs.append(
                        self.ask_translator(contest, "bulk", input=source, output=outputs["peer"], **parallel)
                    )
        their_bleu = self.bleu(contest, outputs["peer"], references)
        for title, runs in ours.items():
            print_row(
                title,
                *comparison([r.seconds for r in runs], [figures["seconds"] for figures, _ in theirs], 2),
                self.bleu(contest, outputs[title], references),
                their_bleu,
                *(f"{max(r.peak_mib for r in side):,.0f}" for side in (runs, [r for _, r in theirs])),
                *self.products(command(title)),
            )

    def lone(self, name: str) -> None:
        """The peer gets whichever number of threads is faster for it, for each figure on its own."""
        contest = CONTESTS[name]
        source = self.inputs.text([contest.corpus.format(split=self.flags.split, language="en")], LONE_SENTENCES + 1)
        lines = source.read_bytes().splitlines(True)
        choices = {1} if contest.peer == "bergamot" else {1, self.flags.threads}
        ours, theirs = [], []
        for _ in range(self.flags.rounds):
            times = converse(self.infer(contest, self.inputs.onnx(contest.model)), lines, self.environment)
            ours.append({"startup": times[0], "sentence": median(times[1:])})
            trials = [self.ask_translator(contest, "lone", input=source, threads=count)[0] for count in choices]
            theirs.append({key: min(trial[key] for trial in trials) for key in ours[-1]})
        cells = [
            comparison([1000 * figures[key] for figures in ours], [1000 * figures[key] for figures in theirs], 1)
            for key in ("sentence", "startup")
        ]
        print_row(name, *cells[0], *cells[1])

    def training(self, name: str) -> None:
        """Every weight learns, in float32."""
        inputs, steps, threads = self.inputs, self.flags.steps, self.flags.threads
        folder = inputs.work / "trained"
        if name == "fine-tuning":
            # Both sides take one pass over the same pairs, so their batches have the same lengths.
            source, target = (inputs.text([f"multi30k/train.{language}"], 32 * steps) for language in ("en", "fr"))
            valid = [inputs.text([f"multi30k/valid.{language}"], 8) for language in ("en", "fr")]
            corpus = [f"--src={source}", f"--tgt={target}", f"--valid-src={valid[0]}", f"--valid-tgt={valid[1]}"]
            command = [inputs.nmtx, "train", f"--init={inputs.run_folder('t5')}", *corpus]
            command += ["--freeze=none", "--dropout=0.1"]  # as transformers trains
            peer, model, batch = "transformers", T5, 32
        else:
            source, target = (inputs.text([f"multi30k/train.tok.{language}"], None) for language in ("en", "fr"))
            command = [*inputs.lstm_recipe(), "--dim=256"]
            peer, model, batch = "lstm", str(inputs.run_folder("lstm")), 64
        command += [
            f"--batch={batch}",
            f"--steps={steps}",
            f"--threads={threads}",
            "--precision=fp32",
            f"--run={folder}",
        ]
        settings = {
            "model": model,
            "input": source,
            "target": target,
            "batch": batch,
            "steps": steps,
            "threads": threads,
        }
        ours, theirs = [], []
        for _ in range(self.flags.rounds):
            finished = run(*command, environment=self.environment)
            ours.append((json.loads((folder / "log.jsonl").read_text().splitlines()[-1]), finished))
            shutil.rmtree(folder)
            theirs.append(self.ask_peer(peer, "train", **settings))
        rates = [[figures["tokens_per_s"] for figures, _ in side] for side in (ours, theirs)]
        peaks = [f"{max(finished.peak_mib for _, finished in side):,.0f}" for side in (ours, theirs)]
        print_row(name, *comparison(rates[0], rates[1], 0, rates=True), *peaks)

    def tables(self, rows: list[str]) -> None:
        ratio = "Ratio (range)"
        if chosen := [name for name in CONTESTS if name in rows]:
            figures = ["nmtx, s", "Peer", ratio, "BLEU", "Peer", "Peak MiB", "Peer"]
            print_header("A file", *figures, "Products' share of the time", "Their share of a core's peak, GMAC/s")
            for name in chosen:
                self.bulk(name)
        if "lone" in rows:
            print_header("A lone sentence", "nmtx, ms", "Peer", ratio, "From the start, ms", "Peer", ratio)
            for name in LONE:
                self.lone(name)
        if chosen := [name for name in TRAINING if name in rows]:
            print_header("Training", "nmtx, target tokens/s", "Peer", ratio, "Peak MiB", "Peer")
            for name in chosen:
                self.training(name)


def row_names(text: str) -> list[str]:
    names = [name for name in text.split(",") if name != "none"]
    if unknown := set(names) - set(ROWS):
        raise argparse.ArgumentTypeError(f"{', '.join(unknown)} is not among {', '.join(ROWS)}")
    return names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nmtx", type=Path, required=True)
    parser.add_argument("--data", type=Path, required=True, help="the folder of the corpora")
    parser.add_argument("--firefox", type=Path, required=True, help="the folder of Firefox's en-pt model, gzipped")
    parser.add_argument("--bergamot-python", required=True, help="a Python that has Bergamot")
    parser.add_argument(
        "--work", type=Path, required=True, help="keeps the models; delete a file to have it made again"
    )
    parser.add_argument("--rows", type=row_names, default=ROWS, help=f"some of {','.join(ROWS)}, or none")
    parser.add_argument("--avx2-rows", type=row_names, default=ROWS[:-2], help="those to time again, held to AVX2")
    parser.add_argument("--split", default="test", choices=["valid", "test"])
    parser.add_argument("--lines", type=int, default=1012, help="the most lines of a split to translate")
    parser.add_argument("--steps", type=int, default=25, help="the updates of a training row")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--peer-batch", type=int, help="try another batch size for the peers")
    flags = parser.parse_args()
    flags.work.mkdir(parents=True, exist_ok=True)
    inputs = Inputs(flags.nmtx, flags.data, flags.firefox, flags.work, flags.bergamot_python)
    print(f"{cpu_name()}; {flags.threads} threads, {flags.rounds} rounds, the {flags.split} splits")
    Bench(inputs, flags, {}).tables(flags.rows)
    if flags.avx2_rows and platform.machine() in ("x86_64", "AMD64"):
        print("\nBoth sides held to AVX2:")
        Bench(inputs, flags, AVX2).tables(flags.avx2_rows)


if __name__ == "__main__":
    main()
