"""Makes a tiny model of each kind that nmtx imports, and prints what pretrained.py finds with each.

It reads a Job as JSON on standard input. The tests of nmtx import run it, and it made cli/testdata/import.
"""

import json
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import pretrained
import torch
from layouts import Json, learn_pieces, marian_config, marian_vocabulary, new_marian, save_stream, write_json
from safetensors.torch import save_file
from transformers import AutoTokenizer, PreTrainedModel, T5Config, T5ForConditionalGeneration

PIECES = 120
T5_PREFIX = "translate English to French: "
T5_TASKS = {
    "summarization": {"prefix": "summarize: "},
    "translation_en_to_de": {"prefix": "translate English to German: "},
    "translation_en_to_fr": {"prefix": T5_PREFIX},
}


@dataclass
class Job:
    # Each model gets a folder in this one, named after its kind.
    folder: str
    kinds: list[str]
    # The pieces are learned from all of these lines, and the first few pairs are scored.
    sources: list[str]
    targets: list[str]
    scored: int
    greedy_tokens: int
    dim: int
    # With no updates, the weights stay random. With enough, the model knows the scored pairs by heart.
    updates: int = 0
    # More options for SentencePiece's trainer.
    piece_options: Json = field(default_factory=dict)


def give_weights(model: PreTrainedModel, job: Job, folder: Path, prefix: str) -> None:
    """Draws every weight, so that no bias is 0 and no gain is 1, and then does the job's updates."""
    for name, weight in model.state_dict().items():
        if "embed_positions" in name:
            continue
        is_gain = name.endswith("norm.weight")
        weight.normal_(1 if is_gain else 0, 0.3)
    if job.updates == 0:
        return
    tokenizer = AutoTokenizer.from_pretrained(folder)
    sources = [prefix + source for source in job.sources[: job.scored]]
    batch = tokenizer(sources, text_target=job.targets[: job.scored], padding=True, return_tensors="pt")
    batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
    optimizer = torch.optim.Adam(model.parameters(), lr=0.02)
    for _ in range(job.updates):
        optimizer.zero_grad()
        model(**batch).loss.backward()
        optimizer.step()


def new_t5(job: Job, folder: Path, **settings: Any) -> T5ForConditionalGeneration:
    prefixes = [task["prefix"] for task in T5_TASKS.values()]
    lines = job.sources + job.targets + prefixes
    controls = {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1}
    pieces = learn_pieces(folder / "spiece.model", lines, PIECES, **controls, **job.piece_options)
    config = {
        "model_type": "t5",
        "architectures": ["T5ForConditionalGeneration"],
        "vocab_size": 3 + len(pieces) + 5,  # the control tokens, and some rows that have no piece
        "d_model": job.dim,
        "d_ff": job.dim + 8,
        "d_kv": job.dim // 2,
        "num_heads": 2,
        "num_layers": 2,
        "n_positions": 512,
        "pad_token_id": 0,
        "eos_token_id": 1,
        "decoder_start_token_id": 0,
        "task_specific_params": T5_TASKS,
    }
    write_json(folder / "config.json", config | settings)
    write_json(folder / "tokenizer_config.json", {"extra_ids": 0})
    (folder / "README.md").write_text("---\nlicense: cc0-1.0\n---\nA tiny model for tests.\n", encoding="utf-8")
    return T5ForConditionalGeneration(T5Config.from_pretrained(folder)).eval()


def make_t5(job: Job, folder: Path) -> str:
    """One safetensors file, with the embedding once."""
    model = new_t5(job, folder)
    give_weights(model, job, folder, T5_PREFIX)
    tensors = {name: weight.data for name, weight in model.named_parameters()}
    save_file(tensors, folder / "model.safetensors", {"format": "pt"})
    return T5_PREFIX


def new_t5_1_1(job: Job, folder: Path) -> T5ForConditionalGeneration:
    """Gated and untied, with heads that do not add up to the width, and buckets that short sentences fill."""
    model = new_t5(
        job,
        folder,
        feed_forward_proj="gated-gelu",
        tie_word_embeddings=False,
        num_heads=3,
        d_kv=4,
        num_layers=3,
        num_decoder_layers=2,
        relative_attention_num_buckets=8,
        relative_attention_max_distance=12,
    )
    model.lm_head.weight = torch.nn.Parameter(model.lm_head.weight.clone())
    give_weights(model, job, folder, T5_PREFIX)
    return model


