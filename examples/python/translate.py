"""Runs a model.onnx on the stock ONNX Runtime, with no code of nmtx. docs/model-file.md describes the file.

    pip install onnxruntime sentencepiece
    python translate.py model.onnx < sentences.en

It takes a model with SentencePiece and no factors, and one sentence on each line. It protects and checks nothing.
"""

import base64
import os
import re
import sys

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # before the library loads

import numpy as np
import onnxruntime
from sentencepiece import SentencePieceProcessor

PAD, UNKNOWN, END, CONTROLS = 0, 1, 3, 4
UNESCAPED = {"\\\\": "\\", "\\n": "\n", "\\0": "\0"}

session = onnxruntime.InferenceSession(sys.argv[1], providers=["CPUExecutionProvider"])
metadata = session.get_modelmeta().custom_metadata_map
if metadata.get("nmtx.version") != "3" or "nmtx.src_sentencepiece" not in metadata or "nmtx.factors" in metadata:
    sys.exit("this example takes a model of version 3, with SentencePiece and no factors; the package nmtx takes all")


def unescape(token: str) -> str:
    return re.sub(r"\\[\\n0]", lambda escape: UNESCAPED[escape.group()], token)


def read_side(side: str) -> tuple[SentencePieceProcessor, list[str]]:
    pieces = metadata.get(f"nmtx.{side}_sentencepiece", metadata["nmtx.src_sentencepiece"])
    tokens = [unescape(token) for token in metadata[f"nmtx.{side}_vocab"].split("\n")]
    return SentencePieceProcessor(model_proto=base64.b64decode(pieces)), tokens


(source_pieces, source_tokens), (target_pieces, target_tokens) = read_side("src"), read_side("tgt")
source_ids = {token: i for i, token in enumerate(source_tokens) if i >= CONTROLS}

for line in sys.stdin:
    source = [source_ids.get(piece, UNKNOWN) for piece in source_pieces.encode(line.strip(), out_type=str)]
    if not source:
        print(flush=True)
        continue
    values = {"source": [source], "beam": [1], "ban_unk": [0], "prefix": [[PAD]]}
    (target,) = session.run(["target"], {i.name: np.array(values[i.name], np.int64) for i in session.get_inputs()})
    print(target_pieces.decode_pieces([target_tokens[i] for i in target[0, 0] if i not in (PAD, END)]), flush=True)
