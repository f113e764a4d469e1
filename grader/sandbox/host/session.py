"""Listening to one child, within limits of time and size. Nothing that it says is trusted."""

import math
import operator
import signal
import sys
import time
from contextlib import suppress

import msgspec

from grader.model.limits import MB, Limits
from grader.model.observation import Stop
from grader.sandbox.host.meter import POLL_SECONDS, Meter, Usage
from grader.sandbox.host.processes import Process, SandboxError
from grader.sandbox.protocol import HEADER, Reply, Stuck

PROBE_SECONDS = 0.3
# Time on the clock, as a multiple of the CPU limit, for what counts neither as CPU nor as idle.
WALL_FACTOR = 100
BYTES_PER_ITEM = 16
SPARE_ITEMS = 10_000  # for a message and a traceback
LARGEST_ANSWERS = 10  # how many of the largest replies one exercise may send
KILLED = -9
PYTHON_MB = 200  # what the interpreter and the packages may take

FORGED = Stop("crash", "The code wrote into the grader's line to it.")
_TOO_LARGE = Stop("unusable", "The function returned a value that is too large.")
_DECODER: "msgspec.json.Decoder[Reply]" = msgspec.json.Decoder(Reply)


class Ended(Exception):
    """The child can give no more replies."""

    def __init__(self, stop: Stop) -> None:
        self.stop = stop


def decode(message: bytes) -> Reply:
    try:
        return _DECODER.decode(message)
    except (ValueError, msgspec.MsgspecError, RecursionError):
        raise Ended(FORGED) from None


class Session:
    def __init__(self, process: Process, limits: Limits) -> None:
        self.process = process
        self._limits = limits
        self._buffer = bytearray()
        self._exit_code: int | None = None
        self._max_bytes = int(6 * limits.source_mb * MB)  # a notebook's code, as JSON
        self._max_items = math.inf
        self._meter = Meter(process.pid)
        self.begin_stretch()

    def expect_answers(self) -> None:
        """From here on the student's code can write the replies, so bound what they unpack to."""
        limits = self._limits
        self._max_items = 2 * limits.answer_items + limits.output_characters + SPARE_ITEMS
        self._max_bytes = BYTES_PER_ITEM * self._max_items

    def begin_stretch(self) -> None:
        """Renew the limits on one exercise, as a child may serve several."""
        self._items_left = LARGEST_ANSWERS * self._max_items
        self._stretch_start: Usage | None = None  # the first measurement after this moment

    def receive(self, cpu_seconds: float, total_seconds: float) -> Reply:
        """The next reply, within CPU limits that count from now and from `begin_stretch`."""
        self._start: Usage | None = None
        while (reply := self._next_reply()) is None:
            chunk = self.process.read(POLL_SECONDS)
            if chunk == b"":
                raise Ended(self._death())
            self._buffer += chunk or b""
            # Most children are done before they are first measured.
            if self._meter.is_due():
                # While replies are waiting, the child's time may belong to later calls.
                self._enforce(math.inf if chunk else cpu_seconds, total_seconds)
        return reply

    def end(self) -> int:
        if self._exit_code is None:
            self._exit_code = KILLED
            self._exit_code = self.process.end()
        return self._exit_code

    def _next_reply(self) -> Reply | None:
        if len(self._buffer) < HEADER.size:
            return None
        end = HEADER.size + HEADER.unpack_from(self._buffer)[0]
        if end > self._max_bytes:
            raise Ended(_TOO_LARGE)
        if len(self._buffer) < end:
            return None
        message = bytes(self._buffer[HEADER.size : end])
        del self._buffer[:end]
        items = max(sum(map(message.count, b",[{")), len(message) // BYTES_PER_ITEM)
        self._items_left -= items
        if items > self._max_items or self._items_left < 0:
            raise Ended(_TOO_LARGE)
        return decode(message)

    def _enforce(self, cpu_seconds: float, total_seconds: float) -> None:
        limits = self._limits
        now = self._meter.measure()
        self._start = start = self._start or now
        self._stretch_start = self._stretch_start or now
        used = Usage(*map(operator.sub, now, self._stretch_start))
        if now.cpu - start.cpu > cpu_seconds or now.wall - start.wall > WALL_FACTOR * cpu_seconds:
            raise self._timed_out(max(cpu_seconds, limits.call_seconds))
        if used.cpu > total_seconds or used.wall > WALL_FACTOR * total_seconds:
            raise self._timed_out(total_seconds)
        if used.idle > limits.idle_seconds:
            message = f"The code was stopped after waiting for {limits.idle_seconds:g} seconds."
            raise Ended(Stop("timeout", message, traceback=self._where()))
        # On Linux the kernel holds the limit.
        if sys.platform != "linux" and now.memory > (limits.memory_mb + PYTHON_MB) * MB:
            raise Ended(Stop("memory", "The code ran out of memory.", traceback=self._where()))

    def _timed_out(self, limit: float) -> Ended:
        message = (
            f"The code was stopped at its time limit, {limit:g} seconds of computing. Look for a "
            "loop that never ends."
        )
        return Ended(Stop("timeout", message, traceback=self._where()))

    def _where(self) -> str:
        self.process.probe()
        deadline = time.monotonic() + PROBE_SECONDS
        with suppress(Ended):
            while time.monotonic() < deadline:
                reply = self._next_reply()
                if isinstance(reply, Stuck):
                    return reply.traceback
                if reply is None:
                    self._buffer += self.process.read(POLL_SECONDS) or b""
        return ""

    def _death(self) -> Stop:
        code = self.end()
        if code == KILLED:
            raise SandboxError("The process that ran the code was killed from outside.")
        if code < 0:
            return Stop("crash", f"The code crashed Python ({signal.strsignal(-code)}).")
        return Stop("crash", "The code ended its own process (exit or os._exit) or crashed it.")
