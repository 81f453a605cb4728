"""A model of the Marian toolkit, such as Firefox's, in PyTorch, with readers and writers of its files.

It shares nothing with nmtx's code. Run as a program, it reads a Job as JSON on standard input, prints the loss of
each pair, and saves the gradient of their sum as an .npz with the model's names and settings.
"""

import gzip
import json
import math
import struct
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import sentencepiece
import torch
import yaml  # type: ignore[import-untyped]
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

SETTINGS = "special:model.yml"
FLOAT32, INT8, INTGEMM8 = 0x0404, 0x0101, 0x4101

Arrays = dict[str, NDArray[Any]]


def content(path: Path) -> bytes:
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def read_binary(data: bytes) -> Arrays:
    """Returns the tensors of a .bin as an .npz has them."""
    _, count = struct.unpack_from("<2Q", data)
    entries = list(struct.iter_unpack("<4Q", data[16 : 16 + 32 * count]))
    at = 16 + 32 * count
    names, shapes = [], []
    for length, _, _, _ in entries:
        names.append(data[at : at + length - 1].decode())
        at += length
    for _, _, dimensions, _ in entries:
        shapes.append(struct.unpack_from(f"<{dimensions}i", data, at))
        at += 4 * dimensions
    at += 8 + struct.unpack_from("<Q", data, at)[0]
    arrays: Arrays = {}
    for name, shape, (_, kind, _, size) in zip(names, shapes, entries, strict=True):
        numbers = np.frombuffer(data, np.float32 if kind == FLOAT32 else np.int8, math.prod(shape), at)
        if kind == INTGEMM8 and not name.endswith("QuantMultA"):
            numbers = numbers / np.frombuffer(data, np.float32, 1, at + numbers.size)
            if "Wemb" not in name:
                numbers = numbers.reshape(shape[::-1]).T
        arrays[name] = numbers.reshape(shape)
        at += size
    return {name: array for name, array in arrays.items() if not name.endswith("QuantMultA")}


def write_binary(arrays: Arrays) -> bytes:
    """Returns a .bin whose matrices are quantized, each with a made-up scale for its activations."""
    tensors = []
    for name, array in arrays.items():
        if name == SETTINGS:
            tensors.append((name, INT8, array.shape, array.tobytes()))
        elif array.shape[0] == 1:
            tensors.append((name, FLOAT32, array.shape, array.tobytes()))
        else:
            divisor = np.float32(127 / np.abs(array).max())
            rounded = np.rint((array if "Wemb" in name else array.T) * divisor).astype(np.int8)
            tensors.append((name, INTGEMM8, array.shape, rounded.tobytes() + divisor.tobytes() + bytes(12)))
            tensors.append((name + "_QuantMultA", FLOAT32, (1, 1), np.float32(1).tobytes()))
    parts = [struct.pack("<2Q", 1, len(tensors))]
    parts += [struct.pack("<4Q", len(name) + 1, kind, len(shape), len(data)) for name, kind, shape, data in tensors]
    parts += [name.encode() + b"\0" for name, _, _, _ in tensors]
    parts += [struct.pack(f"<{len(shape)}i", *shape) for _, _, shape, _ in tensors]
    parts += [struct.pack("<Q", 5), bytes(5)]
    return b"".join(parts + [data for _, _, _, data in tensors])


