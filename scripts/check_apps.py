"""Translates the files of apps, and checks each output with its platform's own tools.

    python scripts/check_apps.py DOCUMENTS [NMTX MODEL]

DOCUMENTS has real files in android/, apple/, java/, qt/, xliff/ and yaml/, to which the tests' small files are added.
They are translated by stand-ins that return their input, put awkward signs before it, or write nonsense, and with NMTX
and MODEL also by that model from English into Portuguese, which must refuse each once it has a malformed line.
It needs Go, aapt, aapt2, Qt's lrelease and lconvert, a JDK, Node.js for CLDR, and the packages PyYAML and
openstep-plist. It prints each fault and the totals, and exits with 1 if there was a fault.
"""

import json
import os
import plistlib
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import openstep_plist
import yaml

ROOT = Path(__file__).resolve().parent.parent
REAL_FILES = """android/values/strings.xml apple/en.lproj/Localizable.strings apple/Localizable.xcstrings
    java/Bundle.properties qt/keepassxc_en.ts xliff/messages.xlf xliff/notes.po.sdlxliff
    yaml/devise.en.yml yaml/rails.en.yml""".split()
RUNS = ["identity-pt", "signs-ru", "signs-ja", "nonsense-ar", "nonsense-pt"]
# pseudotranslate puts these before each text, and each tool must read them back as they were written.
SIGNS = "@a's \"b\" \\n & <- 5% c: é"
CATEGORIES = ["zero", "one", "two", "few", "many", "other"]
PRINTF_PLACEHOLDER = re.compile(r"%(?:\d+\$)?(?:#@\w+@|arg|[.\d]*l*[sdif@])")
QT_PLACEHOLDER = re.compile(r"%L?(?:\d+|n)")
RAILS_PLACEHOLDER = re.compile(r"%\{\w+\}|\{\{\w+\}\}")
JAVA_PLACEHOLDER = re.compile(r"\{\d+(?=[,}])")
XLIFF_CODE = re.compile(r"⟦\w+⟧")
QT_TOOLS = os.pathsep.join(["/usr/lib/qt6/bin", os.environ["PATH"]])

# This prints each key, its value and, if that is a pattern with arguments, what it gives for several numbers.
JAVA_READER = """
import java.nio.file.*; import java.text.MessageFormat; import java.util.*;
class Read {
  static String hex(String s) throws Exception { return HexFormat.of().formatHex(s.getBytes("UTF-8")); }
  public static void main(String[] args) throws Exception {
    Properties all = new Properties();
    all.load(Files.newBufferedReader(Path.of(args[0])));
    for (String key : all.stringPropertyNames()) {
      String value = all.getProperty(key), shown = "";
      try {
        for (int n : new int[] {0, 1, 5}) shown += MessageFormat.format(value, Collections.nCopies(20, n).toArray());
      } catch (IllegalArgumentException e) { shown = "refused"; }
      System.out.println(hex(key) + " " + hex(value) + " " + hex(shown));
    }
  }
}
"""

# The strings of a file by their keys. A plural is a dictionary from categories, and any other value may be anything.
Strings = dict[str, Any]


class Fault(Exception):
    """A way in which a translation is not its source with other text."""


def run(*command: str | Path) -> str:
    """Returns what a tool prints. A warning is a fault too."""
    program = shutil.which(command[0], path=QT_TOOLS) or command[0]
    result = subprocess.run([program, *command[1:]], capture_output=True, text=True, check=False)
    complaints = [line for line in result.stderr.splitlines() if not line.startswith("Picked up JAVA")]
    if result.returncode != 0 or complaints:
        raise Fault(f"{command[0]}: {result.stderr[:1000] or result.stdout[-1000:]}")
    return result.stdout


@cache
def categories_of(language: str) -> set[str]:
    return set(run("node", "-p", f"new Intl.PluralRules('{language}').resolvedOptions().pluralCategories+''")
               .strip().split(","))  # fmt: skip


def is_plural(value: Any) -> bool:
    return isinstance(value, dict) and "other" in value and set(value) <= set(CATEGORIES)


def flatten(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict) and not is_plural(value):
        forms = {key: member for key, member in value.items() if key in CATEGORIES}
        if "NSStringFormatSpecTypeKey" in value:
            yield path, forms
            value = {key: member for key, member in value.items() if key not in forms}
        for key, member in value.items():
            yield from flatten(member, f"{path}/{key}")
    elif isinstance(value, list):
        yield from flatten(dict(enumerate(value)), path)
    else:
        yield path, value


