"""Times nmtx beside the PyTorch baseline on Multi30k, and prints the tables of docs/results/speed.md.

make bench runs it. The two sides alternate, and each figure is the median over the rounds.
"""

import argparse
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

DATA = Path(os.environ["NMTX_DATA"]) / "multi30k"
PEER = [sys.executable, str(Path(os.environ["NMTX_PEER"]) / "peer.py")]
FILES = {"src": "train.tok.en", "tgt": "train.tok.fr", "valid-src": "valid.tok.en", "valid-tgt": "valid.tok.fr"}
CORPUS = [f"--{flag}={DATA / name}" for flag, name in FILES.items()]
MODES = {"float32": [], "int8": ["--int8"], "int8 and shortlist": ["--int8", "--shortlist"]}
PARTS = {
    "Decoder products": {"Gemm", "FusedGemm", "MatMul", "MatMulIntegerToFloat"},
    "Softmax and top-k": {"Softmax", "ReduceMax", "TopK"},
    "Encoder": {"LSTM"},
}
STEPS = 25
Figures = dict[str, float]


def run(command: list[object], **env: str) -> tuple[str, float, float]:
    """Returns a process's output, its seconds and its peak memory in MiB."""
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=os.environ | env) as p:
        output = p.stdout.read()
        _, status, usage = os.wait4(p.pid, 0)
    if status:
        sys.exit(f"{command} failed:\n{output}")
    return output, time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def peer(*args: object) -> Figures:
    return json.loads(run([*PEER, *args])[0].splitlines()[-1])


def go_benchmark(package: str, name: str, count: str) -> Figures:
    output = run(["go", "test", package, "-run=^$", f"-bench={name}$", f"-benchtime={count}"])[0]
    return {unit: float(value) for value, unit in re.findall(r"(-?[\d.]+) (\S+-GFLOP/s|%added)", output)}


def cpu_name() -> str:
    if not Path("/proc/cpuinfo").exists():
        return platform.processor()
    info = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.M))
    return f"{info.get('model name', platform.machine())} (family {info.get('cpu family')}, model {info.get('model')})"


def flop_per_token(dim: int = 512, words: int = 10004) -> float:
    """Counts the three products of each weight, for two layers."""
    source, target = ((DATA / FILES[side]).read_text(encoding="utf-8") for side in ("src", "tgt"))
    source_share = len(source.split()) / (len(target.split()) + target.count("\n"))
    return 6 * (22 * dim * dim + dim * words + source_share * 12 * dim * dim)


def table(header: str, rows: list[str]) -> None:
    print(f"| {header} |\n{'|---' * (header.count('|') + 1)}|", *(f"| {row} |" for row in rows), "", sep="\n", flush=True)


def spread(ours: list[float], theirs: list[float]) -> str:
    ratios = [a / b for a, b in zip(ours, theirs)]
    return f"{median(ours):,.0f} | {median(theirs):,.0f} | **{median(ratios):.2f}** ({min(ratios):.2f}-{max(ratios):.2f})"