class Model:
    """Takes one sentence at a time, as ids that end with </s>. All tensors are [tokens, columns]."""

    def __init__(self, arrays: Arrays) -> None:
        self.stored_settings = arrays[SETTINGS]
        self.settings = yaml.safe_load(self.stored_settings.tobytes().rstrip(b"\0"))
        self.p = {name: torch.tensor(a, requires_grad=True) for name, a in arrays.items() if name != SETTINGS}

    def table(self, side: str) -> Tensor:
        return self.p["Wemb" if "Wemb" in self.p else side + "_Wemb"]

    def add_positions(self, embeddings: Tensor) -> Tensor:
        tokens, dim = embeddings.shape
        frequencies = 10000 ** -torch.linspace(0, 1, dim // 2, dtype=torch.float64)
        angles = torch.arange(tokens)[:, None] * frequencies
        return embeddings * math.sqrt(dim) + torch.cat([angles.sin(), angles.cos()], 1).float()

    def affine(self, x: Tensor, prefix: str, letter: str) -> Tensor:
        return x @ self.p[f"{prefix}_W{letter}"] + self.p[f"{prefix}_b{letter}"]

    def norm(self, x: Tensor, prefix: str) -> Tensor:
        gain, bias = self.p[prefix + "_ln_scale"][0], self.p[prefix + "_ln_bias"][0]
        return functional.layer_norm(x, gain.shape, gain, bias, 1e-6)

    def attention(self, x: Tensor, keys: Tensor, prefix: str, causal: bool = False) -> Tensor:
        heads = self.settings["transformer-heads"]
        q, k, v = (
            self.affine(rows, prefix, letter).unflatten(1, (heads, -1)).transpose(0, 1)
            for rows, letter in ((x, "q"), (keys, "k"), (keys, "v"))
        )
        context = functional.scaled_dot_product_attention(q, k, v, is_causal=causal).transpose(0, 1).flatten(1)
        return self.norm(x + self.affine(context, prefix, "o"), prefix + "_Wo")

    def ssru(self, x: Tensor, prefix: str) -> Tensor:
        cells = [torch.zeros(x.shape[1])]
        for candidate, forget in zip(x @ self.p[prefix + "_W"], self.affine(x, prefix, "f").sigmoid(), strict=True):
            cells.append(forget * cells[-1] + (1 - forget) * candidate)
        return self.norm(x + torch.stack(cells[1:]).relu(), prefix + "_ffn")

    def feed_forward(self, x: Tensor, prefix: str) -> Tensor:
        activate = functional.relu if self.settings["transformer-ffn-activation"] == "relu" else functional.silu
        return self.norm(x + self.affine(activate(self.affine(x, prefix, "1")), prefix, "2"), prefix + "_ffn")

    def loss(self, source: list[int], target: list[int]) -> Tensor:
        encoded = self.add_positions(self.table("encoder")[source])
        for layer in range(1, self.settings["enc-depth"] + 1):
            encoded = self.attention(encoded, encoded, f"encoder_l{layer}_self")
            encoded = self.feed_forward(encoded, f"encoder_l{layer}_ffn")
        x = self.add_positions(functional.pad(self.table("decoder")[target[:-1]], (0, 0, 1, 0)))
        for layer in range(1, self.settings["dec-depth"] + 1):
            if self.settings["transformer-decoder-autoreg"] == "rnn":
                x = self.ssru(x, f"decoder_l{layer}_rnn")
            else:
                x = self.attention(x, x, f"decoder_l{layer}_self", causal=True)
            x = self.attention(x, encoded, f"decoder_l{layer}_context")
            x = self.feed_forward(x, f"decoder_l{layer}_ffn")
        logits = x @ self.table("decoder").T + self.p["decoder_ff_logit_out_b"]
        return functional.cross_entropy(logits, torch.tensor(target), reduction="sum")

    def arrays(self, gradients: bool = False) -> Arrays:
        tensors = {name: p.grad if gradients and p.grad is not None else p.detach() for name, p in self.p.items()}
        return {SETTINGS: self.stored_settings} | {name: tensor.numpy() for name, tensor in tensors.items()}


@dataclass
class Side:
    """The files of one language: a SentencePiece model and, unless that gives the ids, a vocabulary in YAML."""

    pieces: str
    ids: str = ""

    def encode(self, lines: list[str]) -> list[list[int]]:
        model = sentencepiece.SentencePieceProcessor(model_proto=content(Path(self.pieces)))
        if not self.ids:
            return [[*model.encode(line), 0] for line in lines]
        ids = yaml.safe_load(content(Path(self.ids)))
        return [[*(ids[piece] for piece in model.encode(line, out_type=str)), 0] for line in lines]


@dataclass
class Job:
    weights: str
    source: dict[str, str]
    target: dict[str, str]
    sources: list[str]
    targets: list[str]
    gradients: str


def run(job: Job) -> list[float]:
    path = Path(job.weights)
    model = Model(dict(np.load(path)) if path.suffix == ".npz" else read_binary(content(path)))
    pairs = zip(Side(**job.source).encode(job.sources), Side(**job.target).encode(job.targets), strict=True)
    losses = torch.stack([model.loss(source, target) for source, target in pairs])
    torch.autograd.backward(losses.sum())
    np.savez(job.gradients, allow_pickle=False, **model.arrays(gradients=True))
    return [float(loss) for loss in losses.detach()]


if __name__ == "__main__":
    torch.set_num_threads(1)
    json.dump(run(Job(**json.load(sys.stdin))), sys.stdout)