def make_t5_1_1(job: Job, folder: Path) -> str:
    """PyTorch's zip, with the embedding under each of its names."""
    torch.save(new_t5_1_1(job, folder).state_dict(), folder / "pytorch_model.bin")
    return T5_PREFIX


def make_t5_shards(job: Job, folder: Path) -> str:
    """Shards of safetensors, and a config.json as the installed transformers writes it."""
    new_t5_1_1(job, folder).save_pretrained(folder, max_shard_size="20KB")
    return T5_PREFIX


def learn_marian_pieces(job: Job, folder: Path) -> tuple[list[str], list[str]]:
    source = learn_pieces(folder / "source.spm", job.sources, PIECES, **job.piece_options)
    target = learn_pieces(folder / "target.spm", job.targets, PIECES, **job.piece_options)
    return source, target


def make_marian(job: Job, folder: Path) -> str:
    """One pair of languages, in PyTorch's stream of pickles."""
    source, target = learn_marian_pieces(job, folder)
    vocabulary = marian_vocabulary(sorted(source + target))
    write_json(folder / "vocab.json", vocabulary)
    config = marian_config(len(vocabulary), job.dim, job.dim + 8, heads=2, layers=2)
    model = new_marian(folder, config, {"source_lang": "en", "target_lang": "fr"})
    give_weights(model, job, folder, "")
    save_stream(folder, model)
    return ""


def make_marian_multilingual(job: Job, folder: Path) -> str:
    """Several target languages, each with a token. It has ReLU, as the larger OPUS-MT models do."""
    prefix = ">>fra<< "
    source, target = learn_marian_pieces(job, folder)
    vocabulary = marian_vocabulary([*source, ">>spa<<", ">>fra<<", ">>ita<<", *target])
    write_json(folder / "vocab.json", vocabulary)
    config = marian_config(len(vocabulary), job.dim, job.dim + 8, heads=2, layers=1)
    config |= {"activation_function": "relu", "max_position_embeddings": 128}
    model = new_marian(folder, config, {"source_lang": "eng", "target_lang": "roa"})
    give_weights(model, job, folder, prefix)
    save_stream(folder, model)
    return prefix


def make_marian_two_vocabularies(job: Job, folder: Path) -> str:
    """An embedding for each language, in float16."""
    source, target = map(marian_vocabulary, learn_marian_pieces(job, folder))
    write_json(folder / "vocab.json", source)
    write_json(folder / "target_vocab.json", target)
    config = marian_config(len(target), job.dim, job.dim + 8, heads=4, layers=2)
    config |= {"vocab_size": max(len(source), len(target)) + 1, "share_encoder_decoder_embeddings": False}
    model = new_marian(folder, config, {"source_lang": "en", "target_lang": "fr", "separate_vocabs": True})
    give_weights(model, job, folder, "")
    tensors = {name: weight.half() for name, weight in model.state_dict().items() if "embed_positions" not in name}
    save_file(tensors, folder / "model.safetensors", {"format": "pt"})
    return ""


# Each function writes a model's files, and returns the prefix that asks it for French.
KINDS: dict[str, Callable[[Job, Path], str]] = {
    "t5": make_t5,
    "t5-1.1": make_t5_1_1,
    "t5-shards": make_t5_shards,
    "marian": make_marian,
    "marian-multilingual": make_marian_multilingual,
    "marian-two-vocabularies": make_marian_two_vocabularies,
}


def main() -> None:
    job = Job(**json.load(sys.stdin))
    torch.set_num_threads(1)
    results = {}
    for kind in job.kinds:
        torch.manual_seed(1)
        folder = Path(job.folder) / kind
        folder.mkdir(parents=True)
        prefix = KINDS[kind](job, folder)
        sources, targets = job.sources[: job.scored], job.targets[: job.scored]
        found = pretrained.run(pretrained.Job(str(folder), prefix, sources, targets, job.greedy_tokens))
        results[kind] = [asdict(result) for result in found]
    json.dump(results, sys.stdout)


if __name__ == "__main__":
    main()
