"""Prints the losses, the gradients and the weights after some updates that PyTorch finds for a batch.

It reads a Job as JSON on standard input. The tests of internal/learner run it. It computes in float64.
"""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

import torch
from seq2seq import END, START, Seq2Seq, cross_entropy, embedding_loss
from torch import Tensor


@dataclass
class Job:
    weights: dict[str, list[list[float]]]
    layers: int
    # The ids of the sentences. Those of a target may lie outside the vocabulary.
    sources: list[list[int]]
    targets: list[list[int]]
    # The path of a word2vec text file, and the spelling of each target id, all of which the file must have.
    vectors: str
    words: list[str]
    learning_rate: float
    weight_decay: float
    clip: float
    updates: int


@dataclass
class Loss:
    entropy: bool = False
    embedding: bool = False
    smoothing: float = 0.0


LOSSES = {
    "ent": Loss(entropy=True),
    "smoothed": Loss(entropy=True, smoothing=0.1),
    "emb": Loss(embedding=True),
    "ent+emb": Loss(entropy=True, embedding=True),
}


def read_vectors(path: str, words: list[str]) -> Tensor:
    """Returns [words, dim]."""
    _sizes, *lines = Path(path).read_text(encoding="utf-8").splitlines()
    table = {word: [float(number) for number in numbers] for word, *numbers in map(str.split, lines)}
    return torch.tensor([table[word] for word in words])


def backward(model: Seq2Seq, job: Job, vectors: Tensor, loss: Loss) -> float:
    """Returns the loss of the batch, and leaves the gradient of the loss per sentence in the weights."""
    total = torch.zeros(())
    for source, target in zip(job.sources, job.targets, strict=True):
        logits = model.logits(source, [START, *model.known(target)])
        references = [*target, END]
        if loss.entropy:
            total = total + cross_entropy(logits, model.known(references), loss.smoothing)
        if loss.embedding:
            total = total + embedding_loss(logits, references, vectors)
    for weight in model.weights.values():
        weight.grad = None
    (total / len(job.sources)).backward()
    return total.item()


def main() -> None:
    torch.set_default_dtype(torch.float64)
    torch.set_num_threads(1)
    job = Job(**json.load(sys.stdin))
    weights = {name: torch.tensor(rows, dtype=torch.float64, requires_grad=True) for name, rows in job.weights.items()}
    model = Seq2Seq(weights, job.layers)
    vectors = read_vectors(job.vectors, job.words)

    results: dict[str, object] = {}
    for name, loss in LOSSES.items():
        value = backward(model, job, vectors, loss)
        gradients = {key: weight.grad.flatten().tolist() for key, weight in weights.items()}
        results[name] = {"loss": value, "values": gradients}

    optimizer = torch.optim.Adam(weights.values(), lr=job.learning_rate, weight_decay=job.weight_decay)
    for _ in range(job.updates):
        backward(model, job, vectors, LOSSES["ent+emb"])
        torch.nn.utils.clip_grad_norm_(weights.values(), job.clip)
        optimizer.step()
    results["updated"] = {"values": {key: weight.flatten().tolist() for key, weight in weights.items()}}
    json.dump(results, sys.stdout)


if __name__ == "__main__":
    main()
