"""What the peers' scripts share. Each runs in a process of its own, so that its memory can be measured.

A peer prints one JSON object of figures. Bergamot's needs Python 3.10, so this file must run there too.
"""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

Translate = Callable[[list[str]], list[str]]


def parser(description: str | None) -> argparse.ArgumentParser:
    flags = argparse.ArgumentParser(description=description)
    flags.add_argument("command", choices=["prepare", "bulk", "lone", "train"])
    flags.add_argument("--model", required=True)
    flags.add_argument("--input", type=Path)
    flags.add_argument("--target", type=Path, help="the translations of the input, to train on")
    flags.add_argument("--output", type=Path)
    for name in ("beam", "batch", "workers", "threads", "steps"):
        flags.add_argument(f"--{name}", type=int, default=1)
    return flags


def read_lines(path: Path) -> list[str]:
    return path.read_text("utf-8").removesuffix("\n").split("\n")


def report(**figures: float) -> None:
    print(json.dumps(figures))


def time_translation(flags: argparse.Namespace, load: Callable[[], Translate]) -> None:
    """bulk times all lines in one call, after loading and a first sentence.

    lone times a call for each line. Its start-up is loading the model and the first call, but not Python's own
    start or the import of the engine.
    """
    lines = read_lines(flags.input)
    start = time.perf_counter()
    translate = load()
    translate(lines[:1])
    startup = time.perf_counter() - start
    if flags.command == "bulk":
        start = time.perf_counter()
        translations = translate(lines)
        report(seconds=time.perf_counter() - start)
        flags.output.write_text("".join(line + "\n" for line in translations), "utf-8")
        return
    times = []
    for line in lines[1:]:
        start = time.perf_counter()
        translate([line])
        times.append(time.perf_counter() - start)
    report(startup=startup, sentence=median(times))
