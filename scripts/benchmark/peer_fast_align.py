"""Links words with SYSTRAN's build of fast_align, in both directions. Usage: peer_fast_align.py SOURCE TARGET FOLDER"""

import importlib
import sys
from pathlib import Path

fast_align = importlib.import_module("systran_align")
source, target, folder = map(Path, sys.argv[1:])
sources, targets = ([line.lower().split() for line in side.read_text().splitlines()] for side in (source, target))
pairs, forward, backward = (str(folder / name) for name in ("pairs", "forward", "backward"))
Path(pairs).write_text("".join(f"{' '.join(s)} ||| {' '.join(t)}\n" for s, t in zip(sources, targets, strict=True)))
fast_align.generate_alignment_probabilities(
    pairs, forward, backward, favor_diagonal=True, optimize_tension=True, variational_bayes=True
)
for result in fast_align.Aligner(forward, backward).align_batch(sources, targets):
    print(*(f"{i}-{j}" for i, j in result["alignments"]))
