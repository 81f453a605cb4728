"""Wraps the same lines in each kind of document, so that a document's time can be set beside that of plain text."""

import io
import json
import zipfile
from collections.abc import Callable
from html import escape
from typing import NamedTuple

OFFICE = "http://schemas.openxmlformats.org"


class Kind(NamedTuple):
    extension: str
    # entry writes the line that has a given number, and frame has {} where all the entries go.
    entry: Callable[[int, str], str]
    frame: str = "{}"


def quoted(line: str) -> str:
    return json.dumps(line, ensure_ascii=False)


def text(line: str) -> str:
    return escape(line, quote=False)


def cue(number: int, line: str) -> str:
    start = f"{number // 600:02}:{number // 10 % 60:02}:{number % 10 * 6:02}"
    return f"{number + 1}\n{start},000 --> {start},900\n{line}\n"


def android_string(number: int, line: str) -> str:
    content = text(quoted(line)[1:-1]).replace("'", "\\'")
    return f'<string name="s{number}" formatted="false">{content}</string>'


# The keys are the values of --input-format.
KINDS = {
    "html": Kind("html", lambda _, line: f"<p>{text(line)}</p>"),
    "markdown": Kind("md", lambda _, line: f"{line}\n"),
    "srt": Kind("srt", cue),
    "po": Kind("po", lambda i, line: f'msgctxt "s{i}"\nmsgid {quoted(line)}\nmsgstr ""\n'),
    "json": Kind("json", lambda i, line: f'{"," * (i > 0)}"s{i}": {quoted(line)}', "{{}}"),
    "yaml": Kind("yml", lambda i, line: f"  s{i}: {quoted(line)}", "en:\n{}"),
    "properties": Kind("properties", lambda i, line: f"s{i}={line}"),
    "strings": Kind("strings", lambda i, line: f'"s{i}" = {quoted(line)};'),
    "android": Kind("xml", android_string, "<resources>{}</resources>"),
    "qt": Kind(
        "ts",
        lambda i, line: f'<message id="s{i}"><source>{text(line)}</source><translation type="unfinished"/></message>',
        '<TS version="2.1"><context><name>Main</name>{}</context></TS>',
    ),
    "xliff": Kind(
        "xlf",
        lambda i, line: f'<trans-unit id="s{i}"><source>{text(line)}</source></trans-unit>',
        '<xliff version="1.2"><file source-language="en"><body>{}</body></file></xliff>',
    ),
    "docx": Kind(
        "docx",
        lambda _, line: f"<w:p><w:r><w:t>{text(line)}</w:t></w:r></w:p>",
        f'<w:document xmlns:w="{OFFICE}/wordprocessingml/2006/main"><w:body>{{}}</w:body></w:document>',
    ),
}


def document(name: str, lines: list[str]) -> bytes:
    kind = KINDS[name]
    content = kind.frame.replace("{}", "".join(kind.entry(i, line) + "\n" for i, line in enumerate(lines))).encode()
    return word_file(content) if name == "docx" else content


def word_file(body: bytes) -> bytes:
    file, part = io.BytesIO(), "word/document.xml"
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "[Content_Types].xml",
            f'<Types xmlns="{OFFICE}/package/2006/content-types"><Override PartName="/{part}" ContentType='
            '"application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>',
        )
        archive.writestr(
            "_rels/.rels",
            f'<Relationships xmlns="{OFFICE}/package/2006/relationships"><Relationship Id="r1" Target="{part}" '
            f'Type="{OFFICE}/officeDocument/2006/relationships/officeDocument"/></Relationships>',
        )
        archive.writestr(part, body)
    return file.getvalue()
