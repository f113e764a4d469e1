"""The child's end of its line to the grader."""

import os
import queue
import signal
import sys
import threading
from collections.abc import Callable
from types import FrameType

import msgspec

from grader.sandbox.protocol import HEADER, Reply, framed


class Wire:
    def __init__(self, incoming: int, outgoing: int) -> None:
        self._incoming = os.fdopen(incoming, "rb")
        self._outgoing = outgoing
        self._unsent = bytearray()
        self._inbox: queue.SimpleQueue[bytes] | None = None
        self._on_probe: Callable[[FrameType | None], None] = lambda _: None

    def send(self, reply: Reply, flush: bool = True) -> None:
        self._unsent += framed(msgspec.json.encode(reply))
        while flush and self._unsent:
            del self._unsent[: os.write(self._outgoing, self._unsent)]

    def receive(self) -> bytes:
        return self._inbox.get() if self._inbox else self._read()

    def on_probe(self, report: Callable[[FrameType | None], None]) -> None:
        """Call `report` with the running frame when the grader asks where the code is stuck."""
        self._on_probe = report
        if self._inbox is None:
            signal.signal(signal.SIGUSR1, lambda _, frame: report(frame))

    def listen_in_background(self) -> None:
        """Without signals, a thread hears the probe (an empty message) and the grader's end."""
        # Windows can hang in loading a DLL while a thread waits on the standard input itself.
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)
        os.close(nowhere)
        inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._inbox = inbox
        main = threading.get_ident()

        def listen() -> None:
            while True:
                if message := self._read():
                    inbox.put(message)
                else:
                    self._on_probe(sys._current_frames()[main])

        threading.Thread(target=listen, daemon=True).start()

    def _read(self) -> bytes:
        header = self._incoming.read(HEADER.size)
        if len(header) < HEADER.size:
            os._exit(0)
        return self._incoming.read(HEADER.unpack(header)[0])