def read_android(path: Path, _: str) -> Strings:
    """Builds a package with aapt and with aapt2, and returns the strings as aapt2 has compiled them."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "res/values").mkdir(parents=True)
        shutil.copy(path, folder / "res/values/strings.xml")
        manifest = folder / "AndroidManifest.xml"
        manifest.write_text('<manifest package="org.example"/>')
        run("aapt", "package", "-M", manifest, "-S", folder / "res", "-F", folder / "1.apk")
        run("aapt2", "compile", "--dir", folder / "res", "-o", folder / "res.zip")
        run("aapt2", "link", "--manifest", manifest, "-o", folder / "2.apk", folder / "res.zip")
        dump = run("aapt2", "dump", "resources", folder / "2.apk")
    fixed = {e.get("name") for e in ElementTree.parse(path).getroot() if e.get("translatable") == "false"}
    strings: Strings = {}
    for resource in dump.split("    resource 0x")[1:]:
        head, body = resource.split("\n  type ")[0].split("\n", 1)
        kind, name = head.split()[1].split("/")
        if kind == "plurals":
            pieces = re.split(rf"^ +({'|'.join(CATEGORIES)})=", body, flags=re.MULTILINE)
            strings[kind + name] = dict(zip(pieces[1::2], pieces[2::2], strict=True))
        elif kind != "color" and name not in fixed:
            strings[kind + name] = body
    return strings


def read_qt(path: Path, language: str) -> Strings:
    """Returns the sources of a template, or else the translations that lrelease has compiled."""
    root = ElementTree.parse(path).getroot()
    if language != "en":
        with tempfile.TemporaryDirectory() as folder:
            run("lrelease", "-silent", path, "-qm", f"{folder}/a.qm")
            root = ElementTree.fromstring(run("lconvert", f"{folder}/a.qm", "-of", "ts"))
        count = re.search(r"nplurals=(\d)", run("lconvert", path, "-of", "po"))
    strings: Strings = {}
    for context in root.iter("context"):
        for message in context.iter("message"):
            if message.find("translation[@type='vanished']") is not None:
                continue
            key = "/".join(e.findtext(name, "") for e, name in ((context, "name"), (message, "source")))
            forms = [form.text for form in message.iter("numerusform")]
            if language == "en":
                strings[key] = message.findtext("source")
            elif forms and not (all(forms) and count and len(forms) == int(count[1])):
                raise Fault(f"{key} has the forms {forms}")
            else:
                strings[key] = forms[-1] if forms else message.findtext("translation")
    return strings


def read_properties(path: Path, language: str) -> Strings:
    """Returns each value and, if it has arguments, whether MessageFormat refuses it."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Read.java").write_text(JAVA_READER)
        lines = run("java", f"{folder}/Read.java", path).splitlines()
    strings: Strings = {}
    for key, value, shown in ((bytes.fromhex(field).decode() for field in line.split(" ")) for line in lines):
        strings[key] = value
        if JAVA_PLACEHOLDER.search(value):
            strings[key + " is refused"] = shown == "refused"
        # An apostrophe that is not doubled hides the arguments after it. Some sources have that mistake.
        if language != "en" and JAVA_PLACEHOLDER.search(shown) and not re.search(r"(?<!')'\{", value):
            raise Fault(f"MessageFormat leaves an argument of {key} as it is")
    return strings


def read_catalog(path: Path, language: str) -> Strings:
    def value_of(node: Any) -> Any:
        if not isinstance(node, dict):
            return node
        members = {key: value_of(member) for key, member in node.items() if key != "stringUnit"}
        return {**members, "": node["stringUnit"]["value"]} if members and "stringUnit" in node else (
            members or node["stringUnit"]["value"])  # fmt: skip

    strings: Strings = {}
    for key, entry in json.loads(path.read_text())["strings"].items():
        localization = entry.get("localizations", {}).get(language)
        if localization or language == "en":
            strings.update(flatten(value_of(localization or key), key))
    return strings


def read_yaml(path: Path, language: str) -> Strings:
    ((root, content),) = yaml.safe_load(path.read_text()).items()
    if root != language:
        raise Fault(f"its language is {root}")
    return dict(flatten(content))


def read_json(path: Path, _: str) -> Strings:
    strings: Strings = {}
    for key, value in json.loads(path.read_text()).items():
        stem, _, category = key.rpartition("_")
        if "{{count}}" in value:
            strings.setdefault(stem, {})[category] = value
        else:
            strings[key] = value
    return strings


