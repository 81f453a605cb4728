"""What bench_serve.py and soak_serve.py share: running nmtx serve, and loading a translator from many threads."""

import http.client
import json
import math
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from inputs import T5
from processes import run

BEAM = 4
T5_FLAGS = (f"--beam={BEAM}",)
HOST = "127.0.0.1"


def int8_model(nmtx: str, work: Path) -> Path:
    """Returns the imported model in a work folder, where it has the name that make bench gives it."""
    base, model = work / "t5", work / "t5.onnx"
    work.mkdir(parents=True, exist_ok=True)
    if not model.exists():
        if not base.exists():
            run(nmtx, "import", T5, "--src-lang=en", "--tgt-lang=fr", f"--run={base}")
        run(nmtx, "export", model, f"--run={base}", "--int8")
    return model


def body_for(text: str | list[str], **fields: object) -> bytes:
    return json.dumps({"q": text, "source": "en", "target": "fr", **fields}).encode()


@dataclass
class Server:
    process: subprocess.Popen[str]
    port: int
    source: str
    target: str
    # All that it has written to standard error since it began to serve. It is complete once the server has ended.
    log: list[str] = field(default_factory=list)
    connections: threading.local = field(default_factory=threading.local)

    def connect(self, timeout: float = 600) -> http.client.HTTPConnection:
        return http.client.HTTPConnection(HOST, self.port, timeout=timeout)

    def translate(self, line: str) -> str:
        """Each thread keeps a connection. It speaks HTTP by hand, as http.client would take CPU from the server."""
        if not hasattr(self.connections, "own"):
            self.connections.own = socket.create_connection((HOST, self.port)).makefile("rwb")
        stream, body = self.connections.own, body_for(line, source=self.source, target=self.target)
        stream.write(b"POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % len(body) + body)
        stream.flush()
        length = 0
        while header := stream.readline().strip():
            if header.startswith(b"Content-Length:"):
                length = int(header.split()[1])
        return json.loads(stream.read(length))["translatedText"]


@contextmanager
def serving(nmtx: str, model: Path, flags: Sequence[str] = T5_FLAGS) -> Iterator[Server]:
    """Runs the server on a free port, and ends it with SIGTERM."""
    command = [nmtx, "serve", f"--model={model}", f"--listen={HOST}:0", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        try:
            greeting = process.stderr.readline()
            if not greeting.startswith("serving"):
                sys.exit(greeting)
            source, target = greeting.split()[1].split("-", 1)
            server = Server(process, int(greeting.rsplit(":", 1)[1]), source, target)
            reader = threading.Thread(target=server.log.extend, args=[process.stderr], daemon=True)
            reader.start()
            yield server
        finally:
            process.terminate()
        process.wait()
        reader.join()


@dataclass
class Load:
    """The translation and the latency in seconds of each line, and the time that all took."""

    translations: list[str]
    latencies: list[float]
    seconds: float


def load(translate: Callable[[str], str], lines: list[str], clients: int) -> Load:
    """Each client takes the next line as soon as it has the answer to its last."""

    def timed(line: str) -> tuple[str, float]:
        sent = time.perf_counter()
        return translate(line), time.perf_counter() - sent

    start = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        answers = list(pool.map(timed, lines))
    seconds = time.perf_counter() - start
    return Load([text for text, _ in answers], [latency for _, latency in answers], seconds)


def percentile(values: list[float], share: float) -> float:
    """By nearest rank."""
    return sorted(values)[math.ceil(share * len(values)) - 1]
