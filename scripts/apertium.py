"""Reads French with Apertium's dictionary, in Debian's apertium-fra-cat, for judges that owe nothing to nmtx."""

import re
import subprocess

DICTIONARY = "/usr/share/apertium/apertium-fra-cat/fra-cat.automorf.bin"


def run(command: list[str], lines: list[str]) -> list[str]:
    """Gives lines to a command, and returns those that it writes."""
    text = "".join(line + "\n" for line in lines)
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout.splitlines()


def analyse(sentences: list[list[str]]) -> list[list[str]]:
    """Returns each word of each sentence with all its readings, as in "as/as<n><m><sp>/avoir<vbhaver><pri><p2><sg>".

    An unknown word reads "word/*word".
    """
    words = sorted({word for sentence in sentences for word in sentence})
    # The semicolons keep the dictionary from joining words, as it would "il y a".
    readings = {}
    for word, line in zip(words, run(["lt-proc", DICTIONARY], [word + " ;" for word in words]), strict=True):
        found = re.match(r"\^(.*?)\$", line)
        readings[word] = found[1] if found else f"{word}/*{word}"
    return [[readings[word] for word in sentence] for sentence in sentences]


def analyses(line: str) -> list[str]:
    """Returns the readings of the words and the main punctuation of one line."""
    return analyse([re.findall(r"\w+'?|[,.?!]", line.replace("\u2019", "'"))])[0]
