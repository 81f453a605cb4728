"""Prints what transformers finds with a T5 or MarianMT model: tokens, log-probabilities and a greedy translation.

It reads a Job as JSON on standard input. The tests of nmtx import run it.
"""

import json
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

import sentencepiece
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer


@dataclass
class Job:
    folder: str
    prefix: str
    sources: list[str]
    targets: list[str]
    # The greedy search stops after so many tokens.
    greedy_tokens: int


@dataclass
class Result:
    # The tokens of the prefix and the source, and those of the target. Both end with </s>.
    source: list[str]
    target: list[str]
    # The log-probability of each target token, among all of the model's rows.
    among_all: list[float]
    # The same among the tokens that nmtx's search may write: no <pad>, no row past the pieces, and no </s> at first.
    among_written: list[float]
    greedy: list[str]


def read_tokens(folder: Path) -> tuple[list[str], list[str]]:
    """Returns the source and the target tokens, by id."""
    if (folder / "spiece.model").exists():
        model = sentencepiece.SentencePieceProcessor(model_file=str(folder / "spiece.model"))
        pieces = [model.id_to_piece(i) for i in range(len(model))]
        return pieces, pieces
    paths = [path for path in (folder / "vocab.json", folder / "target_vocab.json") if path.exists()]
    ids = [json.loads(path.read_text("utf-8")) for path in paths]
    return sorted(ids[0], key=ids[0].get), sorted(ids[-1], key=ids[-1].get)


@torch.no_grad()
def run(job: Job) -> list[Result]:
    model = AutoModelForSeq2SeqLM.from_pretrained(job.folder, dtype=torch.float32).eval()
    tokenizer = AutoTokenizer.from_pretrained(job.folder)
    source_tokens, target_tokens = read_tokens(Path(job.folder))
    rows = model.get_output_embeddings().weight.shape[0]
    never_written = [model.config.pad_token_id, *range(len(target_tokens), rows)]
    results = []
    for source, target in zip(job.sources, job.targets, strict=True):
        ids = tokenizer(job.prefix + source, text_target=target, return_tensors="pt")
        labels = ids["labels"][0]
        positions = torch.arange(len(labels))
        inputs = model.prepare_decoder_input_ids_from_labels(ids["labels"])
        logits = model(ids["input_ids"], decoder_input_ids=inputs).logits[0].double()  # [tokens, rows]
        among_all = logits.log_softmax(1)[positions, labels]
        logits[:, never_written] = -torch.inf
        logits[0, model.config.eos_token_id] = -torch.inf
        among_written = logits.log_softmax(1)[positions, labels]
        greedy = model.generate(
            ids["input_ids"],
            num_beams=1,
            min_new_tokens=1,
            max_new_tokens=job.greedy_tokens,
            suppress_tokens=never_written,
            forced_eos_token_id=None,
        )
        results.append(
            Result(
                source=[source_tokens[i] for i in ids["input_ids"][0]],
                target=[target_tokens[i] for i in labels],
                among_all=among_all.tolist(),
                among_written=among_written.tolist(),
                greedy=[target_tokens[i] for i in greedy[0, 1:]],
            )
        )
    return results


if __name__ == "__main__":
    torch.set_num_threads(1)
    json.dump([asdict(result) for result in run(Job(**json.load(sys.stdin)))], sys.stdout)
