"""Translates office files and e-books in three ways, and checks them with programs that share no code with nmtx.

    python scripts/check_office.py --nmtx bin/nmtx --model en-pt.onnx DOCUMENTS WORK

The translators are the model, one that writes nonsense, and one that returns its input. Each translation must have the
paragraphs, tables, pictures, links and computed values of its source, and the last must render as its source does.
WORK gets the translations, and in pages/ a picture of each first page beside the model's.
It needs Go, LibreOffice, epubcheck, pdftoppm, and the packages python-docx, python-pptx and openpyxl.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import docx
import office_samples
import openpyxl
import pptx
from PIL import Image, ImageChops

Facts = dict[str, Any]

OPEN_DOCUMENT = {".docx": "odt", ".pptx": "odp", ".xlsx": "ods", ".odt": "odt", ".odp": "odp", ".ods": "ods"}
COUNTED = "p h table table-row image object frame note annotation bookmark-start list-item page".split()
VOLATILE = re.compile(r"\b(?:NOW|TODAY|RAND\w*)\(")
# LibreOffice would otherwise show the values that a file has cached.
RECALCULATE = "".join(
    f'<item oor:path="/org.openoffice.Office.Calc/Formula/Load"><prop oor:name="{name}"><value>0</value></prop></item>'
    for name in ("OOXMLRecalcMode", "ODFRecalcMode")
)


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def convert(files: Iterable[Path], extension: str, work: Path) -> None:
    """Converts files with one call of LibreOffice, each into a folder that is named after the extension."""
    settings = work / "profile/user/registrymodifications.xcu"
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text(f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{RECALCULATE}</oor:items>')
    profile = f"-env:UserInstallation={(work / 'profile').resolve().as_uri()}"
    run("soffice", profile, "--headless", "--convert-to", extension, "--outdir", work / extension, *files)


def local(name: str) -> str:
    return name.rpartition("}")[2]


def libreoffice_facts(flat: Path) -> Facts:
    body = next(e for e in ElementTree.parse(flat).getroot() if local(e.tag) == "body")
    elements = [(local(e.tag), {local(name): value for name, value in e.items()}, e) for e in body.iter()]
    cells = [(a, "".join(e.itertext()).strip()) for tag, a, e in elements if tag == "table-cell"]
    return {
        "elements in LibreOffice": Counter(tag for tag, _, _ in elements if tag in COUNTED),
        "links in LibreOffice": {a["href"] for tag, a, _ in elements if tag == "a"},
        "numbers": [a["value"] for a, _ in cells if "value" in a and "formula" not in a],
        "computed values": [
            (a["formula"], a.get("value", text))
            for a, text in cells
            if "formula" in a and not VOLATILE.search(a["formula"])
        ],
    }


def word_facts(path: Path) -> Facts:
    document = docx.Document(str(path))
    counted = "p tbl drawing pict footnoteReference endnoteReference commentReference fldChar ins del sdt".split()
    return {
        "paragraphs": [p.style.name if p.style else "" for p in document.paragraphs],
        "tables": [(len(t.rows), len(t.columns)) for t in document.tables],
        "links": sorted(link.url for p in document.paragraphs for link in p.hyperlinks),
        "elements": {name: len(document.element.xpath(f"//w:{name}")) for name in counted},
        "codes and deletions": sorted(document.element.xpath("//w:instrText/text() | //w:delText/text()")),
    }


def slide_facts(path: Path) -> Facts:
    slides = pptx.Presentation(str(path)).slides
    shapes: list[Any] = [shape for slide in slides for shape in slide.shapes]
    return {
        "shapes": [(s.shape_id, len(s.text_frame.paragraphs) if s.has_text_frame else 0) for s in shapes],
        "charts": [[series.values for series in s.chart.series] for s in shapes if s.has_chart],
        "links": [set(slide.element.xpath("//a:hlinkClick/@r:id")) for slide in slides],
        "notes": [slide.has_notes_slide for slide in slides],
    }


def sheet_facts(path: Path) -> Facts:
    def cells(cached: bool) -> list[Any]:
        return [cell for sheet in openpyxl.load_workbook(path, data_only=cached) for row in sheet for cell in row]

    def has_own_headings(sheet: Any, table: Any) -> bool:
        names = table.column_names
        return names == [cell.value for cell in sheet[table.ref][0]] and len(set(map(str.lower, names))) == len(names)

    return {
        "tables that Excel takes": [
            has_own_headings(sheet, table) for sheet in openpyxl.load_workbook(path) for table in sheet.tables.values()
        ],
        "cells": [
            (cell.coordinate, cell.data_type, bool(cell.comment), cell.data_type == "s" or (cell.value, cached.value))
            for cell, cached in zip(cells(False), cells(True), strict=True)
        ],
    }


def book_facts(path: Path) -> Facts:
    with zipfile.ZipFile(path) as book:
        pages = [ElementTree.fromstring(book.read(name)) for name in book.namelist() if name.endswith(".xhtml")]
    return {"elements": [Counter((e.tag, e.get("href"), e.get("src")) for e in page.iter()) for page in pages]}


def book_faults(path: Path) -> Counter[str]:
    program = shutil.which("epubcheck") or "epubcheck"
    java = ["java", "-jar"] if zipfile.is_zipfile(program) else []  # Debian installs the bare archive
    report = subprocess.run([*java, program, "--quiet", "--json", "-", path], capture_output=True, check=False).stdout
    return Counter({m["ID"]: len(m["locations"]) + m["additionalLocations"] for m in json.loads(report)["messages"]})


READERS: dict[str, Callable[[Path], Facts]] = {
    ".docx": word_facts,
    ".pptx": slide_facts,
    ".xlsx": sheet_facts,
    ".epub": book_facts,
}


def facts_of(path: Path, work: Path) -> Facts:
    with zipfile.ZipFile(path) as archive:
        facts: Facts = {"parts": archive.namelist()}
        facts["parts that are not XML"] = [
            part.CRC for part in archive.infolist() if not part.filename.endswith((".xml", ".xhtml", ".opf", ".ncx"))
        ]
    if path.suffix in READERS:
        facts |= READERS[path.suffix](path)
    if path.suffix in OPEN_DOCUMENT:
        flat = "f" + OPEN_DOCUMENT[path.suffix]
        facts |= libreoffice_facts(work / flat / f"{path.stem}.{flat}")
    return facts


def pages_of(path: Path, work: Path) -> list[Image.Image]:
    pdf = work / "pdf" / f"{path.stem}.pdf"
    run("pdftoppm", "-r", "60", pdf, pdf.with_suffix(""))
    return [Image.open(page) for page in sorted(pdf.parent.glob(f"{path.stem}-[0-9]*.ppm"))]


def compare(source: Path, translations: dict[str, Path], work: Path) -> Iterator[str]:
    """Yields the ways in which the translations of one file differ from it."""
    expected = facts_of(source, work)
    known_faults = book_faults(source) if source.suffix == ".epub" else None
    for translator, path in translations.items():
        for name, found in facts_of(path, work).items():
            if found != expected[name]:
                yield f"{translator}: other {name}: {str(found)[:300]}, not {str(expected[name])[:300]}"
        if known_faults is not None and (new := book_faults(path) - known_faults):
            yield f"{translator}: epubcheck finds {dict(new)}"
    if source.suffix == ".epub":
        return
    before, same, after = (pages_of(path, work) for path in (source, translations["same"], translations["model"]))
    if len(before) != len(same) or any(
        ImageChops.difference(*pair).getbbox() for pair in zip(before, same, strict=True)
    ):
        yield "same: it renders otherwise"
    both = Image.new("RGB", (2 * before[0].width + 4, before[0].height))
    both.paste(before[0])
    both.paste(after[0], (before[0].width + 4, 0))
    both.save(work / "pages" / f"{Path(source.stem).stem}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--nmtx", default="nmtx")
    parser.add_argument("--model", required=True, help="a model from English")
    parser.add_argument("--to", default="pt", help="its target language")
    parser.add_argument("documents", type=Path)
    parser.add_argument("work", type=Path, help="a new folder")
    args = parser.parse_args()
    work: Path = args.work

    sources = Path(shutil.copytree(args.documents, work / "source"))
    for sample in office_samples.write_all(sources):
        convert([sample], OPEN_DOCUMENT[sample.suffix], work)
        shutil.move(next((work / OPEN_DOCUMENT[sample.suffix]).iterdir()), sources)
    run(args.nmtx, "infer", "--quiet", "--model", args.model, sources, "--output", work / "model")
    for translator, language in ("nonsense", args.to), ("same", ""):  # a new language would change the dates
        run("go", "run", "./scripts/pseudotranslate", translator, language, sources, work / translator)

    # LibreOffice names what it writes by the stem alone, so each file gets a stem of its own.
    names = sorted(path.name for path in sources.iterdir())
    for folder in "all", "pages":
        (work / folder).mkdir()
    versions = {
        name: {
            version: Path(shutil.copy(work / version / name, work / "all" / f"{name}.{version}{Path(name).suffix}"))
            for version in ("source", "model", "nonsense", "same")
        }
        for name in names
    }
    files = sorted((work / "all").iterdir())
    for kind in "odt", "odp", "ods":
        convert([path for path in files if OPEN_DOCUMENT.get(path.suffix) == kind], "f" + kind, work)
    convert([path for path in files if path.suffix in OPEN_DOCUMENT and ".nonsense." not in path.name], "pdf", work)

    faulty = 0
    for name, translations in versions.items():
        faults = list(compare(translations.pop("source"), translations, work))
        faulty += bool(faults)
        for fault in faults:
            print(f"{name}: {fault}", flush=True)
    print(f"{len(names) - faulty} of {len(names)} files pass")
    sys.exit(1 if faulty else 0)


if __name__ == "__main__":
    main()
