"""Measures how nmtx infer treats placeholders, tags, glossaries, gaps, informal text and plain prose.

The model translates English, into French unless --to says otherwise; only faults, confidence, flags and aligned take
Portuguese. The corpora are in the folder that NMTX_DATA names. aligned reads Debian's dict-freedict-eng-fra or -por.
"""

import argparse
import gettext
import gzip
import itertools
import json
import os
import random
import re
import statistics
import subprocess
import tempfile
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sacrebleu

# These are simpler than nmtx's own patterns, and written apart from them.
PLACEHOLDER = re.compile(
    r"%(?:\d+\$|\(\w+\))?[-#0]*[\d*]*(?:\.[\d*]+)?(?:hh|ll|[hlzjt])?[sdiuoxXcfgpm]|\$?\{\w*\}|\$[A-Za-z_]\w+"
)
WORD = re.compile(r"[^\W_]+")
DICTIONARIES = {"fr": "fra", "pt": "por"}


@dataclass
class Bench:
    nmtx: str
    model: str
    to: str
    split: str
    agreement: float
    repeats: int
    verbose: bool

    def translate(self, lines: Sequence[str], *flags: str) -> list[dict[str, Any]]:
        command = [self.nmtx, "infer", "--quiet", "--format=jsonl", f"--model={self.model}", *flags]
        output = subprocess.run(command, input="\n".join(lines).encode(), stdout=subprocess.PIPE, check=True).stdout
        return [json.loads(line) for line in output.splitlines()]

    def corpus(self, name: str) -> list[str]:
        path = Path(os.environ["NMTX_DATA"], name)
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        return content.decode().rstrip("\n").split("\n")

    def show(self, *lines: object) -> None:
        if self.verbose:
            print(*lines, "", sep="\n")


def texts(records: list[dict[str, Any]]) -> list[str]:
    return [record["translation"] for record in records]


def flags_of(records: list[dict[str, Any]]) -> str:
    counts = Counter(flag for record in records for flag in record.get("flags", []))
    return f"{sum('flags' in record for record in records)} flagged {dict(counts)}"


def translated_messages(split: str) -> list[tuple[str, str]]:
    """Returns up to 20 messages of one line with placeholders from each catalogue. A third of those are for tuning."""
    pairs: dict[str, str] = {}
    for path in sorted(Path("/usr/share/locale/fr/LC_MESSAGES").glob("*.mo")):
        if (zlib.crc32(path.name.encode()) % 3 == 0) != (split == "valid"):
            continue
        with path.open("rb") as file:
            catalogue = vars(gettext.GNUTranslations(file))["_catalog"]
        found = []
        for key, translation in catalogue.items():
            if isinstance(key, tuple):  # a form of a plural, whose English is the singular's
                if key[1] > 0:
                    continue
                key = key[0]
            source, translation = key.split("\x04")[-1].strip(), translation.strip()
            if PLACEHOLDER.search(source) and source.isprintable() and "\n" not in translation:
                found.append((source, translation))
        pairs.update(random.Random(1).sample(sorted(found), min(len(found), 20)))
    return list(pairs.items())


def messages(bench: Bench) -> None:
    sources, references = zip(*translated_messages(bench.split), strict=True)
    for name, flags in ("on", []), ("off", ["--no-protect"]):
        records = bench.translate(sources, *flags)
        kept = 0
        for source, record in zip(sources, records, strict=True):
            is_kept = Counter(PLACEHOLDER.findall(source)) == Counter(PLACEHOLDER.findall(record["translation"]))
            kept += is_kept
            if name == "on" and (not is_kept or "flags" in record):
                bench.show(source, record["translation"], (is_kept, record.get("flags")))
        chrf = sacrebleu.corpus_chrf(texts(records), [references]).score
        print(f"protection {name}: {kept} of {len(sources)} messages whole, chrF {chrf:.2f}, {flags_of(records)}")


def words_of(text: str) -> list[str]:
    return WORD.findall(text.lower())


