"""Checks ONNX files with onnx.checker, and prints the greedy translation that a split model gives.

Usage: stock.py ENCODER STEP [OTHER...], with a JSON list of padded sentences on standard input.
"""

import json
import sys

import numpy as np
import onnx
import onnxruntime

for path in sys.argv[1:]:
    onnx.checker.check_model(path, full_check=True)

encoder, step = (onnxruntime.InferenceSession(path) for path in sys.argv[1:3])
memory, lengths, *state = encoder.run(None, {"source": np.array(json.load(sys.stdin))})
copies = 2  # of each sentence, as a beam has them
state = [np.repeat(s, copies, 0) for s in state]
words, history = np.full(len(lengths) * copies, 2), []
for t in range(12):
    feed = {"words": words, "memory": memory, "lengths": lengths} | {f"state_{i}": s for i, s in enumerate(state)}
    logits, *state = step.run(None, feed)
    logits[:, [0, 2] if t else [0, 2, 3]] = -np.inf
    words = logits.argmax(1)
    history.append(words[1::copies])
json.dump(np.stack(history, 1).tolist(), sys.stdout)
