"""Writes out the tokens of a translation, as internal/token/codec does."""

from dataclasses import dataclass

import regex

from ._letters import GAP, has_token
from ._modelfile import CONTROLS, UNKNOWN, Info
from ._source import Hypothesis, Sentence


@dataclass
class Draft:
    """The translation of a sentence, open to corrections."""

    sentence: Sentence
    text: str  # with a GAP for each unknown token
    links: list[int]  # for each character, the offset in the sentence's text that it attended to

    def replace(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]
        self.links[start:end] = [self.links[start]] * len(text)


def write(sentence: Sentence, hypothesis: Hypothesis, info: Info) -> Draft:
    tokens = [GAP if i == UNKNOWN else "" if i < CONTROLS else info.target_tokens[i] for i in hypothesis.ids]
    text = ""
    links = []
    for written, position in zip(info.target_pieces.decode(tokens), hypothesis.attended, strict=True):
        offset = sentence.offsets[position]
        rest = sentence.text[offset:].lstrip()
        text += written
        links += [len(sentence.text) - len(rest) if rest else offset] * len(written)
    text = _one_line(text).rstrip()
    start = len(text) - len(text.lstrip())
    return Draft(sentence, text[start:], links[start : len(text)])


def best_draft(sentence: Sentence, info: Info) -> Draft:
    """Copies a sentence for which the model wrote nothing to read."""
    draft = write(sentence, sentence.best, info)
    if has_token(draft.text):
        return draft
    return Draft(sentence, _one_line(sentence.text), list(range(len(sentence.text))))


def _one_line(text: str) -> str:
    """Turns line breaks and other control characters, which byte pieces can spell, into spaces."""
    return regex.sub(r"[\p{Cc}\u2028\u2029]", " ", text)
