"""What students' code finds around it: seeded chance, sleep that takes no time, bounded prints."""

import builtins
import io
import linecache
import os
import random
import sys
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

import numpy as np
from numpy.random import seed as seed_numpy

from grader.model.limits import Limits
from grader.model.observation import Stop

RECURSION_LIMIT = 4000
_PRINT, _OPEN = print, open


class _Sink(io.BufferedIOBase):
    """Keeps the start of what is printed, and drops the rest. Closing it does nothing."""

    name = "<stdout>"

    def __init__(self) -> None:
        self.room = 0
        self.kept = b""

    def write(self, content: Any) -> int:
        if self.room > 0:
            self.kept += bytes(content[: self.room])
            self.room -= len(content)
        return len(content)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1  # already leads nowhere

    def close(self) -> None:
        pass


class Surroundings:
    def __init__(self, limits: Limits, refuse: Callable[[Stop, Exception], NoReturn]) -> None:
        self._limits = limits
        self._refuse = refuse
        self._slept = 0.0
        self._prints = _Sink()
        self._stream = _text(self._prints)
        self._entropy = random.Random(0)
        self._seed_python = random.Random.seed
        self._shared_random = vars(random)["_inst"]

        sys.stdout = sys.stderr = self._stream
        sys.stdin = io.StringIO()
        sys.setrecursionlimit(RECURSION_LIMIT)
        warnings.simplefilter("ignore")
        np.seterr(all="ignore")
        vars(builtins)["print"] = self._print
        vars(builtins)["open"] = _open
        vars(time)["sleep"] = self._sleep
        # Showing a warning or a traceback would otherwise count as reading a file.
        vars(linecache)["updatecache"] = lambda *_, **__: []
        vars(os)["urandom"] = vars(random)["_urandom"] = self._entropy.randbytes

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            self._seed_python(generator, self._entropy.getrandbits(64) if a is None else a, version)

        random.Random.seed = seed  # type: ignore[method-assign, assignment]
        random.seed = self._shared_random.seed

    def reseed(self, seed: int) -> None:
        """Fix every source of chance, so that one submission always gets one score."""
        self._seed_python(self._entropy, seed)
        self._seed_python(self._shared_random, seed + 1)
        seed_numpy(seed)

    def begin_call(self, keep_prints: bool) -> None:
        self._slept = 0
        self._prints.kept = b""
        self._prints.room = self._limits.output_characters if keep_prints else 0

    @property
    def printed(self) -> str:
        return self._prints.kept.decode(errors="replace")

    def _print(
        self, *values: Any, sep: Any = " ", end: Any = "\n", file: Any = None, flush: Any = False
    ) -> None:
        if (file or sys.stdout) is not self._stream:
            _PRINT(*values, sep=sep, end=end, file=file, flush=flush)
        # Formatting arrays is slow, so a print that would be dropped is not even formatted. To cost
        # the same either way, a print that is formatted cannot fail.
        elif self._prints.room > 0:
            with suppress(Exception):
                _PRINT(*values, sep=sep, end=end, file=file)

    def _sleep(self, seconds: float) -> None:
        self._slept += seconds
        if self._slept > self._limits.idle_seconds:
            message = (
                f"The function sleeps for more than {self._limits.idle_seconds:g} seconds. "
                "Take the pauses out."
            )
            self._refuse(Stop("timeout", message), TimeoutError(message))


def _text(sink: _Sink) -> io.TextIOWrapper:
    return io.TextIOWrapper(sink, "utf-8", "replace", write_through=True)


def _open(file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
    """Silencing one's prints with the null device is no use of a file."""
    if isinstance(file, str) and file == os.devnull and "r" not in mode:
        return _Sink() if "b" in mode else _text(_Sink())
    return _OPEN(file, mode, *arguments, **options)
