"""Measures office files against the same text in simpler formats. The sentences come from the folder NMTX_DATA.

    python scripts/measure_office.py --model en-pt.onnx tags WORK
    python scripts/measure_office.py --model en-pt.onnx write WORK
    python scripts/measure_office.py --model en-pt.onnx time WORK/pages300.txt WORK/pages300.docx

tags makes one word of each sentence bold, and counts the translations that equal those of an HTML page, bold and all.
write makes long documents and sheets, and their plain text. time prints the time and memory that each file takes.
"""

import argparse
import gzip
import html
import itertools
import os
import random
import re
import subprocess
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import docx
import openpyxl
import pptx
from check_office import convert
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

Runs = list[tuple[str, bool]]  # each a text, and whether it is bold
WORDS_IN_PAGE = 500


def sentences(name: str) -> list[str]:
    path = Path(os.environ["NMTX_DATA"], name)
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return list(
        dict.fromkeys(" ".join(line.split()) for line in content.decode().splitlines()[:20_000] if line.strip())
    )


def cut(text: str, chance: random.Random, has_bold: bool) -> Runs:
    """Returns a text as runs that end anywhere, as editing leaves them."""
    words = list(re.finditer(r"\b[A-Za-z]{3,}\b", text))
    start, end = chance.choice(words).span() if has_bold and words else (0, 0)
    cuts = sorted({0, start, end, len(text), *(chance.randrange(len(text)) for _ in range(1 + len(text) // 60))})
    return [(text[a:b], start <= a < end) for a, b in itertools.pairwise(cuts)]


def as_html(runs: Iterable[tuple[str, object]]) -> str:
    pieces = (f"<b>{html.escape(text, False)}</b>" if bold else html.escape(text, False) for text, bold in runs)
    return "".join(pieces).replace("</b><b>", "")


def write_word(path: Path, paragraphs: list[Runs]) -> None:
    document = docx.Document()
    end = document.add_paragraph()  # adding a paragraph at the end takes longer and longer
    for runs in paragraphs:
        paragraph = end.insert_paragraph_before()
        for text, bold in runs:
            paragraph.add_run(text).bold = bold or None
    document.save(str(path))


def write_slide(path: Path, paragraphs: list[Runs]) -> None:
    deck: Any = pptx.Presentation()
    frame = deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text_frame
    for runs in paragraphs:
        paragraph = frame.add_paragraph()
        for text, bold in runs:
            run = paragraph.add_run()
            run.text, run.font.bold = text, bold or None
    deck.save(path)


def write_sheet(path: Path, rows: Iterable[list[Any]]) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(path)


def read_paragraphs(path: Path) -> list[str]:
    """Returns the paragraphs of a file as HTML."""
    if path.suffix == ".html":
        return [line[3:-4].replace("&nbsp;", "\u00a0") for line in path.read_text().splitlines()]
    if path.suffix == ".xlsx":
        cells: Any = [row[0] for row in openpyxl.load_workbook(path, rich_text=True).worksheets[0]]
        blocks = ([cell.value] if isinstance(cell.value, str) else cell.value for cell in cells)
        return [as_html((str(b), isinstance(b, TextBlock) and b.font.b) for b in cell) for cell in blocks]
    reader: Any = pptx.Presentation if path.suffix == ".pptx" else docx.Document
    holder = reader(path).slides[0].placeholders[1].text_frame if path.suffix == ".pptx" else reader(str(path))
    return [as_html((run.text, run.font.bold) for run in p.runs) for p in holder.paragraphs if p.text]


def tags(infer: list[str], work: Path) -> None:
    chance = random.Random(1)
    paragraphs = [cut(sentence, chance, True) for sentence in sentences("flores/test.en")[:500]]
    source = work / "source"
    source.mkdir(parents=True)
    (source / "a.html").write_text("".join(f"<p>{as_html(runs)}</p>\n" for runs in paragraphs))
    write_word(source / "a.docx", paragraphs)
    write_slide(source / "a.pptx", paragraphs)
    # openpyxl loses a run that is only a space, so runs that look alike are joined.
    joined = ([("".join(t for t, _ in g), b) for b, g in itertools.groupby(p, lambda run: run[1])] for p in paragraphs)
    rich = (CellRichText([TextBlock(InlineFont(b=True), t) if b else t for t, b in runs]) for runs in joined)
    write_sheet(source / "a.xlsx", ([cell] for cell in rich))
    convert([source / "a.docx"], "odt", work)
    (work / "odt/a.odt").rename(source / "b.odt")
    subprocess.run([*infer, source, "--output", work / "translated"], check=True)
    convert([work / "translated/b.odt"], "docx", work)

    expected = read_paragraphs(work / "translated/a.html")
    for kind, path in {
        "DOCX": "translated/a.docx",
        "PPTX": "translated/a.pptx",
        "XLSX": "translated/a.xlsx",
        "ODT": "docx/b.docx",
    }.items():
        pairs = list(zip(expected, read_paragraphs(work / path), strict=True))
        others = [pair for pair in pairs if pair[0] != pair[1]]
        print(
            f"{kind}: {len(pairs) - len(others)} of {len(pairs)} as in HTML", *itertools.chain(*others[:3]), sep="\n  "
        )


def write(work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    chance, lines = random.Random(1), sentences("europarl/train.en.gz")
    texts = [" ".join(lines[i : i + 4]) for i in range(0, len(lines), 4)]
    totals = list(itertools.accumulate(len(text.split()) for text in texts))
    for pages in 30, 300:
        chosen = [text for text, total in zip(texts, totals, strict=True) if total <= pages * WORDS_IN_PAGE]
        (work / f"pages{pages}.txt").write_text("\n".join(chosen) + "\n")
        write_word(work / f"pages{pages}.docx", [cut(text, chance, i % 3 == 0) for i, text in enumerate(chosen)])
    words = (re.findall(r"\b[a-z]{2,}\b", line) for line in lines)
    labels = list(dict.fromkeys(" ".join(w[i : i + 3]).capitalize() for w in words for i in range(len(w) - 2)))
    for count in 10_000, 100_000:
        assert len(labels) >= count, "the corpus is too small"
        (work / f"rows{count}.txt").write_text("\n".join(labels[:count]) + "\n")
        rows = ([i, label, i % 17, i / 8, f"=C{i}*D{i}"] for i, label in enumerate(labels[:count], 1))
        write_sheet(work / f"rows{count}.xlsx", rows)


def measure(infer: list[str], path: Path) -> None:
    output = path.with_stem(path.stem + ".out")
    output.unlink(missing_ok=True)
    start = time.perf_counter()
    _, status, usage = os.wait4(os.spawnvp(os.P_NOWAIT, infer[0], [*infer, str(path), f"--output={output}"]), 0)
    assert status == 0, f"nmtx failed on {path}"
    seconds, processor = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    print(f"{path.name}: {seconds:.2f} s, {processor:.2f} s of CPU, {usage.ru_maxrss >> 10} MiB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--nmtx", default="nmtx")
    parser.add_argument("--model", required=True, help="a model from English")
    parser.add_argument("measure", choices=["tags", "write", "time"])
    parser.add_argument("paths", type=Path, nargs="+")
    args = parser.parse_args()
    infer = [args.nmtx, "infer", "--quiet", f"--model={args.model}"]
    if args.measure == "tags":
        tags(infer, args.paths[0])
    elif args.measure == "write":
        write(args.paths[0])
    else:
        for path in args.paths:
            measure(infer, path)


if __name__ == "__main__":
    main()
