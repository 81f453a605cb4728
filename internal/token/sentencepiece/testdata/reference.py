"""Runs Google's sentencepiece for google_test.go.

reference.py train OPTIONS   trains on the lines of standard input, and writes the model; OPTIONS is JSON
reference.py run MODEL       encodes and decodes what standard input asks for; JSON both ways, bytes in base64
"""

import base64
import json
import sys

import sentencepiece


def train(options: str) -> None:
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(sys.stdin.read().splitlines()),
        model_writer=sys.stdout.buffer,
        hard_vocab_limit=False,
        num_threads=1,
        minloglevel=2,
        **json.loads(options),
    )


def run(path: str) -> None:
    model = sentencepiece.SentencePieceProcessor(model_file=path)
    request = json.load(sys.stdin)
    texts = [base64.b64decode(text) for text in request["Texts"]]
    sequences = request["Sequences"]
    answer = {
        "Version": [int(part) for part in sentencepiece.__version__.split(".")[:3]],
        # The serialized form is the one that gives offsets in bytes in every version.
        "Encoded": [base64.b64encode(model.encode(text, out_type="serialized_proto")).decode() for text in texts],
        "Decoded": [base64.b64encode(model.decode(row, out_type="serialized_proto")).decode() for row in sequences],
    }
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    {"train": train, "run": run}[sys.argv[1]](sys.argv[2])
