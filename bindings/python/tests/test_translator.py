"""Uses the package as a program does, with the tiny models of cli/testdata/formats. cli/packages_test.go runs it."""

import asyncio
import contextlib
import math
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import nmtx
from nmtx import AsyncTranslator, Translator

FORMATS = Path(__file__).resolve().parents[3] / "cli/testdata/formats"
MODEL = FORMATS / "2/model.onnx"
WATER, EAU, CAT, CHAT = "I drink water.", "Je bois de l'eau.", "Where is the cat?", "Où est le chat ?"
ENDLESS = [f"{WATER} {i}" for i in range(30000)]


def command(*args, text=""):
    return subprocess.run([nmtx._process.program(), *args], input=text.encode(), capture_output=True, check=True).stdout


def pid_of(translator):
    return translator._process._child.pid


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def translate_in_child(text):
    return Case.translator.translate([text])[0]


class Case(unittest.TestCase):
    translator = Translator(MODEL)

    def setUp(self):
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))


class Translating(Case):
    def test_each_text_gets_its_translation(self):
        texts = [WATER, "", f" {CAT} {WATER}\t", "12 + 3"]
        self.assertEqual(self.translator.translate(texts), [EAU, "", f" {CHAT} {EAU}\t", "12 + 3"])
        self.assertEqual(self.translator.translate([]), [])
        self.assertEqual(Translator(FORMATS / "2/int8.onnx", beam=1).translate(iter([WATER])), [EAU])

    def test_models_of_words_and_tenses_write_what_the_command_does(self):
        lines = ["The cat sees {{user}}.", "The dog saw the cat at https://example.com/a."]
        for name in ("model", "tense"):
            path = FORMATS / f"1/{name}.onnx"
            want = command("infer", "--model", path, text="\n".join(lines)).decode().splitlines()
            self.assertEqual(Translator(path).translate(lines), want)
            self.assertIn("{{user}}", want[0])

    def test_a_call_has_its_own_options(self):
        (best,) = self.translator.translate_detailed([WATER], n_best=2, beam=3)
        self.assertEqual((best["text"], best["flags"], best["origin"]), (EAU, [], "model"))
        self.assertEqual(best["n_best"][0]["text"], EAU)
        self.assertTrue(0.5 < best["confidence"] <= 1)
        self.assertEqual(self.translator.translate([CAT], memory=[{"source": CAT, "target": "Minou ?"}]), ["Minou ?"])
        self.assertEqual(self.translator.translate([CAT]), [CHAT])

    def test_the_form_of_address_is_chosen_for_a_translator_or_a_call(self):
        with Translator(FORMATS / "3/formality.onnx", formality="informal") as translator:
            self.assertEqual(translator.translate(["I love you."]), ["Je t'aime."])
            self.assertEqual(translator.translate(["I love you."], formality="formal"), ["Je vous aime."])
        self.assertRaisesRegex(ValueError, "has not learned", self.translator.translate, [WATER], formality="formal")

    def test_a_glossary_and_a_memory_are_files(self):
        Path("terms.tsv").write_text("water\tH2O\n")
        Path("approved.tsv").write_text(f"{CAT}\tMinou ?\n")
        with Translator(MODEL, glossary=Path("terms.tsv"), memory=["approved.tsv"]) as translator:
            term, approved = translator.translate_detailed(["water", CAT])
        self.assertEqual(term["text"], "H2O")
        self.assertEqual((approved["text"], approved["origin"]), ("Minou ?", "memory"))

    def test_a_pair_is_scored(self):
        references = [EAU, CHAT, ""]
        right, wrong, blank = self.translator.score({"text": WATER, "reference": r} for r in references)
        self.assertGreater(right["score"], wrong["score"])
        self.assertEqual(blank["score"], -math.inf)

    def test_a_model_is_found_by_its_languages(self):
        with mock.patch.dict(os.environ, NMTX_MODELS="installed"):
            command("models", "add", MODEL)
            translator = Translator(source="en", target="fr", offline=True)
            self.assertEqual((translator.languages(), translator.translate([WATER])), (("en", "fr"), [EAU]))
            self.assertRaisesRegex(nmtx.Error, "offline", Translator, source="en", target="de", offline=True)

    def test_documents_are_those_of_the_command(self):
        page = f"<p>{WATER}</p><pre>{WATER}</pre>\n"
        Path("page.html").write_text(page)
        want = command("infer", "--model", MODEL, "page.html")
        self.assertIn(EAU.encode()[:7], want)
        self.assertEqual(self.translator.translate_document(page.encode(), "html").content, want)
        # The translator was opened in another working directory.
        seen = []
        summary = self.translator.translate_files("page.html", Path("out.html"), progress=seen.append)
        self.assertEqual((Path("out.html").read_bytes(), summary["lines"], seen[-1]["share"]), (want, 1, 1))

    def test_errors_say_what_to_do(self):
        translate = self.translator.translate
        self.assertRaisesRegex(TypeError, "a list of strings", translate, WATER)
        self.assertRaisesRegex(TypeError, r"texts\[1\] is nan; it must be a string", translate, [WATER, math.nan])
        self.assertRaisesRegex(nmtx.Error, "^the document: .*ZIP", self.translator.translate_document, b"no", "docx")
        self.assertRaisesRegex(TypeError, '"nbest" is no option.*n_best', translate, [WATER], nbest=2)
        self.assertRaisesRegex(ValueError, "n_best is 2000; it must be from 1 to 1000", translate, [WATER], n_best=2000)
        self.assertRaisesRegex(ValueError, "surrogate", translate, ["a\ud800"])
        self.assertRaisesRegex(TypeError, "beam is 2.5; it must be a whole number", Translator, MODEL, beam=2.5)
        self.assertRaisesRegex(TypeError, "source and target", Translator)
        self.assertRaisesRegex(FileNotFoundError, "none.onnx does not exist", Translator, "none.onnx")
        Path("cut.onnx").write_bytes(MODEL.read_bytes()[:5000])
        self.assertRaisesRegex(ValueError, "cut.onnx: .*cut short", Translator, "cut.onnx")
        with mock.patch.dict(os.environ, NMTX_PROGRAM="none"):
            self.assertRaisesRegex(nmtx.Error, "cannot start", Translator, MODEL)
        self.assertEqual(translate([WATER]), [EAU])

    def test_an_error_in_a_callback_ends_its_call(self):
        Path("in.txt").write_text(WATER + "\n")
        self.assertRaises(ZeroDivisionError, self.translator.translate_files, "in.txt", "out", progress=lambda _: 1 / 0)
        self.assertEqual(self.translator.translate([WATER]), [EAU])


