"""Trains the tiny models in this folder with Google's trainer, on made-up text. Run it in this folder."""

import random
from pathlib import Path

import sentencepiece

WORDS = """the a cat cats dog dogs sees saw seeing walks walked walking house houses garden river fine first
office le la les chat chats chien maison rivière été café voit marche jardin The Le 1 11 2 20 , . ... - -- ? < > / s
"""

# Normalization rules: one to many, many to one, one that extends another, one to nothing, and some with spaces.
RULES = {
    "\ufb01": "fi",
    "e\u0301": "é",
    "e\u0301\u0301": "è",
    "\uff21": "a",
    "\u00ad": "",
    "\u00a0": " ",
    "\t": " ",
    "\u2026": "...",
    "\u00a8": " \u0308",
    "\u00bd": "1 / 2 ",
}


def code_points(text: str) -> str:
    return " ".join(f"{ord(character):X}" for character in text)


def train(name: str, **options: object) -> None:
    chance = random.Random(1)
    lines = [" ".join(chance.choices(WORDS.split(), k=8)) for _ in range(500)]
    with open(name, "wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_writer=file,
            character_coverage=1.0,
            hard_vocab_limit=False,
            num_threads=1,
            minloglevel=2,
            **options,
        )


def main() -> None:
    rules = Path("rules.tsv")
    rules.write_text("".join(f"{code_points(old)}\t{code_points(new)}\n" for old, new in RULES.items()))
    train(
        "rules.model",
        vocab_size=100,
        normalization_rule_tsv=str(rules),
        user_defined_symbols=["<b>", "<b><i>", "<i>", "\uff21\uff21"],
        pad_id=0,
        eos_id=1,
        unk_id=2,
        bos_id=-1,
    )
    rules.unlink()
    train("bytes.model", vocab_size=340, normalization_rule_name="identity", byte_fallback=True)


if __name__ == "__main__":
    main()
