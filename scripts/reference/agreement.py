"""Checks nmtx's greedy translations with transformers, which reads each one as its decoder's input.

It reads a Job as JSON on standard input, and prints a Verdict for each line. If transformers finds every token the
likeliest after those before it, its own greedy search writes the same line. Nothing is ruled out for it, except
what the model's own settings do: MarianMT's <pad>. The log-probability also leaves out </s> as the first token,
as nmtx's does, and as transformers' does with min_new_tokens=1.
"""

import json
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from pretrained import read_tokens
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

BATCH = 8


@dataclass
class Job:
    folder: str
    prefix: str
    sources: list[str]
    translations: list[list[str]]  # as tokens


@dataclass
class Verdict:
    is_greedy: bool
    log_probability: float


@torch.no_grad()
def run(job: Job) -> list[Verdict]:
    model = AutoModelForSeq2SeqLM.from_pretrained(job.folder, dtype=torch.float32).eval()
    tokenizer = AutoTokenizer.from_pretrained(job.folder)
    id_of = {token: i for i, token in enumerate(read_tokens(Path(job.folder))[1])}
    pad = model.config.pad_token_id
    order = sorted(range(len(job.sources)), key=lambda line: len(job.translations[line]))
    verdicts: dict[int, Verdict] = {}
    for start in range(0, len(order), BATCH):
        lines = order[start : start + BATCH]
        sources = tokenizer([job.prefix + job.sources[line] for line in lines], padding=True, return_tensors="pt")
        targets = [torch.tensor([id_of[token] for token in job.translations[line]]) for line in lines]
        inputs = model.prepare_decoder_input_ids_from_labels(pad_sequence(targets, True, pad))
        logits = model(sources.input_ids, sources.attention_mask, decoder_input_ids=inputs, use_cache=False).logits
        if model.config.model_type == "marian":
            logits[..., pad] = -torch.inf
        for line, target, padded in zip(lines, targets, logits, strict=True):
            scores = padded[: len(target)]  # [tokens, rows]
            is_greedy = torch.equal(scores.argmax(1), target)
            scores[0, model.config.eos_token_id] = -torch.inf
            total = scores.log_softmax(1)[torch.arange(len(target)), target].double().sum()
            verdicts[line] = Verdict(is_greedy, total.item())
    return [verdicts[line] for line in range(len(order))]


if __name__ == "__main__":
    torch.set_num_threads(1)
    json.dump([asdict(verdict) for verdict in run(Job(**json.load(sys.stdin)))], sys.stdout)
