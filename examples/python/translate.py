"""Translates with model.onnx and the stock ONNX Runtime. docs/model-file.md describes the file.

    nmtx tokenize --model model.onnx < text.en | python translate.py model.onnx | nmtx detokenize --model model.onnx
"""

import os
import re
import sys

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # before the library loads

import numpy as np
import onnxruntime

PAD, UNKNOWN, END, CONTROLS = 0, 1, 3, 4


def unescape(token: str) -> str:
    return re.sub(r"\\(.)", lambda match: {"n": "\n", "0": "\0"}.get(match[1], match[1]), token)


class Translator:
    def __init__(self, path: str) -> None:
        self.session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
        metadata = self.session.get_modelmeta().custom_metadata_map
        version = metadata.get("nmtx.version")
        if version not in ("1", "2", "3") or "nmtx.factors" in metadata or "nmtx.src_sentencepiece" in metadata:
            raise ValueError(f"{path}: this example takes nmtx models of words or BPE, without factors; "
                             "for imported models and the presets, see the package in docs/programs.md")
        self.moses = metadata["nmtx.tokenizer"] == "moses"
        source, self.target = (
            [token if version == "1" else unescape(token) for token in metadata[key].split("\n")]
            for key in ("nmtx.src_vocab", "nmtx.tgt_vocab")
        )
        self.ids = {token: i for i, token in enumerate(source) if i >= CONTROLS}
        self.subwords = "nmtx.merges" in metadata
        self.ranks = {merge: rank for rank, merge in reversed(list(enumerate(metadata.get("nmtx.merges", "").split("\n"))))}

    def tokens(self, word: str) -> list[str]:
        """Joins a word's characters, always by the earliest merge that fits."""
        if not self.subwords:
            return [word]
        pieces = [*word[:-1], word[-1] + " "]
        while fits := [(self.ranks[m], i) for i in range(1, len(pieces)) if (m := f"{pieces[i - 1]} {pieces[i]}") in self.ranks]:
            _, i = min(fits)
            pieces[i - 1 : i + 1] = [pieces[i - 1] + pieces[i]]
        return pieces

    def translate(self, words: list[str], beam: int = 5) -> list[str]:
        source = [self.ids.get(token, UNKNOWN) for word in words for token in self.tokens(word)]
        source += [PAD] * (-len(source) % 8)  # as nmtx infer pads
        values = {"source": [source], "beam": [beam], "ban_unk": [0], "prefix": [[PAD]]}
        (target,) = self.session.run(["target"], {i.name: np.array(values[i.name], np.int64) for i in self.session.get_inputs()})
        tokens = [" <unk> " if i == UNKNOWN else self.target[i] for i in target[0, 0] if i not in (PAD, END)]
        return ("" if self.subwords else " ").join(tokens).split()


if __name__ == "__main__":
    translator = Translator(sys.argv[1])
    warns = translator.moses
    for line in sys.stdin:
        if warns and re.search(r"[a-z]{3}([,!?] |[.!?]$)", line.rstrip()):
            warns = False
            print("warning: raw text translates badly here; pipe it through nmtx tokenize --model,",
                  "or see the package in docs/programs.md", file=sys.stderr)
        sentences = [sentence.split() for sentence in line.split("\t")]
        print(*(word for words in sentences if words for word in translator.translate(words)), flush=True)
