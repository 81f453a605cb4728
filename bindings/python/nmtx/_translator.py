"""The two translators. Each method makes a request, and waits for its result in its own way."""

import base64
import contextlib
import itertools
import os
import queue
import threading
import warnings
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self, Unpack

from ._process import Error, Message, Process, Receiver, encode
from ._types import CallOptions, JobOptions, Line, Path, Summary, Translation, TranslatorOptions

Texts = Iterable[str | Line]
Paths = Path | Sequence[Path]


class Document(NamedTuple):
    content: bytes
    summary: Summary


class _Client:
    def __init__(self, path: Paths | None = None, **options: Unpack[TranslatorOptions]) -> None:
        """Takes a model's file, or two for a chain, or else the languages source and target."""
        given = {"warn": warnings.warn, **options}
        paths = [] if path is None else [path] if isinstance(path, str | bytes | os.PathLike) else path
        model = [os.fspath(path) for path in paths]
        setup = encode({"spelling": "snake", "folder": os.getcwd(), "model": model, "options": given})
        self.__setstate__((given, setup))

    def __getstate__(self) -> tuple[Message, bytes]:
        """A pickled translator, such as one that goes to a pool of processes, loads the model again when it is used."""
        return self._options, self._setup

    def __setstate__(self, state: tuple[Message, bytes]) -> None:
        self._options, self._setup = state
        self._ids = itertools.count(1)
        self._locks: dict[int, threading.Lock] = {}  # by process id, since a fork may copy a lock that is held
        self._process: Process | None = None
        self._is_closed = False

    @contextlib.contextmanager
    def _calling(self, request: Message, receiver: Receiver) -> Iterator[None]:
        """Sends a request, and cancels it if the block is left before the result has come."""
        call = next(self._ids)
        data = encode({"id": call, **request})
        with self._locks.setdefault(os.getpid(), threading.Lock()):
            if self._is_closed:
                raise Error("the translator is closed")
            if self._process is None or self._process.has_ended:
                self._process = Process(self._setup)
                weakref.finalize(self, self._process.stop)
            process = self._process
            process.send(call, data, receiver)
        try:
            yield
        finally:
            process.cancel(call)

    def _is_result(self, request: Message, message: Message) -> bool:
        if "error" in message:
            kinds = {"type": TypeError, "missing": FileNotFoundError}
            raise kinds.get(message.get("kind", ""), Error)(message["error"])
        if "callback" in message:
            options = request["options"] if message["id"] else self._options
            options[message["callback"]](message["value"])
        return "result" in message

    def _close(self) -> None:
        with self._locks.setdefault(os.getpid(), threading.Lock()):
            self._is_closed = True
        if self._process:
            self._process.finish_calls()
            self._process.stop()


def _texts(method: str, texts: Texts, options: CallOptions) -> Message:
    if isinstance(texts, str | bytes | dict):
        raise TypeError('give a list of strings, such as ["Raw text."]')
    texts = list(texts)
    for i, text in enumerate(texts):
        if not isinstance(text, str | Mapping):  # such as the NaN of an empty cell, which JSON cannot carry
            raise TypeError(f"texts[{i}] is {text!r:.40}; it must be a string")
    return {"method": method, "texts": texts, "options": options}


def _files(inputs: Paths, output: Path, options: JobOptions) -> Message:
    return {"method": "run", "folder": os.getcwd(), "options": {**options, "inputs": inputs, "output": output}}


def _document(content: bytes, input_format: str, options: JobOptions) -> Message:
    request = {"method": "run", "folder": os.getcwd(), "options": {**options, "input_format": input_format}}
    return {**request, "content": base64.b64encode(content).decode()}


class Translator(_Client):
    """A loaded model. Threads may share it, and so may other processes, each of which loads it again."""

    def __init__(self, path: Paths | None = None, **options: Unpack[TranslatorOptions]) -> None:
        """Loads a model's file, or two for a chain, or else the model for the languages source and target."""
        super().__init__(path, **options)
        try:
            self.languages()
        except BaseException:
            self.close()
            raise

    def _call(self, request: Message) -> Any:
        inbox: queue.SimpleQueue[Message] = queue.SimpleQueue()
        with self._calling(request, inbox.put):
            while not self._is_result(request, message := inbox.get()):
                pass
        return message["result"]

    def languages(self) -> tuple[str, str]:
        """Returns the codes of the source and the target language. A model may name none."""
        return tuple(self._call({"method": "languages"}))

    def translate(self, texts: Texts, **options: Unpack[CallOptions]) -> list[str]:
        """Returns a translation for each text. A text may have many sentences and lines."""
        return self._call(_texts("translate", texts, options))

    def translate_detailed(self, texts: Texts, **options: Unpack[CallOptions]) -> list[Translation]:
        """Returns each translation with its confidence, flags, alternatives and word links."""
        return self._call(_texts("details", texts, options))

    def score(self, lines: Iterable[Line], **options: Unpack[CallOptions]) -> list[Translation]:
        """Returns each line's reference as if the model had written it."""
        return self._call(_texts("score", lines, options))

    def translate_files(self, inputs: Paths, output: Path, **options: Unpack[JobOptions]) -> Summary:
        """Translates files and folders as nmtx infer does. After an interruption, the same call goes on."""
        return self._call(_files(inputs, output, options))["summary"]

    def translate_document(self, content: bytes, kind: str, **options: Unpack[JobOptions]) -> Document:
        """Translates a file in memory. Its kind is a value of nmtx infer --input-format, such as "html"."""
        result = self._call(_document(content, kind, options))
        return Document(base64.b64decode(result["content"]), result["summary"])

    def close(self) -> None:
        """Frees the model once the calls under way are done. Dropping the translator frees it too."""
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncTranslator(_Client):
    """Has the methods of Translator, for asyncio. The first call loads the model, and cancelling a task stops its call.
    """

    async def _call(self, request: Message) -> Any:
        import asyncio  # here, since it takes longer to import than all the rest

        loop, inbox = asyncio.get_running_loop(), asyncio.Queue[Message]()
        with self._calling(request, lambda message: loop.call_soon_threadsafe(inbox.put_nowait, message)):
            while not self._is_result(request, message := await inbox.get()):
                pass
        return message["result"]

    async def languages(self) -> tuple[str, str]:
        return tuple(await self._call({"method": "languages"}))

    async def translate(self, texts: Texts, **options: Unpack[CallOptions]) -> list[str]:
        return await self._call(_texts("translate", texts, options))

    async def translate_detailed(self, texts: Texts, **options: Unpack[CallOptions]) -> list[Translation]:
        return await self._call(_texts("details", texts, options))

    async def score(self, lines: Iterable[Line], **options: Unpack[CallOptions]) -> list[Translation]:
        return await self._call(_texts("score", lines, options))

    async def translate_files(self, inputs: Paths, output: Path, **options: Unpack[JobOptions]) -> Summary:
        return (await self._call(_files(inputs, output, options)))["summary"]

    async def translate_document(self, content: bytes, kind: str, **options: Unpack[JobOptions]) -> Document:
        result = await self._call(_document(content, kind, options))
        return Document(base64.b64decode(result["content"]), result["summary"])

    async def close(self) -> None:
        import asyncio

        await asyncio.to_thread(self._close)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
