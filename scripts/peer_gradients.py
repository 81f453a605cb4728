"""Prints the loss and the gradients that the PyTorch baseline finds for the weights and pairs on standard input.

The tests of package train run it.
"""

import json
import sys

import torch
import torch.nn.functional as F

import peer_model
from peer_model import peer

job = json.load(sys.stdin)
model = peer_model.convert({name: torch.tensor(rows) for name, rows in job["weights"].items()}, job["layers"])
parts, params, n_tgt = peer_model.parts(job["layers"]), dict(model.named_parameters()), model.output.out_features

src = peer.padded(job["sources"])
words = peer.padded([[peer.BOS, *t, peer.EOS] for t in job["targets"]])
ids, real = words.where(words < n_tgt, peer.UNK), words[:, 1:] != peer.PAD
table = peer.distances(job["vectors"], job["words"], n_tgt, "far")
used = [params[n] for names in parts.values() for n in names]


def backward(name: str) -> float:
    logits = model(src, ids[:, :-1], real)
    terms = {
        "ent": F.cross_entropy(logits, ids[:, 1:][real], reduction="sum"),
        "smoothed": F.cross_entropy(logits, ids[:, 1:][real], reduction="sum", label_smoothing=0.1),
        "emb": (logits.softmax(1) * table[words[:, 1:][real]]).sum(),
    }
    loss = sum(terms[term] for term in name.split("+"))
    model.zero_grad()
    (loss / len(src)).backward()
    return loss.item()


def collect(attribute: str) -> dict[str, list[float]]:
    return {name: torch.cat([getattr(params[n], attribute) for n in names], -1).flatten().tolist() for name, names in parts.items()}


results = {name: {"loss": backward(name), "values": collect("grad")} for name in ("ent", "emb", "ent+emb", "smoothed")}
optimizer = torch.optim.Adam(used, job["lr"], weight_decay=job["decay"])
for _ in range(job["updates"]):
    backward("ent+emb")
    torch.nn.utils.clip_grad_norm_(used, job["clip"])
    optimizer.step()
results["updated"] = {"values": collect("data")}
json.dump(results, sys.stdout)