class Bench:
    def __init__(self, a: argparse.Namespace, work: Path):
        self.nmtx, self.trained, self.rounds, self.work = a.nmtx, a.run, range(a.rounds), work

    def train(self, *flags: str, **env: str) -> tuple[float, float, str]:
        folder = self.work / "run"
        shutil.rmtree(folder, ignore_errors=True)
        output, _, memory = run([self.nmtx, "train", *CORPUS, "--preset=paper", "--tokenizer=space", f"--steps={STEPS}", f"--run={folder}", *flags], **env)
        return json.loads((folder / "log.jsonl").read_text())["tokens_per_s"], memory, output

    def training(self) -> None:
        said = self.train("--dim=2", "--precision=bf16")[2]
        path, threads = re.search(r"(\S+) kernels, \w+, threads (\d+)", said).groups()
        print(f"{cpu_name()}, {threads} threads, {path} kernels\n")
        rows, flop = [], flop_per_token()
        for precision, flags in (("fp32", []), ("bf16", ["--bf16"])):
            if precision == "bf16" and "using float32" in said:
                rows.append(f"bf16 | not measured: this CPU has no bfloat16 products | | | |")
                continue
            ours, theirs, peaks = [], [], []
            for _ in self.rounds:
                ours.append(self.train(f"--precision={precision}"))
                peaks.append(go_benchmark("./internal/kernel", "Peak", "1x")[f"{precision}-GFLOP/s"])
                theirs.append(peer("train", *CORPUS, f"--steps={STEPS}", "--epochs=1", f"--model={self.work / 'peer.pt'}", *flags))
            speeds, memory, their_memory = [o[0] for o in ours], median(o[1] for o in ours), median(t["peak_mib"] for t in theirs)
            share = f"{median(speeds) * flop / 1e9 / median(peaks):.0%} of {median(peaks):.0f} GFLOP/s" if median(peaks) else "unknown"
            rows.append(
                f"{precision} | {spread(speeds, [t['tokens_per_s'] for t in theirs])} | {share}"
                f" | {memory:,.0f} / {their_memory:,.0f} MiB, {memory / their_memory:.0%}"
            )
        table("Training, dim 512 | nmtx, tokens/s | PyTorch | Ratio (range) | Share of the matrix peak | Peak memory", rows)

        others = {"one thread": (["--threads=1"], {})} | ({"AVX2 kernels": ([], {"NMTX_KERNEL": "avx2"})} if path == "avx512" else {})
        rows = []
        for name, (flags, env) in others.items():
            pairs = [(self.train()[0], self.train(*flags, **env)[0]) for _ in self.rounds]
            rows.append(f"{name} | {spread(*zip(*pairs))}")
        table("Against | Default, tokens/s | That | Ratio (range)", rows)
        print(f"The embedding loss adds {go_benchmark('./train', 'EmbeddingLoss', '25x')['%added']:.1f}% to an update.\n", flush=True)

    def convert(self) -> Path:
        """Gives the baseline the same weights. It runs after the training rows, whose memory PyTorch's own would blur."""
        import peer_model
        import torch
        from safetensors import safe_open

        with safe_open(self.trained / "best.safetensors", "pt") as f:
            header, weights = json.loads(f.metadata()["run"]), {name: f.get_tensor(name) for name in f.keys()}
        shape = {key: header["settings"][key] for key in ("dim", "layers")}
        words = {side: peer_model.peer.SPECIALS + header[f"{side}_words"] for side in ("src", "tgt")}
        torch.save({"weights": peer_model.convert(weights, shape["layers"]).state_dict(), **shape, **words}, self.work / "same.pt")
        return self.work / "same.pt"

    def bleu(self, output: Path) -> float:
        head = self.work / "head"
        head.write_bytes(b"".join(output.read_bytes().splitlines(True)[:1000]))
        scored = subprocess.check_output([self.nmtx, "score", f"--ref={DATA / 'test2016.tok.fr'}", f"--hyp={head}", "--tok=none", "--json"])
        return json.loads(scored)["bleu"]

    def latency(self, model: Path, lines: list[bytes]) -> str:
        """Sends one line at a time through a pipe. The first answer includes the start-up."""
        times, start = [], time.perf_counter()
        with subprocess.Popen([self.nmtx, "infer", "--quiet", f"--model={model}"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as p:
            for line in lines:
                p.stdin.write(line)
                p.stdout.readline()
                times.append(1000 * (time.perf_counter() - start))
                start = time.perf_counter()
        return f"{median(times[1:]):.0f} ms | {times[0]:.0f} ms"

    def profile(self, model: Path, lines: list[bytes]) -> str:
        """Gives the microseconds that one core spends on each token written, by ONNX Runtime's profiler."""
        import numpy as np
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.enable_profiling, options.profile_file_prefix = 1, True, str(self.work / "profile")
        session = onnxruntime.InferenceSession(model, options)
        index = {word: i for i, word in enumerate(session.get_modelmeta().custom_metadata_map["nmtx.src_vocab"].split("\n"))}
        margin = [round(100 * float(m)) for key, m in session.get_modelmeta().custom_metadata_map.items() if key == "nmtx.margin"]
        sentences, tokens = sorted(([index.get(word, 1) for word in line.decode().split()] for line in lines), key=len), 0
        for at in range(0, len(sentences), 256):
            batch = sentences[at : at + 64]
            source = np.array([s + [0] * (-(-len(batch[-1]) // 8) * 8 - len(s)) for s in batch])
            values = {"source": source, "beam": np.array([5, *margin]), "ban_unk": np.array([0]), "prefix": 0 * source[:, :1]}
            tokens += (session.run(["target"], {i.name: values[i.name] for i in session.get_inputs()})[0][:, 0] > 0).sum() - len(batch)
        spent = dict.fromkeys([*PARTS, "rest"], 0)
        for event in json.loads(Path(session.end_profiling()).read_text()):
            if (op := event["args"].get("op_name", "Loop")) != "Loop":
                spent[next((part for part, ops in PARTS.items() if op in ops), "rest")] += event["dur"]
        return " | ".join(f"{total / tokens:.0f}" for total in [*spent.values(), sum(spent.values())])

    def translation(self) -> None:
        log = self.trained / "log.jsonl"
        if not log.exists() or '"epoch":10,' not in log.read_text():
            run([self.nmtx, "train", *CORPUS, "--preset=paper", "--tokenizer=space", "--dim=256", "--epochs=10", f"--run={self.trained}"])
        source, ours, theirs, same = self.work / "source", self.work / "ours", self.work / "theirs", self.convert()
        lines = [line for name in ("test2016", "valid", "train") for line in (DATA / f"{name}.tok.en").read_bytes().splitlines(True)][:3000]
        source.write_bytes(b"".join(lines))
        models = {mode: self.work / f"{i}.onnx" for i, mode in enumerate(MODES)}
        for mode, flags in MODES.items():
            run([self.nmtx, "export", models[mode], f"--run={self.trained}", *flags])
        rows = []
        for beam in (5, 1):
            speeds, their_speeds, quality = {mode: [] for mode in MODES}, {mode: [] for mode in MODES}, {}
            for _ in self.rounds:
                for mode, flags in MODES.items():
                    files = [f"--input={source}", f"--beam={beam}"]
                    seconds = run([self.nmtx, "infer", f"--model={models[mode]}", f"--output={ours}", *files])[1]
                    if "--shortlist" not in flags:  # that row shares the int8 run, which lies between the two
                        baseline = peer("translate", f"--model={same}", f"--output={theirs}", *files, *flags)["tokens_per_s"]
                    speeds[mode].append(len(ours.read_bytes().split()) / seconds)
                    their_speeds[mode].append(baseline)
                    equal = sum(a == b for a, b in zip(ours.read_bytes().splitlines(), theirs.read_bytes().splitlines()))
                    quality[mode] = f"{self.bleu(ours):.2f} | {self.bleu(theirs):.2f} | {equal:,}"
            rows += [f"{beam} | {mode} | {spread(speeds[mode], their_speeds[mode])} | {quality[mode]}" for mode in MODES]
        table("Beam | File | nmtx, tokens/s | PyTorch | Ratio (range) | BLEU | PyTorch's BLEU | Equal lines of 3,000", rows)
        rows = [f"{mode} | {model.stat().st_size / 1e6:.1f} MB | {self.latency(model, lines[:101])}" for mode, model in models.items()]
        table("File | Size | One sentence, beam 5 | Start-up and first sentence", rows)
        rows = [f"{mode} | {self.profile(model, lines)}" for mode, model in models.items()]
        table(f"µs for each token, beam 5 | {' | '.join(PARTS)} | The rest | All", rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nmtx", required=True)
    parser.add_argument("--run", type=Path, required=True, help="the dim-256 run, which is trained if it is not there")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=["training", "translation"])
    a = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(a, Path(work))
        if a.only != "translation":
            bench.training()
        if a.only != "training":
            bench.translation()


if __name__ == "__main__":
    main()
