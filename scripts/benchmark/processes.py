"""Running and measuring a process."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

Environment = dict[str, str]

# Each side's libraries read some of these, and then use no instructions beyond AVX2.
AVX2: Environment = {
    "NMTX_KERNEL": "avx2",
    "INTGEMM_CPUID": "AVX2",
    "CT2_FORCE_CPU_ISA": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "FBGEMM_ENABLE_INSTRUCTIONS": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
}


@dataclass(frozen=True)
class Finished:
    output: str
    seconds: float
    cpu_seconds: float
    peak_mib: float


def run(*command: object, environment: Environment | None = None) -> Finished:
    """Runs a command, and exits with its messages if it fails."""
    words = list(map(str, command))
    with tempfile.TemporaryFile("w+") as messages:
        start = time.perf_counter()
        with subprocess.Popen(
            words, stdout=subprocess.PIPE, stderr=messages, text=True, env=os.environ | (environment or {})
        ) as process:
            assert process.stdout
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            messages.seek(0)
            sys.exit(f"{' '.join(words)} failed:\n{messages.read()}")
    peak_mib = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Finished(output, seconds, usage.ru_utime + usage.ru_stime, peak_mib)


def converse(command: list[object], lines: list[bytes], environment: Environment) -> list[float]:
    """Sends one line at a time through a pipe, and returns the seconds until each answer, the first from the start."""
    times = []
    start = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | environment
    ) as process:
        assert process.stdin and process.stdout
        for line in lines:
            process.stdin.write(line)
            process.stdin.flush()
            if not process.stdout.readline():
                sys.exit(f"{command} gave no answer")
            times.append(time.perf_counter() - start)
            start = time.perf_counter()
    return times


def warm(*paths: Path) -> None:
    """Brings files, and those in folders, into the system's cache, so that the disk is not timed."""
    for path in paths:
        if path.is_dir():
            warm(*path.iterdir())
            continue
        with path.open("rb") as file:
            while file.read(2**20):
                pass
