"""Puts nmtx's weights into the PyTorch baseline, so that the two can be compared on one model."""

import os
import sys

import torch

sys.path.insert(0, os.environ["NMTX_PEER"])
import peer  # noqa: E402


def parts(layers: int) -> dict[str, list[str]]:
    """Each of nmtx's matrices is some of PyTorch's, side by side. An LSTM's second bias is none of them."""
    names = {
        "encoder.embedding": ["src_embed.weight"],
        "decoder.embedding": ["tgt_embed.weight"],
        **{f"{layer}.{kind}": [f"{layer}.{kind}"] for layer in ("combine", "output") for kind in ("weight", "bias")},
    }
    for i in range(layers):
        for ours, theirs in (
            (f"encoder.{i}.forward", f"encoder.{{}}_l{i}"),
            (f"encoder.{i}.backward", f"encoder.{{}}_l{i}_reverse"),
            (f"decoder.{i}", f"cells.{i}.{{}}"),
        ):
            names[f"{ours}.weight"] = [theirs.format("weight_ih"), theirs.format("weight_hh")]
            names[f"{ours}.bias"] = [theirs.format("bias_ih")]
    return names


def convert(weights: dict[str, torch.Tensor], layers: int) -> peer.Model:
    """Returns the baseline's model with these weights, and no dropout."""
    n_src, dim = weights["encoder.embedding"].shape
    model = peer.Model(n_src, len(weights["output.weight"]), dim, layers, dropout=0.0)
    params = dict(model.named_parameters())
    for p in params.values():
        p.data.zero_()
    for ours, names in parts(layers).items():
        for theirs, piece in zip(names, weights[ours].split([params[n].shape[-1] for n in names], 1)):
            params[theirs].data.copy_(piece.reshape(params[theirs].shape))
    return model
