"""Checks each stage against the vectors that Go and JavaScript share. cli/packages_vectors_test.go describes them.

Go's tests name a file with many more in NMTX_VECTORS.
"""

import dataclasses
import json
import os
import unittest
from pathlib import Path

from nmtx._draft import Draft
from nmtx._letters import GAP
from nmtx._mend import mend
from nmtx._modelfile import read_info
from nmtx._numbers import loses_number
from nmtx._sentencepiece import SentencePiece
from nmtx._source import Sentence, Source

ROOT = Path(__file__).parents[3]
VECTORS = json.loads(Path(os.environ.get("NMTX_VECTORS", ROOT / "examples/testdata/vectors.json")).read_bytes())
PIECES = {
    file.name: SentencePiece(file.read_bytes())
    for file in (ROOT / "internal/token/sentencepiece/testdata").glob("*.model")
}
INFO = dataclasses.replace(
    read_info((ROOT / "cli/testdata/formats/2/model.onnx").read_bytes()),
    source_pieces=PIECES["bytes.model"],
    target_pieces=PIECES["bytes.model"],
)


class Vectors(unittest.TestCase):
    def check(self, stage, compute):
        self.assertTrue(VECTORS[stage])
        for case in VECTORS[stage]:
            self.assertEqual(compute(case), case["want"], case)

    def test_pieces(self):
        self.check("pieces", lambda case: [piece.text for piece in PIECES[case["file"]].encode(case["text"])])

    def test_decoding(self):
        self.check("decoding", lambda case: "".join(PIECES[case["file"]].decode(case["pieces"])))

    def test_sentences(self):
        def sentences(case):
            tokens = case["tokens"] or 4 * case["words"]
            info = dataclasses.replace(INFO, source_lang=case["lang"], max_words=case["words"], max_tokens=tokens)
            return [sentence.text for sentence in Source(case["text"], info).sentences()]

        self.check("sentences", sentences)

    def test_numbers(self):
        self.check("numbers", lambda case: loses_number(case["source"], case["translation"], case["lang"]))

    def test_mending(self):
        ids = {f"<0x{byte:02X}>": 0 for byte in range(128)} | {p: 0 for p in PIECES["bytes.model"].scores}
        info = dataclasses.replace(INFO, source_ids=ids, target_ids=ids)

        def mended(case):
            source, text = case["source"], case["draft"].replace("_", GAP)
            starts = [0] + [i + 1 for i, character in enumerate(source) if character == " "]
            links = [starts[text.count(" ", 0, i)] for i in range(len(text))]
            draft = Draft(Sentence(source, range(0), [], [], []), text, links)
            mend(draft, info)
            return draft.text.replace(GAP, "_")

        self.check("mending", mended)