def tags(bench: Bench) -> None:
    """Tags up to 4 words of each sentence, one at a time. The first 100 sentences are for tuning."""
    part = slice(100) if bench.split == "valid" else slice(100, None)
    pairs = [[side.split() for side in line.split("|||")] for line in bench.corpus("hansards/test.en-fr")[part]]
    plain = texts(bench.translate([" ".join(english) for english, _ in pairs]))
    lines: list[str] = []
    wanted, allowed = [], []
    links = bench.corpus("hansards/test.gold")[part]
    for (english, french), gold, translation in zip(pairs, links, plain, strict=True):
        sure, possible = defaultdict(set), defaultdict(set)
        for i, kind, j in re.findall(r"(\d+)([-p])(\d+)", gold):
            linked = words_of(french[int(j) - 1])
            possible[int(i) - 1].update(linked)
            if kind == "-":
                sure[int(i) - 1].update(linked)
        present = set(words_of(translation))
        places = [i for i in sorted(sure) if words_of(english[i]) and sure[i] and sure[i] <= present]
        for i in random.Random(len(lines)).sample(places, min(len(places), 4)):
            lines.append(" ".join([*english[:i], f"<b>{english[i]}</b>", *english[i + 1 :]]))
            wanted.append(sure[i])
            allowed.append(possible[i])
    landed = exact = 0
    for line, record, gold_words, others in zip(lines, bench.translate(lines), wanted, allowed, strict=True):
        inside = set(words_of(record["translation"].split("<b>")[1].split("</b>")[0]))
        landed += bool(inside & gold_words)
        is_exact = bool(inside & gold_words) and inside <= others
        exact += is_exact
        if not is_exact:
            bench.show(line, record["translation"], gold_words)
    print(f"{len(lines)} tags: {landed / len(lines):.1%} hold a linked word, {exact / len(lines):.1%} and no other")


def read_dictionary(language: str) -> dict[str, set[str]]:
    """Returns, for each English headword, the first five letters of each translation of one word."""
    path = Path(f"/usr/share/dictd/freedict-eng-{DICTIONARIES[language]}.dict.dz")
    stems: dict[str, set[str]] = defaultdict(set)
    headword = ""
    for line in gzip.decompress(path.read_bytes()).decode().splitlines():
        if " /" in line:
            headword = line.split(" /")[0].lower()
            continue
        senses = [words_of(sense) for sense in re.sub(r"^\d+\.", "", line).split(",")]
        stems[headword].update(sense[0][:5] for sense in senses if len(sense) == 1)
    return stems


def aligned(bench: Bench) -> None:
    """Tags words of 300 FLORES sentences, and judges the tags by a dictionary, in a way that suits any language.

    A word counts if it occurs once, and the dictionary finds exactly one word for it in the translation without tags.
    Both need four letters, since an article or a preposition matches by chance. A line gets up to four tags.
    """
    stems = read_dictionary(bench.to)
    sources = bench.corpus(f"flores/{bench.split}.en")[:300]
    lines: list[str] = []
    wanted = []
    for source, translation in zip(sources, texts(bench.translate(sources)), strict=True):
        matches = {}
        for word in words_of(source):
            found = [other for other in words_of(translation) if other[:5] in stems[word]]
            if len(found) == 1 and words_of(source).count(word) == 1 and min(len(word), len(found[0])) >= 4:
                matches[word] = found[0]
        chosen = random.Random(len(lines)).sample(sorted(matches), min(len(matches), 4))
        line = source
        for i, word in enumerate(chosen):
            line = re.sub(rf"(?<![\w<'’/-]){word}(?![\w>'’-])", rf"<t{i}>\g<0></t{i}>", line, count=1, flags=re.I)
        lines.append(line)
        wanted.append([matches[word] for word in chosen])
    total = landed = exact = 0
    for line, translation, words in zip(lines, texts(bench.translate(lines)), wanted, strict=True):
        for i, word in enumerate(words):
            if tagged := re.search(rf"<t{i}>(.*)</t{i}>", translation):
                inside = words_of(tagged[1])
                total += 1
                landed += word in inside
                exact += inside == [word]
                if inside != [word]:
                    bench.show(line, translation, (i, word))
    print(f"{total} tags: {landed / total:.1%} hold the dictionary's word, {exact / total:.1%} and no other")


def faults(bench: Bench) -> None:
    """Counts what becomes of the inventions, copies and dropped sentences in 150 lines of reviews, chat and speech.

    informal/faults.tsv lists the outputs that have such a fault, which are model-labelled. They are those of the two
    models that were measured, so read the lines that --verbose shows before trusting the count for another.
    """
    folder = Path(__file__).parent / "informal"
    sources = (folder / f"{bench.split}.en").read_text().splitlines()
    rows = (row.split("\t") for row in (folder / "faults.tsv").read_text().splitlines())
    faulty = {(source, translation): kind for kind, source, translation in rows}
    outcomes: Counter[tuple[str, str]] = Counter()
    records = bench.translate(sources)
    for source, raw, record in zip(sources, texts(bench.translate(sources, "--no-protect")), records, strict=True):
        bench.show(source, raw, record["translation"], record.get("flags"))
        remains = faulty.get((source, record["translation"]))
        if kind := faulty.get((source, raw), remains):
            outcomes[kind, "flagged" if "flags" in record else "missed" if remains else "repaired"] += 1
    print(f"{outcomes.total()} faults: {dict(sorted(outcomes.items()))}; of all lines, {flags_of(records)}")


