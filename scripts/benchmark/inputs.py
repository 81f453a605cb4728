"""The models and the texts of the benchmark, which are made in a work folder on first use."""

import gzip
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from processes import run

T5 = "google-t5/t5-small"
HERE = Path(__file__).parent


def content(path: Path) -> bytes:
    """Reads a file, or the gzipped one that stands in its place."""
    return path.read_bytes() if path.exists() else gzip.decompress(Path(f"{path}.gz").read_bytes())


@dataclass(frozen=True)
class Inputs:
    nmtx: Path
    data: Path
    firefox: Path
    work: Path
    bergamot_python: str

    def made(self, name: str, make: Callable[[Path], object]) -> Path:
        path = self.work / name
        if not path.exists():
            print(f"making {path}", file=sys.stderr)
            make(path)
        return path

    def peer(self, name: str) -> list[object]:
        """Returns the command that runs a peer's script."""
        return [self.bergamot_python if name == "bergamot" else sys.executable, HERE / f"peer_{name}.py"]

    def text(self, names: list[str], lines: int | None) -> Path:
        """Joins some files of the corpora, and keeps their first lines."""
        joined = b"".join(content(self.data / name) for name in names).splitlines(True)[:lines]
        path = self.work / f"text-{names[0].replace('/', '-')}"
        path.write_bytes(b"".join(joined))
        return path

    def multi30k(self, split: str, prefix: str = "") -> list[str]:
        """Returns the flags that name a split of the tokenized captions."""
        sides = {"src": "en", "tgt": "fr"}
        return [f"--{prefix}{side}={self.data}/multi30k/{split}.tok.{language}" for side, language in sides.items()]

    def lstm_recipe(self) -> list[object]:
        corpus = self.multi30k("train") + self.multi30k("valid", "valid-")
        return [self.nmtx, "train", *corpus, "--preset=paper", "--tokenizer=space"]

    def run_folder(self, model: str) -> Path:
        commands: dict[str, list[object]] = {
            "firefox": [self.nmtx, "import", self.firefox, "--src-lang=en", "--tgt-lang=pt"],
            "t5": [self.nmtx, "import", T5, "--src-lang=en", "--tgt-lang=fr"],
            "lstm": [*self.lstm_recipe(), "--dim=256", "--epochs=10"],
        }
        return self.made(model, lambda path: run(*commands[model], f"--run={path}"))

    def shortlist_corpus(self) -> list[str]:
        """Joins the English-French training corpora, none of which is news, and returns the flags that name them."""
        tatoeba = [row.split(b"\t") for row in content(self.data / "tatoeba/en-fr.tsv").splitlines()]
        flags = []
        for column, (side, language) in enumerate((("src", "en"), ("tgt", "fr"))):
            path = self.text([f"europarl/train.{language}", f"multi30k/train.{language}"], None)
            with path.open("ab") as file:
                file.writelines(row[column] + b"\n" for row in tatoeba)
            flags.append(f"--{side}={path}")
        return flags

    def onnx(self, model: str, shortlist: bool = False) -> Path:
        """Returns a model's int8 file. The Firefox model brings a shortlist of its own."""

        def export(path: Path) -> None:
            flags = ["--shortlist", *self.shortlist_corpus()] if shortlist else []
            run(self.nmtx, "export", path, f"--run={self.run_folder(model)}", "--int8", *flags)

        return self.made(f"{model}{'-shortlist' * shortlist}.onnx", export)

    def peer_model(self, peer: str) -> Path:
        if peer == "lstm":
            return self.run_folder("lstm")
        original = self.firefox if peer == "bergamot" else T5
        return self.made(peer, lambda path: run(*self.peer(peer), "prepare", f"--model={original}", f"--output={path}"))
