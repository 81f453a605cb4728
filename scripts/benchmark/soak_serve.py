"""Overloads nmtx serve, with misbehaving clients among the others, and prints the tables of docs/figures.md.

make soak-serve runs it on a build with the race detector. It needs Linux, which tells the resident memory.
It fails if a request gets a wrong reply or none, if memory grows, or if the server logs anything or ends badly.
"""

import argparse
import http.client
import json
import os
import random
import socket
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import median

from serve_client import HOST, Server, body_for, int8_model, load, serving
from tables import print_header, print_row

MAX_BODY = 4 << 20
CALIBRATION_LINES = 192
# The median memory of the last fifth of the run may be this many times that of the second.
MOST_GROWTH = 1.1


class Clients:
    """Each public method is one client's visit, and returns how that ended."""

    def __init__(self, server: Server, expected: dict[str, str]) -> None:
        self.server = server
        self.expected = expected
        self.lines = list(expected)

    def _post(self, body: bytes, wanted: str | None = None) -> str:
        connection = self.server.connect()
        try:
            connection.request("POST", "/translate", body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            reply = json.load(response)
        finally:
            connection.close()
        if response.status == 429 and not response.getheader("Retry-After"):
            return "429 without Retry-After"
        if response.status == 200 and reply["translatedText"] != wanted:
            return "other words"
        return str(response.status)

    def _begin(self, length: int, start: bytes) -> socket.socket:
        connection = socket.create_connection((HOST, self.server.port), timeout=120)
        connection.sendall(
            b"POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % length + start
        )
        return connection

    def sentence(self, rng: random.Random) -> str:
        line = rng.choice(self.lines)
        return self._post(body_for(line), self.expected[line])

    def paragraphs(self, rng: random.Random) -> str:
        lines = rng.sample(self.lines, 20)
        return self._post(body_for("\n".join(lines)), "\n".join(self.expected[line] for line in lines))

    def leaves(self, rng: random.Random) -> str:
        body = body_for(rng.choices(self.lines, k=rng.choice([1, 10, 2000])))
        with self._begin(len(body), body):
            time.sleep(rng.uniform(0, 10))
        return "left"

    def hangs_in_header(self, rng: random.Random) -> str:
        with socket.create_connection((HOST, self.server.port), timeout=120) as connection:
            connection.sendall(b"POST /translate HTTP/1.1\r\nHost: localhost\r\n"[: rng.randrange(37)])
            while connection.recv(4096):
                pass
        return "cut off"

    def hangs_in_body(self, rng: random.Random) -> str:
        with self._begin(MAX_BODY, b" " * rng.choice([0, 100, 100, 100_000])) as connection:
            response = http.client.HTTPResponse(connection)
            response.begin()
            return str(response.status)

    def malformed(self, rng: random.Random) -> str:
        body = body_for(rng.choice(self.lines))
        faults = [body[: rng.randrange(len(body))], rng.randbytes(500), b"[" * 20_000, body_for("a", beam=-1)]
        return self._post(rng.choice(faults))

    def oversized(self, rng: random.Random) -> str:
        return self._post(body_for("a" * rng.randint(MAX_BODY, 2 * MAX_BODY)))


# Each kind of client, with its visits for each sentence that the server can bear, and the ends that are right for it.
KINDS: list[tuple[Callable[[Clients, random.Random], str], float, set[str]]] = [
    (Clients.sentence, 2, {"200", "429"}),
    (Clients.paragraphs, 0.01, {"200", "429"}),
    (Clients.leaves, 0.1, {"left"}),
    (Clients.hangs_in_header, 0.1, {"cut off"}),
    (Clients.hangs_in_body, 0.1, {"408", "429"}),
    (Clients.malformed, 0.2, {"400"}),
    (Clients.oversized, 0.05, {"413"}),
]


def gauges(server: Server) -> dict[str, float]:
    connection = server.connect()
    connection.request("GET", "/metrics")
    rows = connection.getresponse().read().decode().splitlines()
    connection.close()
    return {row.split("{")[0].split()[0]: float(row.split()[-1]) for row in rows if not row.startswith("#")}


def overload(clients: Clients, capacity: float, seconds: float) -> tuple[list[Counter[str]], list[dict[str, float]]]:
    """Starts visits at random times, whatever the server does. Returns each kind's ends, and samples of the gauges."""
    ends: list[Counter[str]] = [Counter() for _ in KINDS]
    lock = threading.Lock()

    def visit(kind: int, seed: float) -> None:
        try:
            end = KINDS[kind][0](clients, random.Random(seed))
        except Exception as error:
            end = repr(error)
        with lock:
            ends[kind][end] += 1

    rng = random.Random(1)
    rates = [capacity * share for _, share, _ in KINDS]
    visits: list[threading.Thread] = []
    samples: list[dict[str, float]] = []
    start, due = time.monotonic(), 0.0
    while due < seconds:
        time.sleep(max(start + due - time.monotonic(), 0))
        if due >= len(samples) * seconds / 100:
            samples.append(gauges(clients.server))
        visits.append(threading.Thread(target=visit, args=[rng.choices(range(len(KINDS)), rates)[0], rng.random()]))
        visits[-1].start()
        due += rng.expovariate(sum(rates))
    for thread in visits:
        thread.join()
    return ends, samples


def report_ends(ends: list[Counter[str]]) -> list[str]:
    """Prints the table of clients, and returns what went wrong."""
    faults = []
    print_header("Client", "Visits", "Ends")
    for (kind, _, right), counts in zip(KINDS, ends, strict=True):
        listed = "; ".join(f"{end}: {count:,}" for end, count in sorted(counts.items()))
        print_row(kind.__name__.replace("_", " "), f"{counts.total():,}", listed)
        faults += [f"{kind.__name__} ended in {end}" for end in counts.keys() - right]
    return faults


def report_memory(samples: list[dict[str, float]]) -> list[str]:
    """Prints the table of memory, and returns what went wrong."""
    print_header("Fifth of the run", "Resident MiB, median", "Most", "Go's heap, median", "Goroutines, most")
    medians = []
    for i in range(5):
        part = samples[i * len(samples) // 5 : (i + 1) * len(samples) // 5]
        resident = [sample["process_resident_memory_bytes"] / 2**20 for sample in part]
        heap = median(sample["go_memstats_heap_alloc_bytes"] / 2**20 for sample in part)
        goroutines = max(sample["go_goroutines"] for sample in part)
        medians.append(median(resident))
        print_row(i + 1, *(f"{figure:,.0f}" for figure in (medians[-1], max(resident), heap, goroutines)))
    return ["memory grows"] if medians[-1] > MOST_GROWTH * medians[1] else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nmtx", required=True)
    parser.add_argument("--work", type=Path, help="a folder that keeps the model between runs")
    parser.add_argument("--seconds", type=float, default=600)
    arguments = parser.parse_args()
    lines = Path(os.environ["NMTX_DATA"], "news/valid.en").read_text("utf-8").splitlines()[:CALIBRATION_LINES]
    with tempfile.TemporaryDirectory() as temporary:
        model = int8_model(arguments.nmtx, arguments.work or Path(temporary))
        with serving(arguments.nmtx, model) as server:
            first = load(server.translate, lines, clients=64)
            capacity = len(lines) / first.seconds
            print(f"The server bears {capacity:.1f} sentences a second.", flush=True)
            clients = Clients(server, dict(zip(lines, first.translations, strict=True)))
            ends, samples = overload(clients, capacity, arguments.seconds)
            faults = report_ends(ends) + report_memory(samples)
            time.sleep(10)
            idle = gauges(server)
    print(
        f"\nAfterwards: {idle['nmtx_queue_requests']:.0f} requests in the queue, {idle['go_goroutines']:.0f} "
        f"goroutines, and exit code {server.process.returncode} at SIGTERM."
    )
    faults += [line for line in server.log if not line.startswith("stopping")]
    if idle["nmtx_queue_requests"] or server.process.returncode:
        faults.append("the server did not end well")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
