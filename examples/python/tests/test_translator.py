"""Uses the package as a program does, with the tiny models of cli/testdata/formats."""

import base64
import os
import random
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

from nmtx import Translator
from nmtx._modelfile import read_info

ROOT = Path(__file__).parents[3]
FORMATS = ROOT / "cli/testdata/formats"
# The fixture has no checksum, so it may be edited. MODEL has the two entries of one.
UNCHECKED = (FORMATS / "2/model.onnx").read_bytes()
COVERED = UNCHECKED + b"\x72\x16\n\x0dnmtx.checksum\x12\x05crc32" + b"\x72\x1c\n\x10nmtx.whole_crc32\x12\x08"
MODEL = COVERED + b"%08x" % zlib.crc32(COVERED)
WATER, EAU = "I drink water.", "Je bois de l'eau."


class Translating(unittest.TestCase):
    translator = Translator(FORMATS / "2/model.onnx")

    def test_each_text_gets_its_translation(self):
        texts = [WATER, "", f" Where is the cat? {WATER}\t", "12 + 3", "  "]
        self.assertEqual(self.translator.translate(texts), [EAU, "", f" Où est le chat ? {EAU}\t", "12 + 3", ""])
        self.assertEqual(self.translator.translate([]), [])
        self.assertEqual(Translator(FORMATS / "2/int8.onnx", beam=1).translate(iter([WATER])), [EAU])

    def test_line_ends_and_a_byte_order_mark_change_nothing(self):
        texts = [mark + f"{WATER}{end}{end}{WATER}{end}" for mark in ("", "\ufeff") for end in ("\n", "\r\n", "\r")]
        self.assertEqual(self.translator.translate(texts), [f"{EAU}\n\n{EAU}\n"] * 6)

    def test_many_lines_keep_their_order(self):
        texts = [WATER if i % 500 == 0 else str(i) for i in range(2100)]
        self.assertEqual(self.translator.translate(texts), [text.replace(WATER, EAU) for text in texts])

    def test_bad_input_is_refused(self):
        for texts, error, message in [
            (WATER, TypeError, "a list of strings"),
            ([WATER, None], TypeError, r"texts\[1\] is of type NoneType"),
            (["a\0b"], ValueError, "NUL"),
            (["a\ud800"], ValueError, "surrogate"),
            (["é" * (32 << 10) + "a"], ValueError, "over 64 KiB"),
        ]:
            self.assertRaisesRegex(error, message, self.translator.translate, texts)
        for beam in (0, 1001, 2.5, "5"):
            self.assertRaisesRegex(ValueError, "from 1 to 1000", Translator, FORMATS / "2/model.onnx", beam=beam)

    def test_telemetry_is_off_before_the_runtime_loads(self):
        program = """
import os, sys
def watch(event, args):
    if event == "import" and args[0] == "onnxruntime":
        print(os.environ["ORT_DISABLE_TELEMETRY"], flush=True)
        os._exit(0)
sys.addaudithook(watch)
import nmtx
"""
        environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
        self.assertEqual(subprocess.check_output([sys.executable, "-c", program], env=environment).strip(), b"1")


class Opening(unittest.TestCase):
    def test_a_model_that_needs_more_is_refused_with_the_way_to_use_it(self):
        for name, message in [
            ("model", "moses tokenizer.*use nmtx infer"),
            ("tense", "tense model.*use nmtx infer"),
            ("factor", "factors.*use nmtx infer --factor"),
        ]:
            self.assertRaisesRegex(ValueError, f"{name}.onnx: .*{message}", Translator, FORMATS / f"1/{name}.onnx")

    def test_a_damaged_or_foreign_file_is_refused(self):
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "model.onnx")
            self.assertRaises(FileNotFoundError, Translator, file)
            for content, message in [
                (b"", "no nmtx.version"),
                (b"<!doctype html>", "not an ONNX file"),
                (MODEL[:5000], "cut short"),
                (MODEL[:5000] + bytes([MODEL[5000] ^ 1]) + MODEL[5001:], "checksum"),
                (UNCHECKED.replace(b"nmtx.version\x12\x012", b"nmtx.version\x12\x014"), "version is 4.*upgrade"),
                (UNCHECKED.replace(b"nmtx.tgt_vocab", b"edit.tgt_vocab"), "damaged.*nmtx.tgt_vocab"),
            ]:
                file.write_bytes(content)
                self.assertRaisesRegex(ValueError, message, Translator, file)
            file.write_bytes(MODEL)
            self.assertEqual(Translator(file).translate([WATER]), [EAU])

    def test_any_changed_byte_is_refused(self):
        chance = random.Random(1)
        for _ in range(200):
            damaged = bytearray(MODEL)
            damaged[-chance.randrange(1, 5000)] ^= chance.randrange(1, 256)
            self.assertRaises(ValueError, read_info, bytes(damaged))

    def test_damaged_pieces_are_refused_or_cut_text(self):
        chance = random.Random(1)
        start = UNCHECKED.index(b"nmtx.src_sentencepiece") + len("nmtx.src_sentencepiece") + 3
        encoded = UNCHECKED[start : UNCHECKED.index(b"nmtx.src_vocab")]
        outcomes = set()
        for _ in range(300):
            damaged = bytearray(UNCHECKED)
            for _ in range(3):
                damaged[start + chance.randrange(len(encoded) - 8)] = base64.b64encode(chance.randbytes(3))[0]
            try:
                pieces = read_info(bytes(damaged)).source_pieces
            except ValueError as error:
                self.assertIn("export it again", str(error))
                outcomes.add("refused")
                continue
            self.assertTrue(pieces.decode([piece.text for piece in pieces.encode("the\u00a0cat 😊")]))
            outcomes.add("cut")
        self.assertEqual(outcomes, {"refused", "cut"})
