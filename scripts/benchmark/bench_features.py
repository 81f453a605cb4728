"""Times each feature through each interface, and the other commands beside their peers. make bench-features runs it.

A time is the best of the rounds, and leaves out loading the model. The sides take turns within a round.
A star marks an output that is not the bytes of the command.
"""

import argparse
import base64
import json
import os
import re
import shutil
import statistics
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import sacrebleu
from documents import KINDS, document
from inputs import HERE, Inputs, content
from processes import converse, run
from serve_client import Server, serving
from tables import print_header, print_row

NATIVE_SIDES = "command,go,http,python,node,bergamot"
# An isolated page lets onnxruntime-web use threads.
BROWSER_SIDES = "browser,isolated,bergamot-wasm"
# Real files of the kinds that documents.py does not write, in the folder --documents.
REAL_DOCUMENTS = ["office/basic.pptx", "office/Tables.xlsx", "office/textMixedStyles.odt", "office/wasteland.epub"]
WARM_UP = "This warms it up."


@dataclass
class Task:
    models: list[Path]
    lines: list[str] = field(default_factory=list)
    # These lines are translated one in each call, and timed one by one.
    single: list[str] = field(default_factory=list)
    document: Path | None = None
    # kind is the document's --input-format.
    kind: str = ""
    glossary: Path | None = None
    memory: Path | None = None
    references: list[str] = field(default_factory=list)

    def flags(self) -> list[str]:
        return [f"--{name}={path}" for name, path in (("glossary", self.glossary), ("memory", self.memory)) if path]

    def is_plain(self) -> bool:
        return not self.document and not self.flags() and len(self.models) == 1


@dataclass
class Figures:
    start: float
    seconds: float
    latencies: list[float] | None
    output: bytes


def as_file(lines: list[str]) -> bytes:
    return "".join(line + "\n" for line in lines).encode()


def fetch(server: Server, path: str, body: bytes | None = None, kind: str = "application/json") -> bytes:
    connection = server.connect()
    connection.request("POST" if body else "GET", path, body, {"Content-Type": kind})
    reply = connection.getresponse()
    if reply.status != 200:
        sys.exit(f"{path}: {reply.read().decode()}")
    return reply.read()


def upload(server: Server, file: Path) -> bytes:
    """Returns the server's translation of a file."""
    boundary = "nmtx-benchmark-boundary"
    parts = {'"source"': b"en", '"target"': b"pt", f'"file"; filename="{file.name}"': file.read_bytes()}
    heads = {f"--{boundary}\r\nContent-Disposition: form-data; name={name}\r\n\r\n": parts[name] for name in parts}
    body = b"".join(head.encode() + value + b"\r\n" for head, value in heads.items()) + f"--{boundary}--".encode()
    answer = json.loads(fetch(server, "/translate_file", body, f"multipart/form-data; boundary={boundary}"))
    return fetch(server, urlsplit(answer["translatedFileUrl"]).path)


