"""Makes an English-French MarianMT model with the shape and the files of opus-mt-en-fr, and trains it briefly.

    python opus_shape.py DATA FOLDER [CPU_SECONDS]

DATA has europarl/train.{en,fr}.gz for the pieces, and multi30k/train.{en,fr} for the training. The model writes
French captions and ends its lines. It serves to compare two programs on the same weights, and not to translate.
"""

import gzip
import itertools
import random
import sys
import time
from pathlib import Path

import torch
from layouts import learn_pieces, marian_config, marian_vocabulary, new_marian, save_stream, write_json
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import MarianMTModel, MarianTokenizer

ROWS = 59514
PAD = ROWS - 1
PIECES = 32000
LINES_FOR_PIECES = 50000
LONGEST = 16  # tokens in a training sentence
BATCH = 16
LEARNING_RATE = 7e-4
WARMUP = 20
IGNORED = -100  # the label of padding

Pair = tuple[list[int], list[int]]


def write_vocabulary(data: Path, folder: Path) -> None:
    pieces: list[str] = []
    for language, name in (("en", "source.spm"), ("fr", "target.spm")):
        with gzip.open(data / "europarl" / f"train.{language}.gz", "rt", encoding="utf-8") as file:
            lines = [line.strip() for line in itertools.islice(file, LINES_FOR_PIECES)]
        pieces += learn_pieces(folder / name, lines, PIECES)
    pieces = list(dict.fromkeys(pieces))[: ROWS - 3]
    pieces += [f"▁unused{i}" for i in range(ROWS - 3 - len(pieces))]
    write_json(folder / "vocab.json", marian_vocabulary(pieces))


def read_pairs(data: Path, tokenizer: MarianTokenizer) -> list[Pair]:
    english, french = ((data / "multi30k" / f"train.{side}").read_text("utf-8").splitlines() for side in ("en", "fr"))
    ids = tokenizer(english, text_target=french)
    pairs = zip(ids["input_ids"], ids["labels"], strict=True)
    return [pair for pair in pairs if max(map(len, pair)) <= LONGEST]


def padded(sentences: list[list[int]], padding: int) -> Tensor:
    return pad_sequence([torch.tensor(ids) for ids in sentences], batch_first=True, padding_value=padding)


def train(model: MarianMTModel, pairs: list[Pair], seconds: float) -> None:
    """Trains one encoder layer and two decoder layers, on the target tokens that the pairs have.

    So little time would teach twelve layers nothing. The others keep random weights, with outputs small enough
    to be left out here.
    """
    encoder, decoder = model.model.encoder, model.model.decoder
    all_layers = encoder.layers, decoder.layers
    for name, weight in model.named_parameters():
        if name.endswith(("out_proj.weight", "fc2.weight")):
            weight.data *= 0.3
    encoder.layers, decoder.layers = encoder.layers[-1:], decoder.layers[-2:]
    # With gains of 1, the tied output layer would start by repeating the decoder's input, and unlearning that is slow.
    decoder.layers[-1].final_layer_norm.weight.data[::2] = -1

    counts = torch.bincount(torch.tensor([i for _, target in pairs for i in target]), minlength=ROWS)
    seen = counts.nonzero().squeeze(1)
    place_in_seen = torch.full((ROWS,), IGNORED)
    place_in_seen[seen] = torch.arange(len(seen))
    bias = torch.log((counts + 1e-4) / counts.sum())
    model.final_logits_bias[0] = bias - bias.max()
    embedding = model.get_input_embeddings().weight.requires_grad_(False)
    embedding *= 2
    output, output_bias = embedding[seen], model.final_logits_bias[0, seen]

    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.Adam(weights, betas=(0.9, 0.98), fused=True)
    start = time.process_time()
    for step in itertools.count(1):
        share_left = 1 - (time.process_time() - start) / seconds
        if share_left <= 0:
            break
        batch = random.sample(pairs, BATCH)
        sources = padded([source for source, _ in batch], PAD)
        inputs = padded([[PAD, *target[:-1]] for _, target in batch], PAD)
        labels = place_in_seen[padded([target for _, target in batch], PAD)]
        hidden = model.model(sources, sources != PAD, decoder_input_ids=inputs, use_cache=False).last_hidden_state
        logits = torch.nn.functional.linear(hidden, output, output_bias)  # [sentences, tokens, seen]
        loss = torch.nn.functional.cross_entropy(logits.flatten(0, 1), labels.flatten(), ignore_index=IGNORED)
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * min(step / WARMUP, share_left)
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1)
        optimizer.step()
        if step % 20 == 0:
            print(f"step {step}: loss {loss.item():.2f}", file=sys.stderr)
    encoder.layers, decoder.layers = all_layers


def main() -> None:
    data, folder = Path(sys.argv[1]), Path(sys.argv[2])
    seconds = float(sys.argv[3]) if len(sys.argv) > 3 else 60
    torch.set_num_threads(1)
    torch.manual_seed(1)
    random.seed(1)
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "vocab.json").exists():
        write_vocabulary(data, folder)
    config = marian_config(ROWS, dim=512, feed_forward=2048, heads=8, layers=6)
    model = new_marian(folder, config, {"source_lang": "en", "target_lang": "fr"})
    train(model, read_pairs(data, MarianTokenizer.from_pretrained(folder)), seconds)
    save_stream(folder, model)


if __name__ == "__main__":
    main()
