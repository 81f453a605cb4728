"""Runs a T5 model in CTranslate2, in int8. prepare converts the model into the folder --output."""

import sys

import peer

PREFIX = "translate English to French: "


def main() -> None:
    flags = peer.parser(__doc__).parse_args()
    if flags.command == "prepare":
        from ctranslate2.converters import TransformersConverter

        TransformersConverter(flags.model, copy_files=["spiece.model"]).convert(str(flags.output), quantization="int8")
        return

    # CTranslate2 imports these for its converters if it can, which would count against its memory.
    sys.modules["torch"] = sys.modules["transformers"] = None  # type: ignore[assignment]
    import ctranslate2
    import sentencepiece

    def load() -> peer.Translate:
        pieces = sentencepiece.SentencePieceProcessor(f"{flags.model}/spiece.model")
        engine = ctranslate2.Translator(
            flags.model, compute_type="int8", inter_threads=flags.workers, intra_threads=flags.threads
        )

        def translate(lines: list[str]) -> list[str]:
            sources = [[*pieces.encode(PREFIX + line, out_type=str), "</s>"] for line in lines]
            results = engine.translate_batch(
                sources, beam_size=flags.beam, max_batch_size=flags.batch, max_decoding_length=256
            )
            return [pieces.decode(result.hypotheses[0]) for result in results]

        return translate

    peer.time_translation(flags, load)


if __name__ == "__main__":
    main()
