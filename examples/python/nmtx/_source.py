"""Cuts a line into sentences of tokens that are no longer than the model takes, as internal/token/codec does."""

from dataclasses import dataclass, field

from ._modelfile import UNKNOWN, Info
from ._quotes import closing_marks
from ._sentences import Break, Paragraph
from ._words import are_glued, find_words


@dataclass
class Hypothesis:
    ids: list[int] = field(default_factory=list)  # with </s>, if it ended
    attended: list[int] = field(default_factory=list)  # for each id, the position of a source token


@dataclass
class Sentence:
    text: str
    words: range  # its places among the words of the line
    tokens: list[str]
    ids: list[int]
    offsets: list[int]  # of each token in the text
    best: Hypothesis = field(default_factory=Hypothesis)  # empty until it has been searched


class Source:
    def __init__(self, line: str, info: Info) -> None:
        self.line = line
        self.info = info
        self.words = find_words(line, info.tokenizer, info.source_lang)

    def sentences(self) -> list[Sentence]:
        sentences = []
        first = 0
        for end in self._paragraph(range(len(self.words))).cuts():
            # SentencePiece reads the text as it stands, so a cut would put a space into "Yahoo!Mail".
            if end == len(self.words) or not self._glued(end):
                sentences += self._fitted(range(first, end), self.info.max_tokens)
                first = end
        return sentences

    def recut(self, sentence: Sentence, max_tokens: int) -> list[Sentence]:
        if len(sentence.tokens) <= max_tokens or len(sentence.words) == 1:
            return [sentence]
        return self._fitted(sentence.words, max_tokens)

    def _fitted(self, words: range, max_tokens: int, breaks: list[Break] | None = None) -> list[Sentence]:
        """Halves words at their best break until each part fits. breaks holds the break before each, if known."""
        sentence = self._sentence(words)
        if len(sentence.tokens) <= max_tokens and len(words) <= (self.info.max_words or len(words)):
            return [sentence]
        if len(words) == 1:
            return [_slice(sentence, i, i + max_tokens) for i in range(0, len(sentence.tokens), max_tokens)]
        if breaks is None:
            breaks = self._paragraph(words).breaks()
            breaks = [Break.NONE if self._glued(place) else kind for place, kind in zip(words, breaks, strict=True)]
        cut = max(range(1, len(words)), key=lambda i: (breaks[i], -abs(2 * i - len(words))))
        return self._fitted(words[:cut], max_tokens, breaks[:cut]) + self._fitted(words[cut:], max_tokens, breaks[cut:])

    def _sentence(self, words: range) -> Sentence:
        start = self.words[words[0]].start if words[0] > 0 else 0
        end = self.words[words[-1]].end if words.stop < len(self.words) else len(self.line)
        text = self.line[start:end]
        pieces = self.info.source_pieces.encode(text)
        ids = [self.info.source_ids.get(piece.text, UNKNOWN) for piece in pieces]
        return Sentence(text, words, [piece.text for piece in pieces], ids, [piece.start for piece in pieces])

    def _paragraph(self, words: range) -> Paragraph:
        texts = [self.words[place].text for place in words]
        return Paragraph(texts, closing_marks(texts))

    def _glued(self, place: int) -> bool:
        return place > 0 and are_glued(self.line, self.words[place - 1], self.words[place])


def _slice(sentence: Sentence, first: int, end: int) -> Sentence:
    """Returns some of the tokens of a sentence that is one word."""
    start = sentence.offsets[first]
    stop = sentence.offsets[end] if end < len(sentence.offsets) else None
    offsets = [offset - start for offset in sentence.offsets[first:end]]
    return Sentence(
        sentence.text[start:stop], sentence.words, sentence.tokens[first:end], sentence.ids[first:end], offsets
    )
