"""Writes models in the file layouts in which T5 and MarianMT models are published."""

import io
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import sentencepiece
import torch
from transformers import MarianConfig, MarianMTModel

Json = dict[str, Any]


def write_json(path: Path, value: Json) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")


def learn_pieces(path: Path, lines: Iterable[str], size: int, **options: Any) -> list[str]:
    """Writes a unigram SentencePiece model of up to size pieces, and returns those that text can be cut into."""
    file = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=file,
        vocab_size=size,
        hard_vocab_limit=False,
        character_coverage=1.0,
        num_threads=1,
        minloglevel=2,
        **options,
    )
    path.write_bytes(file.getvalue())
    model = sentencepiece.SentencePieceProcessor(model_proto=file.getvalue())
    return [model.id_to_piece(i) for i in range(len(model)) if not model.is_control(i) and not model.is_unknown(i)]


def marian_vocabulary(pieces: Iterable[str]) -> dict[str, int]:
    """Numbers the pieces as OPUS-MT does: </s> and <unk> come first, and <pad> last."""
    tokens = dict.fromkeys(["</s>", "<unk>", *pieces, "<pad>"])
    return {token: i for i, token in enumerate(tokens)}


def marian_config(rows: int, dim: int, feed_forward: int, heads: int, layers: int) -> Json:
    """Returns a config.json with the keys of the OPUS-MT models, some of which transformers no longer reads."""
    pad = rows - 1
    return {
        "model_type": "marian",
        "architectures": ["MarianMTModel"],
        "is_encoder_decoder": True,
        "vocab_size": rows,
        "decoder_vocab_size": rows,
        "d_model": dim,
        "encoder_ffn_dim": feed_forward,
        "decoder_ffn_dim": feed_forward,
        "encoder_attention_heads": heads,
        "decoder_attention_heads": heads,
        "encoder_layers": layers,
        "decoder_layers": layers,
        "max_position_embeddings": 512,
        "activation_function": "swish",
        "scale_embedding": True,
        "share_encoder_decoder_embeddings": True,
        "static_position_embeddings": True,
        "normalize_before": False,
        "normalize_embedding": False,
        "add_bias_logits": False,
        "add_final_layer_norm": False,
        "dropout": 0.1,
        "bos_token_id": 0,
        "eos_token_id": 0,
        "forced_eos_token_id": 0,
        "pad_token_id": pad,
        "decoder_start_token_id": pad,
    }


def new_marian(folder: Path, config: Json, tokenizer: Json) -> MarianMTModel:
    """Writes the three files of settings, and returns a model with transformers' initial weights."""
    generation = {key: value for key, value in config.items() if key.endswith("_token_id")}
    generation |= {"bad_words_ids": [[config["pad_token_id"]]], "num_beams": 4, "max_length": 512}
    write_json(folder / "config.json", config)
    write_json(folder / "generation_config.json", generation)
    write_json(folder / "tokenizer_config.json", tokenizer)
    return MarianMTModel(MarianConfig.from_pretrained(folder)).eval()


def save_stream(folder: Path, model: torch.nn.Module) -> None:
    """Writes the weights as PyTorch did before version 1.6, as a bare stream of pickles."""
    torch.save(model.state_dict(), folder / "pytorch_model.bin", _use_new_zipfile_serialization=False)
