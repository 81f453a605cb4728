"""Prints the loss and the gradients that the PyTorch baseline finds for the weights and pairs on standard input."""

import json
import sys

import torch
import torch.nn.functional as F

sys.path.insert(0, sys.argv[1])
import peer  # noqa: E402

job = json.load(sys.stdin)
ours = {name: torch.tensor(rows) for name, rows in job["weights"].items()}
dim, layers, n_tgt = job["dim"], job["layers"], len(ours["output.weight"])
model = peer.Model(len(ours["encoder.embedding"]), n_tgt, dim, layers, dropout=0.0)

# Each of our matrices is some of PyTorch's side by side. An LSTM's second bias stays zero.
parts = {
    "encoder.embedding": ["src_embed.weight"],
    "decoder.embedding": ["tgt_embed.weight"],
    **{f"{layer}.{kind}": [f"{layer}.{kind}"] for layer in ("combine", "output") for kind in ("weight", "bias")},
}
for i in range(layers):
    for name, theirs in (
        (f"encoder.{i}.forward", f"encoder.{{}}_l{i}"),
        (f"encoder.{i}.backward", f"encoder.{{}}_l{i}_reverse"),
        (f"decoder.{i}", f"cells.{i}.{{}}"),
    ):
        parts[f"{name}.weight"] = [theirs.format("weight_ih"), theirs.format("weight_hh")]
        parts[f"{name}.bias"] = [theirs.format("bias_ih")]
params = dict(model.named_parameters())
for p in params.values():
    p.data.zero_()
for name, names in parts.items():
    for theirs, piece in zip(names, ours[name].split([params[n].shape[-1] for n in names], 1)):
        params[theirs].data.copy_(piece.reshape(params[theirs].shape))

src = peer.padded(job["sources"])
words = peer.padded([[peer.BOS, *t, peer.EOS] for t in job["targets"]])
ids, real = words.where(words < n_tgt, peer.UNK), words[:, 1:] != peer.PAD
table = peer.distances(job["vectors"], job["words"], n_tgt, "far")
used = [params[n] for names in parts.values() for n in names]


def backward(name: str) -> float:
    logits = model(src, ids[:, :-1], real)
    terms = {
        "ent": F.cross_entropy(logits, ids[:, 1:][real], reduction="sum"),
        "emb": (logits.softmax(1) * table[words[:, 1:][real]]).sum(),
    }
    loss = sum(terms[term] for term in name.split("+"))
    model.zero_grad()
    (loss / len(src)).backward()
    return loss.item()


def collect(attribute: str) -> dict[str, list[float]]:
    return {name: torch.cat([getattr(params[n], attribute) for n in names], -1).flatten().tolist() for name, names in parts.items()}


results = {name: {"loss": backward(name), "values": collect("grad")} for name in ("ent", "emb", "ent+emb")}
optimizer = torch.optim.Adam(used, job["lr"], weight_decay=job["decay"])
for _ in range(job["updates"]):
    backward("ent+emb")
    torch.nn.utils.clip_grad_norm_(used, job["clip"])
    optimizer.step()
results["updated"] = {"values": collect("data")}
json.dump(results, sys.stdout)
