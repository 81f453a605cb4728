"""A line on its way to its translation, as infer/passage.go and infer/correct.go take plain prose."""

from ._capitals import in_capitals, respell, to_capitals
from ._draft import best_draft
from ._letters import GAP, has_letter
from ._mend import join_clauses, mend
from ._modelfile import UNKNOWN, Info
from ._review import LONG_SENTENCE, breaks_off
from ._source import Sentence, Source

UNSPACED_LANGUAGES = ("ja", "zh", "cmn", "yue", "wuu", "lzh")


class Line:
    def __init__(self, text: str, info: Info) -> None:
        self.text = text
        self.info = info
        self.capitals = in_capitals(text)
        self.source = Source(respell(text.strip(), info) if self.capitals else text.strip(), info)
        self.sentences = self.source.sentences() if has_letter(text) else []
        self.was_recut = False
        if info.split_tokens:
            self.sentences = [part for s in self.sentences for part in self.source.recut(s, info.split_tokens)]

    def waiting(self) -> list[Sentence]:
        """Returns the sentences that need a search. A model would invent words for one that has no letter."""
        return [s for s in self.sentences if s.ids and has_letter(s.text) and not s.best.ids]

    def recut(self) -> None:
        """Cuts each sentence whose translation breaks off into shorter ones."""
        parts = []
        for sentence in self.sentences:
            if breaks_off(sentence, sentence.best, self.info):
                parts += self.source.recut(sentence, LONG_SENTENCE)
                self.was_recut = True
            else:
                parts.append(sentence)
        self.sentences = parts

    def translation(self) -> str:
        """Keeps the white space around the line, and copies a line without letters."""
        if not self.sentences:
            return self.text if self.text.strip() else ""
        drafts = [best_draft(sentence, self.info) for sentence in self.sentences]
        has_gap = any(not s.best.ids or UNKNOWN in s.ids + s.best.ids for s in self.sentences)
        if self.was_recut or self.capitals or has_gap:
            join_clauses(drafts, self.info)
            for draft in drafts:
                mend(draft, self.info)
        space = "" if self.info.target_lang in UNSPACED_LANGUAGES else " "
        translated = space.join(draft.text for draft in drafts)
        if self.capitals:
            translated = to_capitals(translated, self.info.target_lang)
        before, _, after = self.text.partition(self.text.strip())
        return before + translated.replace(GAP, "<unk>") + after
