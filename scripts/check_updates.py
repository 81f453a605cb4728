"""Takes a tenth of the entries out of people's translations, updates them, and compares the result with the original.

    python scripts/check_updates.py DOCUMENTS NMTX FIREFOX

DOCUMENTS is as for check_apps.py, whose tools it needs. FIREFOX is the folder of a Firefox model from English, which
stands in for a model into each language: only what comes from the memory is compared. It exits with 1 if another entry
has changed, or if a string that the memory has once does not come back.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from check_apps import Strings, read

# Each translation, with its source and its language.
TRANSLATIONS = [
    ("android/values/strings.xml", "android/values-pt-rBR/strings.xml", "pt"),
    ("android/values/strings.xml", "android/values-fr/strings.xml", "fr"),
    ("android/values/strings.xml", "android/values-ru/strings.xml", "ru"),
    ("apple/en.lproj/Localizable.strings", "apple/fr.lproj/Localizable.strings", "fr"),
    ("apple/Localizable.xcstrings", "apple/Localizable.xcstrings", "fr"),
    ("java/Bundle.properties", "java/Bundle_fr.properties", "fr"),
    ("qt/keepassxc_en.ts", "qt/keepassxc_pt_BR.ts", "pt"),
    ("qt/keepassxc_en.ts", "qt/keepassxc_fr.ts", "fr"),
    ("yaml/devise.en.yml", "yaml/devise.fr.yml", "fr"),
    ("yaml/rails.en.yml", "yaml/rails.fr.yml", "fr"),
]
# The whole lines of one entry.
ENTRIES = {
    ".xml": r"^ *<(string|plurals) name=(?s:.*?)</\1>\n",
    ".strings": r'^".*";\n',
    ".xcstrings": r'^ {8}"fr" : \{\n(?: {9}.*\n)* {8}\},\n',
    ".properties": r"^\w(?:.*\\\n)*.*\n",
    ".ts": r"^ *<message(?s:.*?)</message>\n",
    ".yml": r"^( +)(?!(?:zero|one|other):)\w+: .+\n(?:\1 .*\n)*",
}
EMPTY_IN_QT = re.compile(r'<translation type="unfinished"(?:/>|>(?:<numerusform></numerusform>)*</translation>)')


def without_a_tenth(text: str, suffix: str) -> tuple[str, int]:
    entries = list(re.finditer(ENTRIES[suffix], text, re.MULTILINE))[5::10]
    for entry in reversed(entries):
        text = text[: entry.start()] + text[entry.end() :]
    return text, len(entries)


def lost_lines(before: str, after: str) -> list[str]:
    """Returns the lines that `after` lacks, in their order. JSON may gain a comma, and an empty translation a text."""

    def lines_of(text: str) -> Iterator[str]:
        return (line.removesuffix(",") if line.endswith("},") else line for line in text.split("\n"))

    remaining = lines_of(after)
    return [line for line in lines_of(before) if not EMPTY_IN_QT.search(line) and line not in remaining]


def strings_of(path: Path, language: str) -> Strings:
    if path.suffix == ".xcstrings":  # nmtx leaves out the strings that the app no longer uses
        entries = json.loads(path.read_text())["strings"]
        unused = {key for key, entry in entries.items() if entry.get("extractionState") == "stale"}
        return {key: value for key, value in read(path, language).items() if key not in unused}
    if path.suffix != ".ts":
        return read(path, language)
    strings: Strings = {}
    for context in ElementTree.parse(path).iter("context"):
        for message in context.iter("message"):
            key = json.dumps([context.findtext("name"), message.findtext("source"), message.findtext("comment")])
            forms = [form.text for form in message.iter("numerusform")][:2]  # Qt reads no more in these languages
            if language == "en":
                strings[key] = message.findtext("source")
            elif message.find("translation[@type]") is None or path.parent.parent.name != "original":
                strings[key] = forms or message.findtext("translation")
    return strings


def check(nmtx: str, model: Path, work: Path, source: str, target: str, language: str) -> Counter[str]:
    original, suffix = work / "original" / target, Path(target).suffix
    pruned, count = without_a_tenth(original.read_bytes().decode(), suffix)
    totals = Counter({"taken out": count})
    memory = [
        "--memory",
        str(original if suffix in {".ts", ".xcstrings"} else work / "original" / Path(target).parts[0]),
    ]
    for name, flags in ("pruned", None), ("plain", []), ("memory", memory):
        folder = work / f"{name}-{language}"
        output = folder / target
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_bytes(pruned.encode())
        if flags is not None:
            given = output if source == target else work / "original" / source
            command = [nmtx, "infer", str(given), "--model", str(model), "--output", str(output), "--quiet", *flags]
            subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
            lost = lost_lines(pruned, output.read_bytes().decode())
            totals["files with changed lines"] += bool(lost)
            if lost:
                print(f"{target}: this line has changed: {lost[0]}")

    sources, approved = strings_of(work / "original" / source, "en"), strings_of(original, language)
    left = strings_of(work / f"pruned-{language}" / target, language)
    updated = strings_of(work / f"memory-{language}" / target, language)
    uses = Counter(str(sources[key]) for key in approved if key in sources)
    for key in sorted((approved.keys() & sources.keys()) - left.keys()):
        if not isinstance(sources[key], str | dict):
            continue  # a setting, such as a number of digits
        kind = "once" if uses[str(sources[key])] == 1 else "more than once"
        wanted, got = approved[key], updated.get(key)
        if isinstance(wanted, dict) and isinstance(got, dict):  # a plural gets the forms that the original lacks, too
            got = {category: got.get(category) for category in wanted}
        totals[f"in the memory {kind}"] += 1
        totals[f"in the memory {kind}, and not given back"] += got != wanted
        if got != wanted:
            print(f"{target}: {key} is {got!r}, and was {wanted!r}")
    return totals


def make_stand_in(nmtx: str, firefox: Path, model: Path) -> None:
    """Exports Firefox's model as one into the language that `model` is named after."""
    folder = model.with_suffix(".firefox")
    folder.mkdir()
    for file in firefox.iterdir():
        (folder / re.sub(r"\.en\w\w\.", f".en{model.stem}.", file.name)).symlink_to(file.resolve())
    for command in ["import", str(folder)], ["export", str(model)]:
        subprocess.run([nmtx, *command, "--run", str(model.with_suffix(".run"))], check=True, capture_output=True)


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    documents, nmtx, firefox = sys.argv[1:]
    totals: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        shutil.copytree(documents, work / "original", ignore=shutil.ignore_patterns("office"))
        for source, target, language in TRANSLATIONS:
            model = work / f"{language}.onnx"
            if not model.exists():
                make_stand_in(nmtx, Path(firefox), model)
            totals.update(check(nmtx, model, work, source, target, language))
    print(dict(totals))
    sys.exit(bool(totals["files with changed lines"] or totals["in the memory once, and not given back"]))


if __name__ == "__main__":
    main()