def flagged(bench: Bench) -> None:
    """Scores news or FLORES with the checks and without them, and gives the median processor time of each."""
    name = f"{'news' if bench.to == 'fr' else 'flores'}/{bench.split}"
    sources, references = bench.corpus(f"{name}.en"), bench.corpus(f"{name}.{bench.to}")
    settings = {"on": ["--threads=1"], "off": ["--threads=1", "--no-protect"]}
    runs = {}
    seconds = defaultdict(list)
    for _, (setting, flags) in itertools.product(range(bench.repeats), settings.items()):
        start = os.times().children_user
        runs[setting] = bench.translate(sources, *flags)
        seconds[setting].append(os.times().children_user - start)
    for setting, records in runs.items():
        bleu = sacrebleu.corpus_bleu(texts(records), [references]).score
        median = statistics.median(seconds[setting])
        print(f"checks {setting}: BLEU {bleu:.2f}, {median:.2f} s, of {len(sources)} lines {flags_of(records)}")
    for source, record, raw in zip(sources, runs["on"], texts(runs["off"]), strict=True):
        if "flags" in record or record["translation"] != raw:
            bench.show(source, raw, record["translation"], record.get("flags"))


def confidence(bench: Bench) -> None:
    """Compares the fifth of some software messages with the lowest confidence and the fifth with the worst chrF."""
    sources, references = (bench.corpus(f"software/{bench.split}.{lang}") for lang in ("en", "pt"))
    if bench.to != "pt":
        sources, references = (list(side)[:500] for side in zip(*translated_messages(bench.split), strict=True))
    records = bench.translate(sources)
    pairs = zip(texts(records), references, strict=True)
    chrf = [sacrebleu.sentence_chrf(text, [reference]).score for text, reference in pairs]
    fifth = len(sources) // 5
    worst = sorted(range(len(sources)), key=lambda i: chrf[i])[:fifth]
    least = sorted(range(len(sources)), key=lambda i: records[i]["confidence"])[:fifth]
    for i in worst:
        bench.show(sources[i], references[i], records[i]["translation"], (chrf[i], records[i]["confidence"]))
    print(f"the least confident {fifth} hold {len(set(worst) & set(least))} of the worst; {flags_of(records)}")


def phrases(line: str, longest: int) -> set[str]:
    """Returns the phrases in lower case that start and end with a word of five letters or more."""
    words = re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)*|\S", line)
    runs = (words[i : i + n] for n in range(1, longest + 1) for i in range(len(words) - n + 1))
    return {" ".join(run) for run in runs if min(len(run[0]), len(run[-1])) >= 5 and all(map(str.islower, run))}


def draw_terms(sources: list[str], references: list[str], agreement: float) -> dict[str, str]:
    """Draws 200 English phrases, each with the French one that goes with it best by Dice's score.

    That one is in at least the given share of the references of the lines that have the English.
    """
    lines_with = defaultdict(list)
    for i, source in enumerate(sources):
        for phrase in phrases(source, 2):
            lines_with[phrase].append(i)
    french = [phrases(reference, 3) for reference in references]
    counts = Counter(phrase for found in french for phrase in found)
    terms = []
    for phrase, lines in sorted(lines_with.items()):
        together = Counter(other for i in lines for other in french[i])
        scores = [(2 * n / (len(lines) + counts[other]), len(other), other) for other, n in together.items() if n >= 3]
        if scores and max(scores)[0] >= 0.75 and together[max(scores)[2]] >= agreement * len(lines):
            terms.append((phrase, max(scores)[2]))
    return dict(random.Random(1).sample(terms, 200))


def has_phrase(text: str, phrase: str) -> bool:
    return re.search(rf"\b{re.escape(phrase)}\b", text, re.IGNORECASE) is not None


def terms_in(line: str, terms: Iterable[str]) -> list[str]:
    """Returns each occurrence of a term as whole words. Of two that overlap, the longer counts."""
    found = []
    for term in sorted(terms, key=len, reverse=True):
        line, count = re.subn(rf"(?<![\w-]){re.escape(term)}(?![\w-])", "#", line, flags=re.IGNORECASE)
        found += [term] * count
    return found


