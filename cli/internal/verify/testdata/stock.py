"""Checks ONNX files with onnx.checker, and prints the scores that a split model gives to translations.

Usage: stock.py ENCODER STEP [OTHER...], with padded sources and targets as JSON on standard input.
"""

import json
import sys

import numpy as np
import onnx
import onnxruntime

for path in sys.argv[1:]:
    onnx.checker.check_model(path, full_check=True)

encoder, step = (onnxruntime.InferenceSession(path) for path in sys.argv[1:3])
sources, targets = map(np.array, json.load(sys.stdin))
memory, lengths, *state = encoder.run(None, {"source": sources})
copies = 2  # of each sentence, as a beam has them
targets, *state = (np.repeat(x, copies, 0) for x in (targets, *state))
words, scores = np.full(len(targets), 2), np.zeros(len(targets))
for t, following in enumerate(targets.T):
    feed = {"words": words, "memory": memory, "lengths": lengths} | {f"state_{i}": s for i, s in enumerate(state)}
    logits, *state = step.run(None, feed)
    logits[:, [0, 2] if t else [0, 2, 3]] = -np.inf
    chosen = logits[np.arange(len(words)), following] - np.log(np.exp(logits).sum(1))
    words, scores = following, scores + np.where(following > 0, chosen, 0)
json.dump(scores[1::copies].tolist(), sys.stdout)
