"""The CTranslate2 side of bench_transformer.py, in a process of its own so that its memory can be measured."""

import argparse
import json
import os
import sys
import time
from pathlib import Path
from statistics import median

PREFIX = "translate English to French: "


def convert(name: str, folder: Path, precision: str) -> None:
    from ctranslate2.converters import TransformersConverter

    TransformersConverter(name, copy_files=["spiece.model"]).convert(str(folder), quantization=precision)


class Model:
    def __init__(self, arguments: argparse.Namespace, workers: int, threads: int) -> None:
        # CTranslate2 imports these for its converters if it can, which would count against its start-up and memory.
        sys.modules["torch"] = sys.modules["transformers"] = None  # type: ignore[assignment]
        import ctranslate2
        import sentencepiece

        self.arguments = arguments
        self.pieces = sentencepiece.SentencePieceProcessor(f"{arguments.model}/spiece.model")
        self.translator = ctranslate2.Translator(
            arguments.model, compute_type=arguments.precision, inter_threads=workers, intra_threads=threads
        )

    def translate(self, lines: list[str]) -> list[str]:
        sources = [[*self.pieces.encode(PREFIX + line, out_type=str), "</s>"] for line in lines]
        results = self.translator.translate_batch(
            sources, beam_size=self.arguments.beam, max_batch_size=self.arguments.batch, max_decoding_length=256
        )
        return [self.pieces.decode(result.hypotheses[0]) for result in results]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["convert", "translate", "latency"])
    parser.add_argument("model")
    parser.add_argument("path", type=Path, help="the folder to make, or the text to translate")
    parser.add_argument("--precision", required=True)
    parser.add_argument("--beam", type=int)
    parser.add_argument("--batch", type=int)
    parser.add_argument("--lines", type=int)
    parser.add_argument("--threads", type=int, default=1, help="for a lone sentence")
    parser.add_argument("--output", type=Path)
    arguments = parser.parse_args()
    if arguments.command == "convert":
        convert(arguments.model, arguments.path, arguments.precision)
        return

    lines = arguments.path.read_text("utf-8").splitlines()[: arguments.lines]
    if arguments.command == "translate":
        model = Model(arguments, workers=os.cpu_count() or 1, threads=1)  # faster than one worker on all cores
        start = time.perf_counter()
        arguments.output.write_text("".join(line + "\n" for line in model.translate(lines)), "utf-8")
        print(json.dumps({"seconds": time.perf_counter() - start}))
        return

    times = []
    start = time.perf_counter()
    model = Model(arguments, workers=1, threads=arguments.threads)
    for line in lines:
        model.translate([line])
        times.append(time.perf_counter() - start)
        start = time.perf_counter()
    print(json.dumps({"first": times[0], "later": median(times[1:])}))


if __name__ == "__main__":
    main()
