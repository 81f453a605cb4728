"""Counts the faults of a hypothesis, as infer/rank.go and internal/guard/review do."""

import regex

from ._draft import write
from ._letters import has
from ._modelfile import CONTROLS, END, Info
from ._numbers import loses_number
from ._source import Hypothesis, Sentence

LONG_SENTENCE = 56  # the number of source tokens above which a model may stop before the end
MAX_PERIOD = 40  # the longest phrase, in tokens, whose repetition is looked for
FEWEST_REPEATED = 3  # so that "very very" passes
SLACK = 12  # in letters: a word or two may have any translation that has a word


def count_faults(sentence: Sentence, hypothesis: Hypothesis, info: Info) -> int:
    ids = hypothesis.ids
    source_width = _width("".join(sentence.tokens))
    width = _width("".join(info.target_tokens[i] for i in ids if i >= CONTROLS))
    too_short = 10 * width + 5 * SLACK < 6 * source_width or width == 0 < source_width
    too_long = width > 2 * (source_width + SLACK) or END not in ids
    faults = [
        too_short or too_long or breaks_off(sentence, hypothesis, info),
        _repeats(sentence.ids, ids),
        loses_number(sentence.text, write(sentence, hypothesis, info).text, info.target_lang),
    ]
    return sum(faults)


def breaks_off(sentence: Sentence, hypothesis: Hypothesis, info: Info) -> bool:
    """Tells whether a long sentence ends in a stop, and its translation in mid-sentence."""
    ids = hypothesis.ids
    if len(sentence.tokens) <= LONG_SENTENCE or len(ids) < 2 or ids[-1] != END:
        return False
    # Thai and Lao have no stop.
    unfinished = has(r"(?![\p{sc=Thai}\p{sc=Lao}])[\p{L},;'’▁-]$", info.target_tokens[ids[-2]].strip())
    return unfinished and has('[.!?。"”]$', sentence.tokens[-1].strip())


def _width(text: str) -> int:
    """Counts letters and digits, and a character that stands for a syllable or a word as several."""
    letters = len(regex.findall(r"[\p{L}\p{Nd}\p{M}]", text))
    return letters + 2 * len(regex.findall(r"\p{sc=Han}", text)) + len(regex.findall(r"\p{sc=Hangul}", text))


def _repeats(source: list[int], target: list[int]) -> bool:
    """Tells whether a translation says something again at once, and its source does nothing like it."""
    repeated = _repeated_tokens(target)
    if repeated < FEWEST_REPEATED:
        return False
    excuse = _repeated_tokens(source)
    return excuse == 0 or repeated > 4 * excuse + 8


def _repeated_tokens(ids: list[int]) -> int:
    """Returns the length of the longest stretch that copies, at least once in full, the phrase before it."""
    longest = 0
    for period in range(1, min(len(ids) // 2, MAX_PERIOD) + 1):
        run = 0
        for i in range(period, len(ids)):
            run = run + 1 if ids[i] == ids[i - period] else 0
            if run >= period:
                longest = max(longest, run)
    return longest