def read_xliff(path: Path, language: str) -> Strings:
    """Returns each source or target, with a placeholder for each inline code."""
    strings: Strings = {}
    for unit in ElementTree.parse(path).iterfind(".//{*}trans-unit"):
        text = unit.find("{*}source" if language == "en" else "{*}target")
        if text is not None:
            codes = "".join(f"⟦{code.get('id')}⟧{code.tail or ''}" for code in text)
            strings[unit.get("id", "")] = (text.text or "") + codes
    return strings


# Each format's reader, and the pattern of its placeholders.
FORMATS: dict[str, tuple[Callable[[Path, str], Strings], re.Pattern[str]]] = {
    ".xml": (read_android, PRINTF_PLACEHOLDER),
    ".ts": (read_qt, QT_PLACEHOLDER),
    ".properties": (read_properties, JAVA_PLACEHOLDER),
    ".strings": (lambda path, _: openstep_plist.loads(path.read_text()), PRINTF_PLACEHOLDER),
    ".stringsdict": (lambda path, _: dict(flatten(plistlib.loads(path.read_bytes()))), PRINTF_PLACEHOLDER),
    ".xcstrings": (read_catalog, PRINTF_PLACEHOLDER),
    ".yml": (read_yaml, RAILS_PLACEHOLDER),
    ".json": (read_json, RAILS_PLACEHOLDER),
    ".xlf": (read_xliff, XLIFF_CODE),
    ".sdlxliff": (read_xliff, XLIFF_CODE),
}
BILINGUAL = {".ts", ".xcstrings", ".xlf", ".sdlxliff"}
# What a translation adds to a bilingual file of XML: its targets, its language and its notes for review.
ADDED = re.compile(
    r'\s*<(target|translation)\b(?:[^<>]*/>|.*?</\1>)| (?:target-)?language="[^"]*"'
    r'|\s*<translatorcomment>nmtx: [^<]*</\w+>|\s*<note[^<>]* from="nmtx"[^<]*</note>',
    re.DOTALL,
)
# A line that no file of the format can hold.
BAD_LINES = {".properties": "a=\\u12", ".yml": "a: b: c", ".strings": '"a" "b";', ".xcstrings": "@", ".json": "@"}
# The names of days and months come from CLDR, and not from the translator.
CALENDAR = re.compile(r"(?:day|month)_names/")


@cache
def read(path: Path, language: str) -> Strings:
    return FORMATS[path.suffix][0](path, language)


def check_text(sources: list[Any], text: Any, pattern: re.Pattern[str], translator: str) -> None:
    """Checks a value against the source's, or against the forms of the source's plural."""

    def placeholders(value: str) -> list[str]:
        found = pattern.findall(value.replace("%%", "") if pattern == PRINTF_PLACEHOLDER else value)
        return sorted(re.sub(r"\d+\$", "", p) for p in (set(found) if pattern != PRINTF_PLACEHOLDER else found))

    if text in sources:
        return
    if not isinstance(text, str) or translator == "identity" and not re.search(r"plural,|\n|  ", str(sources)):
        raise Fault(f"{sources} became {text!r}")
    if placeholders(text) not in [placeholders(source) for source in sources]:
        raise Fault(f"{text!r} has other placeholders than {sources}")
    # A format string doubles its percent signs, a label its ampersands, and a pattern doubles or curls its apostrophes.
    plain = re.sub("'+|’", "'", text).replace("%%", "%")
    if "&&" in plain:
        plain = re.sub("&(&?)", r"\1", plain)
    if translator == "signs" and SIGNS not in " ".join(plain.split()) and "choice," not in text:
        raise Fault(f"{text!r} has lost the signs")


