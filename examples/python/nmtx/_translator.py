"""The package's one public class."""

import os
from collections.abc import Iterable
from pathlib import Path

import regex

from ._line import Line
from ._modelfile import MAX_BYTES, read_info
from ._review import count_faults
from ._search import Search

MAX_BEAM = 1000
MAX_LINE_BYTES = 64 << 10
WINDOW = 1000  # the number of lines that are translated together


class Translator:
    """Translates with an imported model, or one that was trained with --preset or --pieces. Threads may share it."""

    def __init__(self, path: str | os.PathLike[str], *, beam: int | None = None) -> None:
        """Raises ValueError for a file that is damaged or foreign, or whose model needs what this package lacks."""
        if beam is not None and (type(beam) is not int or not 1 <= beam <= MAX_BEAM):
            raise ValueError(f"beam is {beam!r}; it must be a whole number from 1 to {MAX_BEAM}")
        file = Path(path)
        if file.stat().st_size > MAX_BYTES:
            raise ValueError(f"{file}: it is over 2 GiB, the limit of an ONNX file")
        model = file.read_bytes()
        try:
            self._info = read_info(model)
        except ValueError as error:
            raise ValueError(f"{file}: {error}") from None
        self._search = Search(model, self._info, beam or self._info.beam)

    def translate(self, texts: Iterable[str]) -> list[str]:
        """Returns a translation for each text. A text may have many sentences and lines, each line of up to 64 KiB."""
        if isinstance(texts, str | bytes):
            raise TypeError('translate takes a list of strings, such as ["Raw text."]')
        by_text = [_lines_of(text, i) for i, text in enumerate(texts)]
        lines = [line for text in by_text for line in text]
        translated = (
            translation
            for start in range(0, len(lines), WINDOW)
            for translation in self._translate_lines(lines[start : start + WINDOW])
        )
        return ["\n".join(next(translated) for _ in text) for text in by_text]

    def _translate_lines(self, texts: list[str]) -> list[str]:
        lines = [Line(text, self._info) for text in texts]
        self._search_lines(lines)
        for line in lines:
            line.recut()
        self._search_lines(lines)
        return [line.translation() for line in lines]

    def _search_lines(self, lines: list[Line]) -> None:
        """Gives each sentence that waits for one the best of its hypotheses that have the fewest faults."""
        sentences = [sentence for line in lines for sentence in line.waiting()]
        beams = self._search.run([sentence.ids for sentence in sentences])
        for sentence, hypotheses in zip(sentences, beams, strict=True):
            faults = [count_faults(sentence, hypothesis, self._info) for hypothesis in hypotheses]
            sentence.best = hypotheses[faults.index(min(faults))]


def _lines_of(text: str, place: int) -> list[str]:
    if not isinstance(text, str):
        raise TypeError(f"texts[{place}] is of type {type(text).__name__}; it must be a string")
    if regex.search(r"[\0\p{Cs}]", text):
        raise ValueError(f"texts[{place}] has a NUL or half a surrogate pair; check its encoding")
    lines = regex.split(r"\r\n?|\n", text.removeprefix("\ufeff"))
    if any(len(line.encode()) > MAX_LINE_BYTES for line in lines):
        raise ValueError(f"texts[{place}] has a line of over 64 KiB; break it into paragraphs")
    return lines
