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
from typing import Any, NoReturn

import numpy as np
from numpy.random import seed as seed_numpy

from grader.confined.inert import INERT
from grader.confined.protocol import Failure
from grader.limits import Limits

RECURSION_LIMIT = 4000


class Prints(io.TextIOBase):
    """Keeps the start of what is printed, and drops the rest."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.room = 0
        self.kept = ""
        self.buffer = INERT

    def write(self, text: str) -> int:
        if self.room > 0:
            self.kept += text[: self.room]
            self.room -= len(text)
        return len(text)

    def reconfigure(self, **_: Any) -> None:
        pass


class Surroundings:
    def __init__(self, limits: Limits, refuse: Callable[[Failure, Exception], NoReturn]) -> None:
        self._limits = limits
        self._refuse = refuse
        self._slept = 0.0
        self._prints = Prints()
        self._entropy = random.Random(0)
        self._seed_python = random.Random.seed
        self._shared_random = vars(random)["_inst"]

        sys.stdout = sys.stderr = self._prints
        sys.stdin = io.StringIO()
        sys.setrecursionlimit(RECURSION_LIMIT)
        warnings.simplefilter("ignore")
        np.seterr(all="ignore")
        vars(builtins)["print"] = self._print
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
        self._prints.kept = ""
        self._prints.room = self._limits.output_characters if keep_prints else 0

    @property
    def printed(self) -> str:
        return self._prints.kept

    def _print(self, *values: Any, _print: Any = print, **options: Any) -> None:
        # Formatting arrays is slow, so a print that would be dropped is not even formatted.
        if self._prints.room > 0 or (options.get("file") or sys.stdout) is not self._prints:
            _print(*values, **options)

    def _sleep(self, seconds: float) -> None:
        self._slept += seconds
        if self._slept > self._limits.idle_seconds:
            message = (
                f"The function sleeps for more than {self._limits.idle_seconds:g} seconds. "
                "Take the pauses out."
            )
            self._refuse(Failure("timeout", message), TimeoutError(message))
