"""Checks ONNX files with onnx.checker, and prints the scores that a split Transformer gives to translations.

Usage: stock_transformer.py ENCODER STEP [OTHER...], with padded sources and targets as JSON on standard input.
"""

import json
import sys

import numpy as np
import onnx
import onnxruntime

PAD, START, END = 0, 2, 3
COPIES = 2  # of each sentence, as a beam has them

for path in sys.argv[1:]:
    onnx.checker.check_model(path, full_check=True)

encoder, step = (onnxruntime.InferenceSession(path) for path in sys.argv[1:3])
sources, targets = map(np.array, json.load(sys.stdin))
names = [output.name for output in encoder.get_outputs()]
memory = dict(zip(names, encoder.run(None, {"source": sources}), strict=True))
targets = np.repeat(targets, COPIES, 0)
rows = len(targets)
caches = [port for port in step.get_inputs() if port.name.startswith("state_")]
sizes = {"rows": rows, "steps": 0}
state = [np.zeros([sizes.get(size, size) for size in port.shape], np.float32) for port in caches]
words = np.full(rows, START)
scores = np.zeros(rows)
for position, following in enumerate(targets.T):
    feed = memory | {"words": words, "step": np.array([position])} | {f"state_{i}": s for i, s in enumerate(state)}
    logits, *state = step.run(None, feed)
    logits[:, [PAD, START] if position else [PAD, START, END]] = -np.inf
    chosen = logits[np.arange(rows), following] - np.log(np.exp(logits).sum(1))
    scores += np.where(following > PAD, chosen, 0)
    words = following
json.dump(scores[1::COPIES].tolist(), sys.stdout)