class Bench:
    def __init__(self, flags: argparse.Namespace) -> None:
        self.flags, self.work, self.nmtx = flags, flags.work, flags.nmtx
        self.inputs = Inputs(flags.nmtx, flags.data, flags.firefox, flags.work, flags.bergamot_python)
        self.model = self.inputs.onnx("firefox")

    def lines(self, name: str, count: int | None) -> list[str]:
        return content(self.flags.data / name).decode().splitlines()[:count]

    def write(self, name: str, lines: list[str]) -> Path:
        (self.work / name).write_bytes(as_file(lines))
        return self.work / name

    def reverse_model(self) -> Path:
        original, labels = self.flags.firefox.with_name("pt-en"), ["--src-lang=pt", "--tgt-lang=en"]
        folder = self.inputs.made("back", lambda to: run(self.nmtx, "import", original, *labels, "--run", to))
        return self.inputs.made("back.onnx", lambda to: run(self.nmtx, "export", to, "--run", folder))

    def tasks(self, count: int) -> Iterator[tuple[str, Task]]:
        models, split = [self.model], self.flags.split
        prose, references = self.lines(f"flores/{split}.en", count), self.lines(f"flores/{split}.pt", count)
        yield "call", Task(models, single=["12 + 3"] * 200)  # a line that needs no model
        yield "sentence", Task(models, single=prose[:30])
        yield "text", Task(models, prose, references=references)
        messages = self.lines(f"software/{split}.en", count)
        yield "messages", Task(models, messages)
        pairs = zip(*(self.lines(f"software/train.{side}", None) for side in ("en", "pt")), strict=True)
        rows = ["\t".join(pair) for pair in pairs if "\t" not in "".join(pair)]
        yield "memory", Task(models, messages, memory=self.write("memory.tsv", rows))
        kept = ["{{user}}", "%1$s", "<b>{count}</b>", "https://example.com/a?b=c", "${name}"]
        marked = [line.replace(" ", f" {kept[i % len(kept)]} ", 1) for i, line in enumerate(prose)]
        yield "placeholders", Task(models, marked)
        names = sorted(set(re.findall(r"(?<=[a-z] )[A-Z][a-z]{3,}", " ".join(prose))))
        yield "glossary", Task(models, prose, glossary=self.write("terms.tsv", [f"{name}\t{name}" for name in names]))
        yield "chain", Task([self.model, self.reverse_model()], prose)
        for name, kind in KINDS.items():
            file = self.work / f"document.{kind.extension}"
            file.write_bytes(document(name, prose))
            yield name, Task(models, document=file, kind=name)
        for file in map(self.flags.documents.joinpath, REAL_DOCUMENTS) if self.flags.documents else ():
            yield file.suffix[1:], Task(models, document=file, kind=file.suffix[1:])

    def command(self, task: Task) -> Figures | None:
        if len(task.models) > 1:
            return None  # the command finds a chain only among the installed models
        command: list[object] = [self.nmtx, "infer", "--quiet", f"--model={self.model}", *task.flags()]
        if task.single:
            start, *latencies = converse(command, [f"{line}\n".encode() for line in [WARM_UP, *task.single]], {})
            return Figures(start, 0, latencies, b"")
        start = run(*command, self.write("warm.txt", [WARM_UP])).seconds
        source = task.document or self.write("source.txt", task.lines)
        output = self.work / f"output{source.suffix}"
        output.unlink(missing_ok=True)
        return Figures(start, run(*command, source, f"--output={output}").seconds - start, [], output.read_bytes())

    def http(self, task: Task) -> Figures | None:
        if len(task.models) > 1:
            return None
        began = time.perf_counter()
        with serving(self.nmtx, self.model, task.flags()) as server:
            server.translate(WARM_UP)
            times = [time.perf_counter()]
            for line in task.single:
                server.translate(line)
                times.append(time.perf_counter())
            lines: list[str] = []
            for first in range(0, len(task.lines), 250):  # a request has a limit on its size
                body = json.dumps({"q": task.lines[first : first + 250], "source": "en", "target": "pt"}).encode()
                lines += json.loads(fetch(server, "/translate", body))["translatedText"]
            output = upload(server, task.document) if task.document else as_file(lines)
            seconds = time.perf_counter() - times[-1]
        return Figures(times[0] - began, seconds, [end - start for start, end in pairwise(times)], output)

    def bergamot(self, task: Task) -> Figures | None:
        if not task.is_plain():
            return None
        model, output = self.inputs.peer_model("bergamot"), self.work / "output.txt"

        def ask(command: str, lines: list[str]) -> dict[str, float]:
            flags = [f"--model={model}", f"--input={self.write('source.txt', lines)}", f"--output={output}"]
            tuned = ["--batch=512", f"--workers={os.cpu_count()}"]
            return json.loads(run(*self.inputs.peer("bergamot"), command, *flags, *tuned).output)

        lone = ask("lone", [WARM_UP, *(task.single or [WARM_UP])])
        if task.single:
            return Figures(lone["startup"], 0, [lone["sentence"]], b"")
        return Figures(lone["startup"], ask("bulk", task.lines)["seconds"], [], output.read_bytes())

    def program(self, side: str, task: Task) -> Figures | None:
        """Runs one of the programs beside this script, which all take the same task."""
        if side == "bergamot-wasm" and not task.is_plain():
            return None
        modules = self.flags.installed / "node_modules"
        folders = {"nmtx": "nmtx", "runtime": "onnxruntime-web", "bergamot": "@browsermt/bergamot-translator"}
        described: dict[str, Any] = {
            "side": side, "models": task.models, "lines": task.lines, "single": task.single,
            "options": {"glossary": task.glossary, "memory": task.memory and [task.memory]},
            "document": task.document and {
                "content": base64.b64encode(task.document.read_bytes()).decode(), "kind": task.kind,
            },
            "folders": {name: modules / folder for name, folder in folders.items()},
            "firefox": sorted(self.inputs.peer_model("bergamot").iterdir()),  # shortlist, model and vocabulary
        }  # fmt: skip
        programs: dict[str, list[object]] = {
            "go": [self.flags.installed / "interface"],
            "python": [self.flags.installed / "venv/bin/python", HERE / "interface.py"],
        }
        file = self.write("task.json", [json.dumps(described, default=str)])
        figures = json.loads(run(*programs.get(side, ["node", HERE / "interface.mjs"]), file).output)
        return Figures(**figures | {"output": base64.b64decode(figures["output"] or "")})

    def features(self, count: int) -> None:
        sides, chosen = self.flags.sides.split(","), self.flags.features
        print_header(f"{count:,} lines", *sides)
        own = {"command": self.command, "http": self.http, "bergamot": self.bergamot}
        for name, task in self.tasks(count):
            if chosen and name not in chosen.split(","):
                continue
            rounds: dict[str, list[Figures]] = {side: [] for side in sides}
            for side in sides * self.flags.rounds:
                if figures := own[side](task) if side in own else self.program(side, task):
                    rounds[side].append(figures)
            print_rows(name, task, list(rounds.values()))

    def commands(self, count: int) -> None:
        """Times the commands that have no other interface, each with its start, on ten times so many pairs."""
        source, target = (self.write(f"pairs.{s}", self.lines(f"europarl/train.{s}", 10 * count)) for s in ("en", "fr"))
        corpus = [f"--src={source}", f"--tgt={target}"]
        other = self.write("other.fr", [line.replace(" de ", " ") for line in target.read_text().splitlines()])
        sides = (("src", "en"), ("tgt", "pt"))
        own = [f"--{flag}={self.write(f'own.{s}', self.lines(f'software/train.{s}', count))}" for flag, s in sides]
        folder = self.work / f"runs-{time.time_ns()}"
        folder.mkdir()
        commands: dict[str, list[object]] = {
            "import": ["import", self.flags.firefox, "--src-lang=en", "--tgt-lang=pt", "--run", folder / "imported"],
            "export": ["export", folder / "model.onnx", "--run", self.inputs.run_folder("firefox")],
            "train": ["train", "--init", self.model, *own, "--epochs=1", "--run", folder / "tuned"],
            "clean": ["clean", *corpus, "--output", folder / "clean.tsv"],
            "align": ["align", *corpus],
            "score": ["score", "--ref", target, "--hyp", other],
            "tense tag": ["tense", "tag", "--lang=en", "--input", source],
            "tense pairs": ["tense", "pairs", *corpus],
            "tense train": ["tense", "train", *corpus, "--model", folder / "tense.model"],
            "tense predict": ["tense", "predict", "--model", folder / "tense.model", "--input", source],
        }
        peers: dict[str, dict[str, list[object]]] = {
            "align": {"fast_align": [self.flags.bergamot_python, HERE / "peer_fast_align.py", source, target, folder]},
            "score": {"sacreBLEU": [sys.executable, "-m", "sacrebleu", target, "-i", other, "-m", "bleu", "chrf"]},
        }
        print_header(f"{10 * count:,} pairs, and {count:,} to fine-tune", "Seconds", "CPU seconds")
        for name, words in commands.items():
            if self.flags.commands != "all" and name not in self.flags.commands.split(","):
                continue
            sides_of = {name: [self.nmtx, *words], **peers.get(name, {})}
            for title, command in sides_of.items():
                done = run(*command)
                print_row(title, f"{done.seconds:.2f}", f"{done.cpu_seconds:.2f}")
        shutil.rmtree(folder)


