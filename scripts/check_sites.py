"""Checks a translated site or folder of Jinja templates against its source, with no code of nmtx.

    python scripts/check_sites.py built SOURCE_HTML TRANSLATED_HTML
    python scripts/check_sites.py jinja SOURCE_TEMPLATES TRANSLATED_TEMPLATES

"built" takes what a generator such as Hugo or MkDocs made of each. Every page must have the same code blocks and links,
and the site the same inline code and no more broken links than before. "jinja" needs the package jinja2. Every
template must still compile, with the same statements in the same order and the same expressions.
It prints each fault and the totals, and exits with 1 if there was a fault.
"""

import sys
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit


class Page(HTMLParser):
    """The code, links and anchors of one page."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.code: dict[str, list[str]] = {"pre": [], "code": []}
        self.links: list[str] = []
        self.anchors: set[str] = set()
        self.open_code = ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        self.anchors.update(values[name] for name in ("id", "name") if name in values)
        if tag in ("a", "img"):
            self.links.append(values.get("href", values.get("src", "")))
        if tag in self.code and not self.open_code:
            self.open_code = tag
            self.code[tag].append("")

    def handle_endtag(self, tag: str) -> None:
        if tag == self.open_code:
            self.open_code = ""

    def handle_data(self, data: str) -> None:
        if self.open_code:
            self.code[self.open_code][-1] += data

    def outside_links(self) -> set[str]:
        return {link for link in self.links if urlsplit(link).scheme}


def read_site(root: Path) -> dict[str, Page]:
    return {"/" + path.relative_to(root).as_posix(): Page(path) for path in sorted(root.rglob("*.html"))}


def broken_links(root: Path, pages: dict[str, Page]) -> set[tuple[str, str]]:
    """Returns each page and link that leads to no file of the site, or to no anchor in it."""
    broken = set()
    for name, page in pages.items():
        for link in set(page.links):
            address = urlsplit(urljoin(name, link))
            if address.scheme or address.netloc:
                continue
            path = unquote(address.path)
            target = pages.get(path) or pages.get(path.rstrip("/") + "/index.html")
            if target is None:
                arrives = (root / path.lstrip("/")).is_file()
            else:
                arrives = not address.fragment or unquote(address.fragment) in target.anchors
            if not arrives:
                broken.add((name, link))
    return broken


def check_built(source: Path, translation: Path, totals: Counter[str]) -> list[str]:
    before, after = read_site(source), read_site(translation)
    faults = [f"{name} is in only one of the sites" for name in sorted(before.keys() ^ after.keys())]
    for name in sorted(before.keys() & after.keys()):
        old, new = before[name], after[name]
        totals.update(pages=1, code_blocks=len(old.code["pre"]), inline_code=len(old.code["code"]))
        totals.update(links=len(old.links))
        if old.code["pre"] != new.code["pre"]:
            faults.append(f"{name}: other code blocks: {set(old.code['pre']) ^ set(new.code['pre'])!r:.300}")
        if lost := old.outside_links() - new.outside_links():
            faults.append(f"{name}: lost links: {lost!r:.300}")
    # Inline code may move to another page of a list that is sorted by title.
    old_code, new_code = ({code for page in site.values() for code in page.code["code"]} for site in (before, after))
    faults += [f"the inline code {code!r} is in only one of the sites" for code in sorted(old_code ^ new_code)]
    broken_before, broken_after = broken_links(source, before), broken_links(translation, after)
    totals.update(broken_links_before=len(broken_before), broken_links_after=len(broken_after))
    return faults + [f"{name}: {link} is newly broken" for name, link in sorted(broken_after - broken_before)]


def logic_of(template: str) -> tuple[list[str], list[str]]:
    """Compiles a template, and returns its statements in order and its expressions sorted."""
    import jinja2

    environment = jinja2.Environment(extensions=["jinja2.ext.i18n", "jinja2.ext.do", "jinja2.ext.loopcontrols"])
    environment.parse(template)
    tags: dict[str, list[str]] = {"block": [], "variable": []}
    current = ""
    for _, kind, text in environment.lex(template):
        if kind in ("block_begin", "variable_begin"):
            current = kind.removesuffix("_begin")
            tags[current].append("")
        elif kind in ("block_end", "variable_end"):
            current = ""
        elif current:
            tags[current][-1] += text
    return tags["block"], sorted(tags["variable"])


def check_jinja(source: Path, translation: Path, totals: Counter[str]) -> list[str]:
    import jinja2

    faults = []
    for path in sorted(source.rglob("*.html")):
        name = path.relative_to(source)
        old, new = (p.read_text(encoding="utf-8") for p in (path, translation / name))
        statements, expressions = logic_of(old)
        totals.update(templates=1, changed=int(old != new), statements=len(statements), expressions=len(expressions))
        try:
            if logic_of(new) != (statements, expressions):
                faults.append(f"{name}: other statements or expressions")
        except jinja2.TemplateSyntaxError as error:
            faults.append(f"{name}:{error.lineno}: {error}")
    return faults


def main(arguments: list[str]) -> int:
    checks = {"built": check_built, "jinja": check_jinja}
    if len(arguments) != 3 or arguments[0] not in checks:
        sys.exit(__doc__)
    totals: Counter[str] = Counter()
    faults = checks[arguments[0]](Path(arguments[1]), Path(arguments[2]), totals)
    if not totals["pages"] + totals["templates"]:
        faults.append("there is nothing to compare")
    print(*faults, f"{len(faults)} faults; {dict(totals)}", sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
