"""Runs a T5 model in CTranslate2, in int8. prepare converts the model into the folder --output."""

import importlib
import sys
from types import ModuleType

import peer

PREFIX = "translate English to French: "


def engine_modules() -> list[ModuleType]:
    # CTranslate2 imports these for its converters if it can, which would count against its memory.
    sys.modules["torch"] = sys.modules["transformers"] = None  # type: ignore[assignment]
    return [importlib.import_module(name) for name in ("ctranslate2", "sentencepiece")]


def load(folder: str, beam: int, batch: int, workers: int, threads: int) -> peer.Translate:
    ctranslate2, sentencepiece = engine_modules()
    pieces = sentencepiece.SentencePieceProcessor(f"{folder}/spiece.model")
    engine = ctranslate2.Translator(folder, compute_type="int8", inter_threads=workers, intra_threads=threads)

    def translate(lines: list[str]) -> list[str]:
        sources = [[*pieces.encode(PREFIX + line, out_type=str), "</s>"] for line in lines]
        results = engine.translate_batch(sources, beam_size=beam, max_batch_size=batch, max_decoding_length=256)
        return [pieces.decode(result.hypotheses[0]) for result in results]

    return translate


def main() -> None:
    flags = peer.parser(__doc__).parse_args()
    if flags.command == "prepare":
        from ctranslate2.converters import TransformersConverter

        TransformersConverter(flags.model, copy_files=["spiece.model"]).convert(str(flags.output), quantization="int8")
        return
    engine_modules()  # before the clock starts
    peer.time_translation(flags, lambda: load(flags.model, flags.beam, flags.batch, flags.workers, flags.threads))


if __name__ == "__main__":
    main()
