"""Makes three tiny models in the files of the Marian toolkit, each of which knows two sentences by heart.

Its argument is the folder to put them in: cli/testdata/import.
"""

import gzip
import io
import struct
import sys
from pathlib import Path

import numpy as np
import sentencepiece
import torch
import yaml  # type: ignore[import-untyped]
from marian import SETTINGS, Arrays, Model, Side, write_binary

SOURCES = ["The cat sees 12 birds.", "A dog runs."]
TARGETS = ["Le chat voit 12 oiseaux.", "Un chien court."]
DIM, FEED_FORWARD, LAYERS = 16, 24, 2


def write(path: Path, data: bytes) -> str:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)
    return str(path)


def learn_pieces(lines: list[str], byte_fallback: bool = False) -> bytes:
    file = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines * 20),
        model_writer=file,
        vocab_size=400,
        hard_vocab_limit=False,
        eos_id=0,
        unk_id=1,
        bos_id=-1,
        byte_fallback=byte_fallback,
        split_digits=byte_fallback,
        normalization_rule_name="identity",
        minloglevel=2,
    )
    return file.getvalue()


def pieces_of(model: bytes) -> list[str]:
    processor = sentencepiece.SentencePieceProcessor(model_proto=model)
    return [processor.id_to_piece(i) for i in range(len(processor))]


def shapes(sizes: list[int], ssru: bool) -> dict[str, tuple[int, int]]:
    """Returns the shape of each tensor. sizes has that of one vocabulary, or those of two."""
    tables = ["Wemb"] if len(sizes) == 1 else ["encoder_Wemb", "decoder_Wemb"]
    result = {name: (size, DIM) for name, size in zip(tables, sizes, strict=True)}
    result["decoder_ff_logit_out_b"] = (1, sizes[-1])
    square = (DIM, DIM)
    attention = {f"W{letter}": square for letter in "qkvo"} | {f"b{letter}": (1, DIM) for letter in "qkvo"}
    sublayers = {
        "self": (attention, "Wo"),
        "context": (attention, "Wo"),
        "rnn": ({"W": square, "Wf": square, "bf": (1, DIM)}, "ffn"),
        "ffn": ({"W1": (DIM, FEED_FORWARD), "b1": (1, FEED_FORWARD), "W2": (FEED_FORWARD, DIM), "b2": (1, DIM)}, "ffn"),
    }
    for stack, names in {"encoder": ["self", "ffn"], "decoder": ["rnn" if ssru else "self", "context", "ffn"]}.items():
        for layer in range(1, LAYERS + 1):
            for name in names:
                tensors, norm = sublayers[name]
                tensors = tensors | {f"{norm}_ln_scale": (1, DIM), f"{norm}_ln_bias": (1, DIM)}
                result |= {f"{stack}_l{layer}_{name}_{tensor}": shape for tensor, shape in tensors.items()}
    return result


def train(sizes: list[int], ssru: bool, source: Side, target: Side) -> Arrays:
    settings = {
        "type": "transformer",
        "dim-vocabs": [sizes[0], sizes[-1]],
        "dim-emb": DIM,
        "enc-depth": LAYERS,
        "dec-depth": LAYERS,
        "dec-cell": "ssru" if ssru else "gru",
        "tied-embeddings": len(sizes) == 2,
        "tied-embeddings-all": len(sizes) == 1,
        "transformer-heads": 2,
        "transformer-dim-ffn": FEED_FORWARD,
        "transformer-ffn-activation": "relu" if ssru else "swish",
        "transformer-decoder-autoreg": "rnn" if ssru else "self-attention",
        "transformer-postprocess": "dan",
    }
    random = np.random.default_rng(1)
    arrays = {
        name: (random.normal(0, 0.15, shape) + name.endswith("scale")).astype(np.float32)
        for name, shape in shapes(sizes, ssru).items()
    }
    model = Model(arrays | {SETTINGS: np.frombuffer(yaml.safe_dump(settings).encode() + b"\0", np.int8)})
    optimizer = torch.optim.Adam(model.p.values(), 0.005)
    pairs = list(zip(source.encode(SOURCES), target.encode(TARGETS), strict=True))
    for _ in range(200):
        optimizer.zero_grad()
        torch.autograd.backward([model.loss(*pair) for pair in pairs])
        optimizer.step()
    return model.arrays()


def shortlist(size: int, source: Side, target: Side) -> bytes:
    """Gives each source token the tokens of its sentences' translations."""
    lists: list[set[int]] = [set() for _ in range(size)]
    for source_ids, target_ids in zip(source.encode(SOURCES), target.encode(TARGETS), strict=True):
        for token in source_ids[:-1]:
            lists[token].update(target_ids)
    offsets = np.cumsum([0, *map(len, lists)]).astype("<u8")
    ids = np.array([token for tokens in lists for token in sorted(tokens)], "<u4")
    body = struct.pack("<4Q", 3, 50, len(offsets), len(ids)) + offsets.tobytes() + ids.tobytes()
    checksum = 0
    for (word,) in struct.iter_unpack("<Q", body[: len(body) // 8 * 8]):
        checksum ^= (word + 0x9E3779B9 + (checksum << 6) + (checksum >> 2)) % 2**64
    return struct.pack("<2Q", 0xF11A48D5013417F5, checksum) + body


def main(root: Path) -> None:
    folder = root / "firefox"
    model = learn_pieces(SOURCES + TARGETS)
    both, size = Side(write(folder / "vocab.enfr.spm.gz", model)), len(pieces_of(model))
    write(folder / "model.enfr.intgemm.alphas.bin.gz", write_binary(train([size], True, both, both)))
    write(folder / "lex.50.50.enfr.s2t.bin.gz", shortlist(size, both, both))

    folder = root / "firefox-two-vocabularies"
    models = [learn_pieces(lines, byte_fallback=True) for lines in (SOURCES, TARGETS)]
    sizes = [len(pieces_of(model)) for model in models]
    source = Side(write(folder / "srcvocab.enfr.spm", models[0]))
    target = Side(write(folder / "trgvocab.enfr.spm", models[1]))
    write(folder / "model.enfr.intgemm.alphas.bin", write_binary(train(sizes, True, source, target)))
    write(folder / "lex.50.50.enfr.s2t.bin", shortlist(sizes[0], source, target))

    folder = root / "marian-npz"
    models = [learn_pieces(lines) for lines in (SOURCES, TARGETS)]
    tokens = list(dict.fromkeys([*pieces_of(models[0]), *pieces_of(models[1]), "null", "~", ": #"]))
    vocabulary = yaml.safe_dump({token: i for i, token in enumerate(tokens)}, allow_unicode=True, sort_keys=False)
    ids = write(folder / "opus.vocab.yml", vocabulary.encode())
    source = Side(write(folder / "source.spm", models[0]), ids)
    target = Side(write(folder / "target.spm", models[1]), ids)
    np.savez_compressed(folder / "opus.npz", allow_pickle=False, **train([len(tokens)], False, source, target))


if __name__ == "__main__":
    torch.set_num_threads(1)
    main(Path(sys.argv[1]))
