"""Measures what fine-tuning on an app's own Portuguese gains on strings that it has not seen.

    python scripts/finetune_apps.py DOCUMENTS NMTX MODEL [android | qt]...

DOCUMENTS has AntennaPod's strings in android/ and KeePassXC's in qt/, and MODEL translates English into Portuguese.
A tenth of each translation is held out, chosen by a checksum of the English, so that no held-out text is trained on
under another key. The tenth is scored for MODEL, for the fine-tuned model alone, and for the fine-tuned model as it
updates the other nine tenths, which are then its memory. Apart from the split, nmtx reads and writes the files itself.
"""

import shutil
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element


class App(NamedTuple):
    source: str
    translation: str


APPS = {
    "android": App("values/strings.xml", "values-pt-rBR/strings.xml"),
    "qt": App("keepassxc_en.ts", "keepassxc_pt_BR.ts"),
}


def entries(root: Element) -> Iterator[tuple[tuple[str | None, ...], Element, Element]]:
    """Yields the key of each entry, the entry and its parent."""
    for parent in list(root.iter()):
        for entry in list(parent):
            if entry.tag == "message":
                yield (parent.findtext("name"), entry.findtext("source"), entry.findtext("comment")), entry, parent
            elif parent.tag == "resources":
                yield (entry.tag, entry.get("name")), entry, parent


def write_part(app: App, original: Path, folder: Path, held_out: bool) -> int:
    """Writes the held-out entries of the translation, or the others, and returns how many they are."""
    held: set[object] = set()
    for key, entry, _ in entries(ElementTree.parse(original / app.source).getroot()):
        english = entry.findtext("source") or "".join(entry.itertext()).strip()
        if zlib.crc32(english.encode()) % 10 == 0:
            held.add(english if entry.tag == "message" and not held_out else key)
    tree = ElementTree.parse(original / app.translation)
    for key, entry, parent in entries(tree.getroot()):
        # Qt's translation also has entries that the source lacks, and they must not give a held-out text away.
        if (key in held or entry.findtext("source") in held) != held_out:
            parent.remove(entry)
    (folder / app.translation).parent.mkdir(parents=True, exist_ok=True)
    tree.write(folder / app.translation, encoding="utf-8", xml_declaration=True)
    return len(list(entries(tree.getroot())))


def measure(app: App, original: Path, program: Path, model: Path, work: Path) -> str:
    def nmtx(*arguments: str | Path) -> str:
        return subprocess.run([program, *arguments], cwd=work, check=True, stdout=subprocess.PIPE, text=True).stdout

    trained = write_part(app, original, work / "res", held_out=False)
    held = write_part(app, original, work / "held", held_out=True)
    source, name = f"res/{app.source}", Path(app.translation).name
    (work / source).parent.mkdir(exist_ok=True)
    shutil.copyfile(original / app.source, work / source)
    outputs = [f"before-{name}", f"after-{name}", f"res/{app.translation}"]
    nmtx("infer", source, "--model", model, "--output", outputs[0])

    nmtx("train", "--init", model, "--corpus", "res/")
    nmtx("export", "model.onnx")
    for output in outputs[1:]:
        nmtx("infer", source, "--output", output)

    scores = nmtx("score", "--ref", f"held/{app.translation}", *(f"--hyp={output}" for output in outputs))
    return f"{trained} entries trained on, {held} held out\n{scores}"


def main() -> None:
    documents, program, model = (Path(argument).resolve() for argument in sys.argv[1:4])
    for name in sys.argv[4:] or APPS:
        with tempfile.TemporaryDirectory() as work:
            print(f"{name}: {measure(APPS[name], documents / name, program, model, Path(work))}")


if __name__ == "__main__":
    main()