def print_rows(name: str, task: Task, sides: list[list[Figures]]) -> None:
    """Prints the rows of a task, given the rounds of each side. Outputs are compared with those of the first."""
    if task.single:
        medians = [min((statistics.median(f.latencies or []) for f in rounds), default=None) for rounds in sides]
        print_row(f"{name}, median ms", *("" if median is None else f"{1000 * median:.2f}" for median in medians))
        return
    first = next(rounds[0].output for rounds in sides if rounds)
    cells = [r and f"{min(f.seconds for f in r):.2f}{'*' * any(f.output != first for f in r)}" for r in sides]
    print_row(f"{name}, s", *(cell or "" for cell in cells))
    if task.references:
        print_row("start and first line, s", *(f"{min(f.start for f in rounds):.2f}" for rounds in sides))
        outputs = [rounds[0].output.decode().splitlines() for rounds in sides]
        print_row("BLEU", *(f"{sacrebleu.corpus_bleu(lines, [task.references]).score:.2f}" for lines in outputs))
        print_row("lines as the first side's", *(sum(map(str.__eq__, lines, outputs[0])) for lines in outputs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("nmtx", "data", "firefox", "work"):
        parser.add_argument(f"--{name}", type=lambda path: Path(path).resolve(), required=True)
    parser.add_argument("--installed", type=Path, required=True, help="folder with venv, node_modules and interface")
    parser.add_argument("--bergamot-python", required=True, help="Python 3.10 with bergamot and systran-align")
    parser.add_argument("--documents", type=Path, help="folder of real documents")
    parser.add_argument("--sides", default=NATIVE_SIDES, help=f"some of {NATIVE_SIDES},{BROWSER_SIDES}, or none")
    parser.add_argument("--features", help="the names of some rows; by default all")
    parser.add_argument("--commands", default="all", help="the names of some commands, all, or none")
    parser.add_argument("--lines", type=int, nargs="+", default=[50, 1000])
    parser.add_argument("--split", default="test")
    parser.add_argument("--rounds", type=int, default=3)
    flags = parser.parse_args()
    flags.work.mkdir(parents=True, exist_ok=True)
    bench = Bench(flags)
    for count in flags.lines:
        if flags.sides != "none":
            bench.features(count)
        if flags.commands != "none":
            bench.commands(count)


if __name__ == "__main__":
    main()
