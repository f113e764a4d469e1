"""How long top-level statements may run, so that training runs cost neither points nor much time.

The grader stops any statement at `call_seconds`, by ending the child. Where that is not worth
waiting for, the statement is cut short here after a number of lines, which unlike a clock is the
same on every machine.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from types import FrameType
from typing import TYPE_CHECKING, Any, Literal

from grader.model.observation import Stop

if TYPE_CHECKING:
    from grader.loader.modules import Host

FIRST_LINES = 10_000  # halved by each statement that uses them up
LEAST_LINES = 1_000

# What a statement is to the answer: it sets one of its names, only tries answers out, or neither.
Role = Literal["set-up", "training", "other"]

CUT_SHORT = Stop("timeout", "It runs past the time limit for top-level code.")


class Overrun(BaseException):
    """No `Exception`, so that a student's `except Exception` lets it through."""


class Patience:
    """One budget for all the statements of one loading."""

    def __init__(self, host: "Host") -> None:
        self._host = host
        self._start = time.process_time()
        self._lines = FIRST_LINES

    @contextmanager
    def watching(self, step: str, role: Role) -> Iterator[None]:
        """Around one statement. Raises Overrun where it is cut short."""
        limits = self._host.rules.limits
        budgets = {"set-up": limits.exercise_seconds / 2, "other": limits.call_seconds}
        # One that ran out of time in an earlier child may still set something up at its start.
        is_counted = self._has_timed_out(step) or self._spent() >= budgets.get(role, 0)
        if is_counted:
            step = f"{step}, counted"
            # Counting lines does not help where the time goes into compiled code.
            is_spent = role != "set-up" and self._spent() > limits.exercise_seconds
            if self._has_timed_out(step) or is_spent:
                raise Overrun
        with self._host.step(step), self._counting() if is_counted else nullcontext():
            yield

    def _has_timed_out(self, step: str) -> bool:
        """If so, that time counts as spent in this child too."""
        stop = self._host.abandoned.get(step)
        if has := stop is not None and stop.kind == "timeout":
            self._start -= self._host.rules.limits.call_seconds
        return has

    def _spent(self) -> float:
        return time.process_time() - self._start

    @contextmanager
    def _counting(self) -> Iterator[None]:
        left = self._lines

        def count(frame: FrameType, *_: Any) -> Any:
            nonlocal left
            # Only students' lines, as the grader's own must not be cut off halfway.
            if frame.f_code.co_filename not in self._host.listing:
                return None
            if (left := left - 1) < 0:
                self._lines = max(self._lines // 2, LEAST_LINES)
                raise Overrun
            return count

        outer = sys.gettrace()
        sys.settrace(count)
        try:
            yield
        finally:
            sys.settrace(outer)
