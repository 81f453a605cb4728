"""Runs the beam search that is inside model.onnx."""

import itertools
import math

import numpy as np
import onnxruntime

from ._modelfile import END, PAD, Info
from ._source import Hypothesis

UNUSED = -1e8  # a score below this marks a slot without a hypothesis
MARGIN_UNITS = 100
# A sentence is padded to a multiple of this, whatever its batch: padding can change a word of an int8 LSTM.
PADDING = 8
# A batch has about this many tokens in a greedy search, and a sentence counts as so many more than it has.
BATCH_TOKENS, SENTENCE_OVERHEAD = 4400, 16


class Search:
    def __init__(self, model: bytes, info: Info, beam: int) -> None:
        self.session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
        self.settings = [beam, round(info.margin * MARGIN_UNITS)] if info.margin else [beam]
        self.batch_tokens = 2 * BATCH_TOKENS // (beam + 1)

    def run(self, sources: list[list[int]]) -> list[list[Hypothesis]]:
        """Returns the hypotheses for each source, by their log-probability per token, the best first."""
        found: dict[int, list[Hypothesis]] = {}
        lengths = [math.ceil(len(ids) / PADDING) * PADDING for ids in sources]
        order = sorted(range(len(sources)), key=lambda i: len(sources[i]))
        for length, group in itertools.groupby(order, lambda i: lengths[i]):
            alike = list(group)
            size = max(self.batch_tokens // (length + SENTENCE_OVERHEAD), 1)
            for start in range(0, len(alike), size):
                batch = alike[start : start + size]
                padded = [sources[i] + [PAD] * (length - len(sources[i])) for i in batch]
                found.update(zip(batch, self._run_batch(padded), strict=True))
        return [found[i] for i in range(len(sources))]

    def _run_batch(self, source: list[list[int]]) -> list[list[Hypothesis]]:
        values = {"source": source, "beam": self.settings, "ban_unk": [0], "prefix": [[PAD]] * len(source)}
        inputs = {wanted.name: np.array(values[wanted.name], np.int64) for wanted in self.session.get_inputs()}
        outputs = self.session.run(["target", "attended", "scores"], inputs)
        return [_ranked(*beam) for beam in zip(*(output.tolist() for output in outputs), strict=True)]


def _ranked(targets: list[list[int]], attended: list[list[int]], scores: list[float]) -> list[Hypothesis]:
    """targets and attended are [hypotheses, steps]."""
    scored = []
    for target, positions, score in zip(targets, attended, scores, strict=True):
        ids = [i for i in target if i != PAD]
        length = len(ids) if END in ids else len(ids) + 1  # one that was cut short counts as if it had its </s>
        if score > UNUSED:
            scored.append((score / length, Hypothesis(ids, positions[: len(ids)])))
    if not scored:
        raise ValueError("the model's search found no translation; export it again")
    return [hypothesis for _, hypothesis in sorted(scored, key=lambda pair: -pair[0])]