def check_file(source: Path, output: Path, totals: Counter[str]) -> Iterator[str]:
    """Yields the faults of one translation."""
    translator, language = output.parent.name.split("-")
    if translator == "identity" and source.suffix not in BILINGUAL:
        totals["files unchanged"] += 1
        if source.read_bytes() != output.read_bytes():
            yield "its bytes have changed"
        return
    before, after = read(source, "en"), read(output, language)
    if source.suffix == ".xcstrings":
        yield from check_other_languages(source, output, language)
        totals["strings left out"] += len(before.keys() - after.keys())
        before = {key: before[key] for key in after if key in before}
    elif source.suffix in BILINGUAL and ADDED.sub("", source.read_text()) != ADDED.sub("", output.read_text()):
        yield "more than its translations has changed"
    if before.keys() != after.keys():
        yield f"the keys differ in {sorted(before.keys() ^ after.keys())[:10]}"
        return
    totals["files"] += 1
    for key, old in before.items():
        new = after[key]
        if is_plural(old):
            totals["plurals"] += 1
            if set(new) != categories_of(language) | ({"zero"} & set(old)):
                yield f"{key} has the forms {list(new)}"
        for text in new.values() if is_plural(old) else [new]:
            sources = list(old.values()) if is_plural(old) else [old]
            totals["strings"] += isinstance(text, str)
            totals["of them changed"] += text not in sources
            try:
                check_text(sources, text, FORMATS[source.suffix][1], "" if CALENDAR.search(key) else translator)
            except Fault as fault:
                yield f"{key}: {fault}"


def check_other_languages(source: Path, output: Path, language: str) -> Iterator[str]:
    catalog = json.loads(output.read_text())
    for entry in catalog["strings"].values():
        entry.get("localizations", {}).pop(language, None)
        if entry.get("localizations") == {}:
            del entry["localizations"]
    if catalog != json.loads(source.read_text()):
        yield "more than the new language has changed"


def gather(documents: Path, folder: Path) -> None:
    """Copies the sources into a folder. A bilingual file loses the translations that would be kept."""
    shutil.copytree(ROOT / "internal/format/document/testdata/apps", folder)
    for name in REAL_FILES:
        text = (documents / name).read_text()
        if name.endswith(".xcstrings"):
            text = text.replace('"pt-BR" : {', '"qaa" : {').replace('"ja" : {', '"qab" : {')
        if name.endswith(".sdlxliff"):
            text = re.sub(r' (?:approved|target-language)="[^"]*"|\s*<target\b.*?</target>', "", text, flags=re.DOTALL)
        (folder / ("real-" + Path(name).name)).write_text(text)


def check_malformed(source: Path, folder: Path, infer: list[str]) -> Iterator[str]:
    """Puts a bad line into the middle of a file, which nmtx must then refuse with that line's number."""
    lines = source.read_text().split("\n")
    # In these formats the line must come between two entries, and in the others it may be anywhere.
    entry_start = re.compile({".properties": r"\w+=", ".yml": r" +\w+: \S", ".strings": '"'}.get(source.suffix, ""))
    at = next((i for i in range(len(lines) // 2, len(lines)) if entry_start.match(lines[i])), len(lines))
    indent = lines[at][: -len(lines[at].lstrip())] if at < len(lines) else ""
    lines.insert(at, indent + BAD_LINES.get(source.suffix, "<a =>"))
    (folder / source.name).write_text("\n".join(lines))
    before = set(folder.iterdir())
    command = [*infer, source.name, "--output", "out" + source.suffix]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode == 0 or f"{source.name}:{at + 1}: " not in result.stderr or set(folder.iterdir()) != before:
        yield f"malformed {source.name}, line {at + 1}: {result.stderr}"


def main() -> int:
    faults = 0
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        gather(Path(sys.argv[1]), folder / "source")
        sources = sorted((folder / "source").iterdir())
        runs = list(RUNS)
        run("go", "build", "-C", ROOT, "-o", folder / "pseudotranslate", "./scripts/pseudotranslate")
        for name in runs:
            run(folder / "pseudotranslate", *name.split("-"), folder / "source", folder / name)
        if len(sys.argv) > 2:
            infer = [os.path.abspath(sys.argv[2]), "infer", "--quiet", "--model", os.path.abspath(sys.argv[3])]
            runs.append("model-pt")
            for name in ("model-pt", "malformed"):
                (folder / name).mkdir()
            for source in sources:
                subprocess.run([*infer, source, "--output", folder / "model-pt" / source.name], check=True)
                for message in check_malformed(source, folder / "malformed", infer):
                    faults += 1
                    print(message)
            print(f"malformed: {len(sources)} files, {faults} not refused with their line")
        for name in runs:
            totals: Counter[str] = Counter()
            for source in sources:
                try:
                    found = list(check_file(source, folder / name / source.name, totals))
                except (Fault, ValueError, yaml.YAMLError, ElementTree.ParseError) as fault:
                    found = [str(fault)]
                faults += len(found)
                for message in found[:5]:
                    print(f"{name}/{source.name}: {message[:400]} (one of {len(found)})")
            print(name, dict(totals))
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
