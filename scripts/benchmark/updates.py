"""The training loop of the peers in PyTorch."""

import random
import time
from collections.abc import Callable

import peer
import torch
from torch import Tensor, nn

Pair = tuple[list[int], list[int]]


def pad(sequences: list[list[int]], filler: int = 0) -> Tensor:
    longest = max(map(len, sequences))
    return torch.tensor([ids + [filler] * (longest - len(ids)) for ids in sequences])


def time_updates(
    model: nn.Module, loss: Callable[[list[Pair]], Tensor], pairs: list[Pair], size: int, steps: int
) -> None:
    """Reports the target tokens per second of fused Adam, on shuffled batches of pairs that are alike in length."""
    by_length = sorted(pairs, key=lambda pair: (len(pair[1]), len(pair[0])))
    batches = [by_length[first : first + size] for first in range(0, len(by_length), size)]
    random.Random(1).shuffle(batches)
    adam = torch.optim.Adam(model.train().parameters(), lr=1e-4, fused=True)
    start = time.perf_counter()
    for batch in batches[:steps]:
        adam.zero_grad()
        loss(batch).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
        adam.step()
    tokens = sum(len(target) for batch in batches[:steps] for _, target in batch)
    peer.report(tokens_per_s=tokens / (time.perf_counter() - start))
