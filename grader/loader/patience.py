"""How long top-level statements may run, so that training runs cost neither points nor much time.

The grader stops any statement at `call_seconds`, by ending the child. Where that is not worth
waiting for, the statement is cut short here after a number of lines, which unlike a clock is the
same on every machine.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, Literal

from grader.model.limits import Limits
from grader.model.observation import Stop

FIRST_LINES = 10_000  # halved by each statement that uses them up
LEAST_LINES = 1_000

# What a statement is to the answer: it sets one of its names, only tries answers out, or neither.
Role = Literal["set-up", "training", "other"]

CUT_SHORT = Stop("timeout", "It runs for too long at the top level of the file.")


class Overrun(BaseException):
    """No `Exception`, so that a student's `except Exception` lets it through."""


class Patience:
    """One budget for all the statements of one loading."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._start = time.process_time()
        self._lines = FIRST_LINES

    def charge_time_out(self) -> None:
        """Count a statement that used up its time in an earlier child."""
        self._start -= self._limits.call_seconds

    @contextmanager
    def watching(self, role: Role) -> Iterator[None]:
        limits, spent = self._limits, time.process_time() - self._start
        budgets = {"set-up": limits.exercise_seconds, "other": limits.call_seconds, "training": 0}
        if role != "set-up" and spent > limits.exercise_seconds / 2:
            raise Overrun  # counting lines has not helped: the time goes into compiled code
        left = self._lines

        def count(frame: FrameType, *_: Any) -> Any:
            nonlocal left
            # Only students' lines, as the grader's own must not be cut off halfway.
            if not frame.f_code.co_filename.startswith("<"):
                return None
            if (left := left - 1) < 0:
                self._lines = max(self._lines // 2, LEAST_LINES)
                raise Overrun
            return count

        outer = sys.gettrace()
        sys.settrace(count if spent >= budgets[role] else None)
        try:
            yield
        finally:
            sys.settrace(outer)