def glossary(bench: Bench) -> None:
    """Draws terms from the first 2,000 pairs, and translates the first 400 of those that have a term."""
    sources, references = (bench.corpus(f"europarl/{bench.split}.{lang}.gz")[:2000] for lang in ("en", "fr"))
    terms = draw_terms(sources, references, bench.agreement)
    chosen = [i for i, source in enumerate(sources) if terms_in(source, terms)][:400]
    lines = [sources[i] for i in chosen]
    with tempfile.NamedTemporaryFile("w", suffix=".tsv") as file:
        file.writelines(f"{source}\t{target}\n" for source, target in terms.items())
        file.flush()
        for name, flags in ("with", [f"--glossary={file.name}"]), ("without", []):
            records = bench.translate(lines, *flags)
            found = []
            for line, record in zip(lines, records, strict=True):
                wanted = [terms[term] for term in terms_in(line, terms)]
                present = [has_phrase(record["translation"], term) for term in wanted]
                found += present
                if name == "with" and (not all(present) or "term" in record.get("flags", [])):
                    bench.show(line, record["translation"], (wanted, present))
            bleu = sacrebleu.corpus_bleu(texts(records), [[references[i] for i in chosen]]).score
            print(f"{name}: {sum(found)} of {len(found)} terms, BLEU {bleu:.2f}, {flags_of(records)}")


def news(bench: Bench) -> None:
    """Scores prose, and lists each mended word that neither the source nor any reference has."""
    sources, references = (bench.corpus(f"news/{bench.split}.{lang}") for lang in ("en", "fr"))
    on, off = bench.translate(sources), bench.translate(sources, "--no-protect")
    for name, records in ("on", on), ("off", off):
        bleu = sacrebleu.corpus_bleu(texts(records), [references]).score
        gaps = sum("<unk>" in text for text in texts(records))
        print(f"protection {name}: BLEU {bleu:.2f}, {gaps} of {len(sources)} lines with a gap, {flags_of(records)}")
    attested = set(WORD.findall(" ".join(references + bench.corpus("europarl/train.fr.gz"))))
    for source, record, raw in zip(sources, on, texts(off), strict=True):
        if "<unk>" in raw:
            new = set(WORD.findall(record["translation"])) - set(WORD.findall(raw)) - set(WORD.findall(source))
            for word in sorted(new - attested):
                print(f"line {record['line']}: {word} is not attested")
        if "flags" in record or record["translation"] != raw:
            bench.show(source, raw, record["translation"], record.get("flags"))


def speed(bench: Bench) -> None:
    """Times 150 news lines on one thread: three runs of each setting by turns, of which the fastest counts."""
    lines = bench.corpus(f"news/{bench.split}.en")[:150]
    text = "\n".join(lines)
    # Each term is two words of the text that never stand together there, so every word starts a look-up.
    words = sorted(set(words_of(text)))
    adjacent = set(itertools.pairwise(words_of(text)))
    terms = random.Random(1).sample([pair for pair in itertools.product(words, words) if pair not in adjacent], 100_000)
    with tempfile.TemporaryDirectory() as folder:
        source, summary, glossary_file = (Path(folder, name) for name in ("text", "summary", "terms.tsv"))
        source.write_text(text)
        glossary_file.write_text("".join(f"{first} {second}\t{second}\n" for first, second in terms))
        settings = {"off": ["--no-protect"], "on": [], "100,000 terms": [f"--glossary={glossary_file}"]}
        times = defaultdict(list)
        for _, (name, flags) in itertools.product(range(3), settings.items()):
            command = [bench.nmtx, "infer", "--quiet", "--threads=1", f"--model={bench.model}", f"--summary={summary}"]
            start = time.monotonic()
            subprocess.run([*command, *flags, source], stdout=subprocess.DEVNULL, check=True)
            seconds = json.loads(summary.read_text())["seconds"]
            times[name].append((round(seconds, 3), round(time.monotonic() - start - seconds, 2)))
    for name, runs in times.items():
        print(f"{name}: {min(runs)[0]} s; each run's seconds of translating and of starting: {runs}")


def main() -> None:
    measures = {"messages": messages, "tags": tags, "glossary": glossary, "news": news, "speed": speed}
    measures |= {"aligned": aligned, "faults": faults, "flags": flagged, "confidence": confidence}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--nmtx", default="nmtx")
    parser.add_argument("--model", default="model.onnx")
    parser.add_argument("--to", choices=DICTIONARIES, default="fr", help="the model's target language")
    parser.add_argument("--split", choices=["valid", "test"], default="valid")
    parser.add_argument("--agreement", type=float, default=0.9, help="share of its references that have a term")
    parser.add_argument("--repeats", type=int, default=1, help="runs of each setting that flags times")
    parser.add_argument("--verbose", action="store_true", help="show the lines that went wrong or were changed")
    args = parser.parse_args()
    bench = Bench(args.nmtx, args.model, args.to, args.split, args.agreement, args.repeats, args.verbose)
    measures[args.measure](bench)


if __name__ == "__main__":
    main()
