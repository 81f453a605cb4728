"""Finds where sentences and clauses end among the words of a line, as internal/text/sentences.go does."""

from enum import IntEnum

from ._letters import STOPS, has, starts_digit, starts_lower, starts_upper
from ._words import IN_WORD, is_dotted, is_initial

PAUSES = set(",;:、，；،؛")
DASHES = {"-", "--", "–", "—"}
# Words that have a capital only at the start of a sentence.
OPENERS = """A An The This That These Those There Then He She It We They You His Her Its Our Their My But
    However If When In On At
    Le La Les L' Un Une Il Ils Elle Elles Nous Vous Je J' Ce C' Cette Mais Der Die Das Er Es Wir""".split()
# Abbreviations that lead to more of the same sentence, and those that stand before a number.
INTRODUCERS = "e.g E.g i.e I.e a.k.a z.B d.h u.a p.ex c.-à-d P.S N.B".split()
NUMBERED = """no nos nr art fig figs vol vols ch chap sec sect para pp pt bk tab eq ref op tel ca approx env
    max min inkl incl bzw vgl abs pag pág núm num jan feb mar apr aug sep sept oct nov dec""".split()
# Names that start with a period, as .NET does.
DOTTED_NAMES = """NET com org edu gov txt pdf docx xlsx csv tsv json xml html css js py exe dll png jpg jpeg
    gif svg mp3 mp4 gz md yaml yml env gitignore htaccess bashrc""".split()
SPEECH_VERBS = """said says asked asks cried cries shouted shouts yelled yells screamed whispered whispers
    replied replies answered answers exclaimed exclaims called added adds demanded muttered murmured snapped
    wondered thought insisted begged ordered warned continued repeated told""".split()
LONGEST_NAME = 3  # of a speaker, in words


class Break(IntEnum):
    """How good a place between two words is for cutting a sentence that is too long."""

    NONE = 0
    WORD = 1
    COMMA = 2
    CLAUSE = 3
    SENTENCE = 4


class Paragraph:
    """Its methods take and return places among its words."""

    def __init__(self, words: list[str], closing: set[int]) -> None:
        self.words = words
        self.closing = closing  # the places of the quotes and brackets that close

    def at(self, i: int) -> str:
        return self.words[i] if 0 <= i < len(self.words) else ""

    def cuts(self) -> list[int]:
        """Returns the end of each sentence."""
        return [end for end in self._possible_ends() if end == len(self.words) or self._starts_sentence(end)]

    def breaks(self) -> list[Break]:
        """Returns the kind of break before each word. A closing mark stays with the mark before it."""
        breaks = [Break.NONE]
        for i, word in enumerate(self.words):
            if word in (";", ":", "；", "：", "؛"):
                breaks.append(Break.CLAUSE)
            elif word in PAUSES or word in DASHES:
                breaks.append(Break.COMMA)
            elif i in self.closing:
                breaks.append(max(Break.WORD, breaks[i]))
                breaks[i] = Break.NONE
            else:
                breaks.append(Break.WORD)
        for end in self._possible_ends():
            breaks[end] = Break.SENTENCE
        return breaks[:-1]

    def _possible_ends(self) -> list[int]:
        """Returns the places after a stop and its closing marks, unless a comma or the like follows, and the last."""
        ends = []
        i = 0
        while i < len(self.words):
            stops = self._ends_sentence(i)
            i += 1
            while stops and (i in self.closing or self.at(i) in STOPS):
                i += 1
            while stops and self._is_footnote(i):
                i += 3
            if i == len(self.words) or stops and self.at(i) not in PAUSES:
                ends.append(i)
        return ends

    def _ends_sentence(self, i: int) -> bool:
        before, word, after = self.at(i - 1), self.at(i), self.at(i + 1)
        if word in ("...", "…"):  # it may be a mere hesitation
            return starts_upper(after)
        if word == ".":
            starts_name = after in DOTTED_NAMES and not has(r"^\p{Lu}{2,}$", before)
            return not starts_name and not self._is_item_number(i - 1) and not _cites_roman(before.lower(), after)
        if word.endswith("."):  # an abbreviation shares its period with the sentence
            stem = word[:-1]
            return after in OPENERS and (is_dotted(stem) or is_initial(stem)) and stem not in INTRODUCERS
        return word in STOPS

    def _is_item_number(self, i: int) -> bool:
        before, word = self.at(i - 1), self.at(i)
        is_numeral = has("^([0-9][0-9.]*|[IVXL]{2,})$", word)
        return is_numeral and (i == 0 or before in STOPS or before == ":" and word == "1")

    def _is_footnote(self, i: int) -> bool:
        return self.at(i) == "[" and self.at(i + 2) == "]" and has("^([0-9]|[!-~]$)", self.at(i + 1))

    def _starts_sentence(self, i: int) -> bool:
        """Looks past opening marks and dashes for a digit, or a letter that is not small."""
        if self._names_speaker(i):
            return False
        for word in self.words[i : i + 3]:
            first = word.lstrip("-")[:1]
            if starts_digit(first):
                return self._number_starts_sentence(i)
            if has(IN_WORD, first):
                # These Japanese particles go on after a quotation.
                quotes = word.startswith(("と", "って")) and i - 1 in self.closing
                return has(r"\p{L}", first) and not starts_lower(first) and not quotes
        return False

    def _number_starts_sentence(self, i: int) -> bool:
        """After a period, a number must be that of an item, or the word before must be unlike an abbreviation."""
        word = self.at(i - 2)
        if self.at(i - 1) != ".":
            return True
        if word.lower() in NUMBERED:
            return False
        if self.at(i + 1) == "." and starts_upper(self.at(i + 2)) or not has(IN_WORD, word):
            return True
        return len(word) >= (2 if starts_lower(word) else 4)

    def _names_speaker(self, i: int) -> bool:
        """Tells whether a word goes on after a quoted question or cry, as in: "Stop!" Tom said."""
        if self.at(i - 2) not in ("!", "?") or self.at(i - 1) not in ('"', "'", "”", "»") or self.at(i) in OPENERS:
            return False
        end = i
        while end < i + LONGEST_NAME and starts_upper(self.at(end)):
            end += 1
        return self.at(end) in SPEECH_VERBS



def _cites_roman(before: str, after: str) -> bool:
    """Tells whether the period between two words is that of a citation such as vol. IX."""
    if after == "L" or after == "I" and before in ("no", "art", "max"):
        return False
    return has("^[IVXL]+$", after) and (before in NUMBERED or before in ("p", "t"))
