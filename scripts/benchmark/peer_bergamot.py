"""Runs a Firefox model in Bergamot, as Firefox configures it. --batch counts words.

prepare unzips the files of the folder --model into the folder --output.
"""

import gzip
import importlib
import importlib.util
import json
import sys
from pathlib import Path
from types import ModuleType

import peer


def native_module() -> ModuleType:
    """Imports the engine without its package, which would download lists of models."""
    package = importlib.util.find_spec("bergamot")
    assert package and package.submodule_search_locations, "bergamot is not installed"
    sys.path.extend(package.submodule_search_locations)
    return importlib.import_module("_bergamot")


def configuration(folder: Path, batch_words: int) -> str:
    model, vocabulary, shortlist = (str(next(folder.glob(f"{kind}.*"))) for kind in ("model", "vocab", "lex"))
    files = {"models": [model], "vocabs": [vocabulary] * 2, "shortlist": [shortlist, False]}
    search = {"beam-size": 1, "skip-cost": True, "alignment": "soft", "max-length-factor": 2.0}
    text = {"ssplit-mode": "sentence", "max-length-break": 128}
    speed = {"gemm-precision": "int8shiftAlphaAll", "mini-batch-words": batch_words, "workspace": 128}
    return json.dumps(files | search | text | speed)


def main() -> None:
    flags = peer.parser(__doc__).parse_args()
    folder = Path(flags.model)
    if flags.command == "prepare":
        flags.output.mkdir()
        for path in folder.glob("*.gz"):
            (flags.output / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
        return
    bergamot = native_module()

    def load() -> peer.Translate:
        service = bergamot.Service(bergamot.ServiceConfig(numWorkers=flags.workers, logLevel="off"))
        model = service.modelFromConfig(configuration(folder, flags.batch))
        plain = bergamot.ResponseOptions(alignment=False, qualityScores=False, HTML=False)

        def translate(lines: list[str]) -> list[str]:
            return [response.target.text for response in service.translate(model, bergamot.VectorString(lines), plain)]

        return translate

    peer.time_translation(flags, load)


if __name__ == "__main__":
    main()