@unittest.skipUnless(sys.platform == "linux", "it looks for processes in /proc")
class Living(Case):
    def assert_ends(self, pid):
        deadline = time.monotonic() + 120
        while is_running(pid) and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertFalse(is_running(pid))

    def test_threads_share_a_translator(self):
        with ThreadPoolExecutor(8) as pool:
            self.assertEqual(list(pool.map(translate_in_child, [WATER, CAT] * 40)), [EAU, CHAT] * 40)

    def test_children_of_a_fork_translate_while_the_parent_does(self):
        warnings.filterwarnings("ignore", ".*multi-threaded", DeprecationWarning)
        own = Translator(MODEL)
        with ThreadPoolExecutor(1) as threads:
            busy = threads.submit(self.translator.translate, [WATER] * 300)
            with multiprocessing.get_context("fork").Pool(2) as pool:
                self.assertEqual(pool.map(translate_in_child, [WATER, CAT] * 3), [EAU, CHAT] * 3)
                own.close()  # which would wait for ever if the children kept its pipe open
            self.assertEqual(busy.result(), [EAU] * 300)

    def test_a_pool_of_new_processes_takes_a_translator(self):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            self.assertEqual(pool.map(self.translator.translate, [[WATER], [CAT]]), [[EAU], [CHAT]])

    def test_ctrl_c_stops_the_call_and_leaves_the_translator(self):
        pid = pid_of(self.translator)

        def press(*_):
            os.kill(pid, signal.SIGINT)  # as a terminal does
            raise KeyboardInterrupt

        signal.signal(signal.SIGALRM, press)
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        self.assertRaises(KeyboardInterrupt, self.translator.translate, ENDLESS)
        self.assertEqual((self.translator.translate([WATER]), pid_of(self.translator)), ([EAU], pid))

    def test_a_killed_program_fails_its_call_and_is_started_again(self):
        shutil.copy(MODEL, "own.onnx")
        translator = Translator("own.onnx")
        os.chdir("/")
        signal.signal(signal.SIGALRM, lambda *_: os.kill(pid_of(translator), signal.SIGKILL))
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        self.assertRaisesRegex(nmtx.Error, "status -9", translator.translate, ENDLESS)
        self.assertEqual(translator.translate([WATER]), [EAU])

    def test_closing_or_dropping_ends_the_program(self):
        with Translator(MODEL) as closed:
            pass
        self.assertFalse(is_running(pid_of(closed)))
        self.assertRaisesRegex(nmtx.Error, "closed", closed.translate, [WATER])
        self.assert_ends(pid_of(Translator(MODEL)))

    def test_the_program_ends_with_its_client(self):
        opening = f"import nmtx, os; t = nmtx.Translator({str(MODEL)!r}); print(t._process._child.pid, flush=True);"
        for ending in ("pass", "os.kill(os.getpid(), 9)"):
            self.assert_ends(int(subprocess.run([sys.executable, "-c", opening + ending], stdout=-1).stdout))


class Awaiting(unittest.IsolatedAsyncioTestCase):
    async def test_calls_overlap_and_can_be_cancelled(self):
        async with AsyncTranslator(MODEL) as translator:
            endless = asyncio.create_task(translator.translate(ENDLESS))
            short = await asyncio.gather(translator.translate([WATER]), translator.translate_detailed([CAT]))
            self.assertEqual((short[0], short[1][0]["text"], endless.done()), ([EAU], CHAT, False))
            endless.cancel()
            document = await translator.translate_document(f"# {CAT}\n".encode(), "markdown")
            self.assertIn("chat", document.content.decode())

    async def test_the_first_call_reports_a_wrong_option(self):
        with self.assertRaisesRegex(TypeError, '"beem" is no option'):
            await AsyncTranslator(MODEL, beem=1).translate([])
