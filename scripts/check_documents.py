"""Checks a folder that nmtx infer has translated against its source, with readers that share no code with nmtx.

    python scripts/check_documents.py SOURCE TRANSLATION

It needs msgfmt, and the packages translate-toolkit, html5lib and cmarkgfm, which is GitHub's Markdown.
It prints each fault and the totals by format, and exits with 1 if there was a fault.
"""

import json
import os
import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import cmarkgfm
import html5lib
from translate.storage import po, xliff, xliff2

# Elements that may change places with their neighbours, those whose text must stay, and attributes that are text.
INLINE = set(
    "a abbr acronym b bdi bdo big br cite code del dfn em font i img input ins kbd label mark q s samp small span "
    "strike strong sub sup time tt u var wbr comment".split()
)
VERBATIM = set("code kbd samp tt var pre textarea script style comment".split())
TEXT_ATTRIBUTES = set(
    "alt title placeholder label abbr aria-label aria-description aria-placeholder aria-roledescription aria-valuetext "
    "lang xml:lang".split()
)
TEXT_METADATA = re.compile(r"keywords|(?:og:|twitter:)?(?:title|description|image:alt|locale)")

FORMAT_FLAG = re.compile(r", (?!no-)[\w-]+-format")
FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
# What nmtx adds: the reason for a doubt, and the old address of a heading.
NOTE = re.compile(r"^nmtx: .*\n?", re.MULTILINE)
ANCHOR = re.compile(r'(?:<a id="[^"]*"></a>)+| \{#[^{}\s]+\}')


class Fault(Exception):
    """A way in which a translation is not its source with other text."""


def check_catalogue(source: Path, translation: Path, totals: Counter[str]) -> None:
    # Without --use-fuzzy, msgfmt would check none of the new translations.
    command = ["msgfmt", "--check", "--use-fuzzy", "--output-file", os.devnull, str(translation)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise Fault(result.stderr)
    before, after = ([u for u in po.pofile.parsefile(str(p)).units if not u.isheader()] for p in (source, translation))
    for old, new in zip(before, after, strict=True):
        old_notes, new_notes = (NOTE.sub("", entry.getnotes()).strip() for entry in (old, new))
        if (old.getid(), old.getlocations(), old_notes) != (new.getid(), new.getlocations(), new_notes):
            raise Fault(f"the entry of {old.source!r} has changed")
        if old.target and str(old) != str(new):
            raise Fault(f"the translation of {old.source!r} has changed")
        if not old.target and new.target:
            if not new.isfuzzy():
                raise Fault(f"the translation of {old.source!r} is not fuzzy")
            totals["new messages"] += 1
            totals["of them format strings"] += bool(FORMAT_FLAG.search("".join(new.typecomments)))
            totals["of them plurals"] += new.hasplural()


def check_xliff(source: Path, translation: Path, totals: Counter[str]) -> None:
    is_second_version = b"urn:oasis:names:tc:xliff:document:2" in source.read_bytes()
    store = xliff2.Xliff2File if is_second_version else xliff.xlifffile
    before, after = (store.parsestring(p.read_bytes()).units for p in (source, translation))
    for old, new in zip(before, after, strict=True):
        if old.source != new.source or old.target and old.target != new.target:
            raise Fault(f"the unit of {old.source!r} has changed")
        if old.source.strip() and old.istranslatable() and not old.target:
            if not new.target and not new.getnotes():
                raise Fault(f"{old.source!r} has no target, and no note that says why")
            totals["new targets, version 2" if is_second_version else "new targets, version 1"] += 1


def name_of(element: Element) -> str:
    return element.tag if isinstance(element.tag, str) else "comment"


def outline(element: Element, path: str, lines: list[str]) -> None:
    """Adds a line for an element and for each below it. Each run of inline elements is sorted."""
    name = name_of(element)
    attributes = {key: "" if key in TEXT_ATTRIBUTES else value for key, value in element.attrib.items()}
    if name == "meta" and TEXT_METADATA.fullmatch(attributes.get("name", attributes.get("property", "")).lower()):
        attributes["content"] = ""
    if name == "option":
        attributes.setdefault("value", " ".join("".join(element.itertext()).split()))
    if name == "input" and attributes.get("type") in ("submit", "reset", "button"):
        attributes["value"] = ""
    text = "".join(element.itertext()) if name in VERBATIM else ""
    lines.append(f"{path}/{name} {sorted(attributes.items())} {text!r}")
    run: list[list[str]] = []
    for child in element:
        below: list[str] = []
        outline(child, f"{path}/{name}", below)
        if name_of(child) in INLINE:
            run.append(below)
        else:
            lines += [line for inline in sorted(run) for line in inline] + below
            run = []
    lines += [line for inline in sorted(run) for line in inline]


def compare_trees(source: bytes | str, translation: bytes | str, totals: Counter[str]) -> None:
    before: list[str] = []
    after: list[str] = []
    outline(html5lib.parse(source, namespaceHTMLElements=False), "", before)
    outline(html5lib.parse(translation, namespaceHTMLElements=False), "", after)
    for old, new in zip([*before, "the end"], [*after, "the end"], strict=False):
        if old != new:
            raise Fault(f"{old:.200} became {new:.200}")
    totals["elements"] += len(before)


def check_html(source: Path, translation: Path, totals: Counter[str]) -> None:
    compare_trees(source.read_bytes(), translation.read_bytes(), totals)


def page_of(markdown: Path) -> str:
    """Returns a file as HTML, without its front matter and the anchors of its headings."""
    text = ANCHOR.sub("", FRONT_MATTER.sub("", markdown.read_text(encoding="utf-8-sig")))
    options = cmarkgfm.Options.CMARK_OPT_UNSAFE | cmarkgfm.Options.CMARK_OPT_FOOTNOTES
    return cmarkgfm.markdown_to_html_with_extensions(text, options, ["table", "autolink", "strikethrough", "tasklist"])


def check_markdown(source: Path, translation: Path, totals: Counter[str]) -> None:
    compare_trees(page_of(source), page_of(translation), totals)


def without_strings(value: Any) -> Any:
    if isinstance(value, dict):
        return [(key, without_strings(member)) for key, member in value.items()]
    if isinstance(value, list):
        return [without_strings(member) for member in value]
    return "" if isinstance(value, str) else value


def check_json(source: Path, translation: Path, totals: Counter[str]) -> None:
    before, after = (without_strings(json.loads(p.read_bytes())) for p in (source, translation))
    if before != after:
        raise Fault("the keys or the values' types have changed")


CHECKS: dict[str, tuple[str, Callable[[Path, Path, Counter[str]], None]]] = {
    ".po": ("po", check_catalogue),
    ".pot": ("po", check_catalogue),
    ".xlf": ("xliff", check_xliff),
    ".xliff": ("xliff", check_xliff),
    ".html": ("html", check_html),
    ".md": ("markdown", check_markdown),
    ".json": ("json", check_json),
}


def main(sources: Path, translations: Path) -> int:
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for source in sorted(p for p in sources.rglob("*") if p.suffix in CHECKS):
        relative = source.relative_to(sources)
        if any(part.startswith(".") for part in relative.parts):
            continue  # nmtx leaves out hidden files
        name, check = CHECKS[source.suffix]
        translation = translations / relative
        totals[name]["files"] += 1
        try:
            check(source, translation, totals[name])
        except (Fault, OSError, SyntaxError, ValueError) as fault:
            totals[name]["faulty files"] += 1
            print(f"{translation}: {fault}")
    for name, counts in sorted(totals.items()):
        print(name, dict(counts))
    return int(any(counts["faulty files"] for counts in totals.values()))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
