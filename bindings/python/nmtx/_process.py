"""Runs the nmtx program, and carries messages to it and back. The Go package internal/bridge describes them."""

import contextlib
import io
import json
import os
import queue
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable, Mapping
from typing import Any, cast

Message = dict[str, Any]
Receiver = Callable[[Message], object]


class Error(ValueError):
    """What nmtx refuses or fails to do. A wrong option is a TypeError instead, and a lost file a FileNotFoundError."""


def program() -> str:
    return os.environ.get("NMTX_PROGRAM") or os.path.join(os.path.dirname(__file__), "native", "bin", "nmtx")


def run_command() -> None:
    os.execvp(program(), ["nmtx", *sys.argv[1:]])


def encode(message: Message) -> bytes:
    return json.dumps(message, ensure_ascii=False, allow_nan=False, default=_plain).encode() + b"\n"


def _plain(value: Any) -> object:
    if callable(value):
        return True  # asks for a callback
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()  # NumPy's numbers and arrays
    raise TypeError(f"nmtx takes no value of type {type(value).__name__}")


class Process:
    """One nmtx bridge. Threads of its own write and read the pipes, so Ctrl-C never cuts a message in two."""

    def __init__(self, setup: bytes) -> None:
        try:
            self._child = subprocess.Popen([program(), "bridge"], 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        except OSError as error:
            raise Error(f"the nmtx program cannot start ({error}); install the package on this machine") from error
        self._input, self._output = cast(io.FileIO, self._child.stdin), cast(io.FileIO, self._child.stdout)
        self.has_ended = False
        self._receivers: dict[int, Receiver] = {}  # of the calls under way, by id
        self._changed = threading.Condition()  # guards those two
        self._outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._outbox.put(setup)
        self._threads = [threading.Thread(target=run, name="nmtx", daemon=True) for run in (self._write, self._read)]
        _processes.add(self)
        for thread in self._threads:
            thread.start()

    def send(self, call: int, request: bytes, receiver: Receiver) -> None:
        """Gives receiver each message about a call, in another thread."""
        with self._changed:
            if self.has_ended:
                raise Error("the nmtx program has just ended; call again")
            self._receivers[call] = receiver
            self._outbox.put(request)

    def cancel(self, call: int) -> None:
        if call in self._receivers:
            self._outbox.put(encode({"id": call, "method": "cancel"}))

    def finish_calls(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._receivers)

    def stop(self) -> None:
        """Ends the program's input, at which it cancels its calls and exits. It may be called from any thread."""
        self._outbox.put(b"")
        if not self.has_ended and threading.current_thread() not in self._threads:
            self._threads[1].join()

    def disown(self) -> None:
        """Leaves the program to the parent, in the child of a fork. That has none of the parent's threads."""
        self.has_ended, self._receivers, self._changed = True, {}, threading.Condition()
        self._child.returncode = 0
        self._input.close()
        self._output.close()

    def _write(self) -> None:
        with contextlib.suppress(OSError), self._input:  # if the program has died, _read says so
            while data := memoryview(self._outbox.get()):
                while data:
                    data = data[self._input.write(data) :]

    def _read(self) -> None:
        with io.BufferedReader(self._output, 1 << 16) as lines:
            while (line := lines.readline()).endswith(b"\n"):
                self._deliver(json.loads(line))
        self._outbox.put(b"")
        status = self._child.wait()
        with self._changed:
            self.has_ended = True
        for call in list(self._receivers):
            self._deliver({"id": call, "error": f"the nmtx program ended with status {status}; a new call restarts it"})

    def _deliver(self, message: Message) -> None:
        with self._changed:
            # The translator's own callbacks have the id 0, and run in the oldest call.
            call = message["id"] or next(iter(self._receivers), 0)
            receiver = self._receivers.get(call) if "callback" in message else self._receivers.pop(call, None)
            self._changed.notify_all()
        with contextlib.suppress(RuntimeError):  # the event loop of an abandoned call may be closed
            if receiver:
                receiver(message)


_processes: weakref.WeakSet[Process] = weakref.WeakSet()


def _after_fork() -> None:
    for process in _processes:
        process.disown()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
