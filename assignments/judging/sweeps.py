"""Recognising mistakes in values that may have been found by sweeps, in any number or order."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from grader.methods.base import Arguments, Method, Oracle
from grader.methods.compare import Fault, compare
from grader.model.result import NOT_FINITE, Diagnosis

# Far above the values of any graded model.
DIVERGED = 100

SLOW_STATE = 0
# One sweep gets less far than this share of the slow state's value, and so do other mistakes.
LEAST_PROGRESS = 0.1


@dataclass(frozen=True)
class Sweeping(Method):
    """Where a wrong rule diverges, the numbers depend on when it stops, and so tell nothing."""

    def distance(self, case: Arguments, seen: Any, mistaken: Oracle) -> float | None:
        distance = super().distance(case, seen, mistaken)
        if distance and _diverged(mistaken()) and _diverged(seen):
            return None
        return distance


@dataclass(frozen=True)
class Settling(Sweeping):
    """For a model in which SLOW_STATE needs hundreds of sweeps, and the others a few.

    If only that state is wrong, and lies on the way from 0 to its value, the rule is right and
    the sweeps stopped early.
    """

    stopped_early: Diagnosis = field(kw_only=True)

    def judge(self, case: Arguments, seen: Any, expected: Oracle) -> Fault | None:
        right = expected()
        fault = compare(seen, right, self.tolerance)
        if not fault or fault.diagnosis or any(at[0] != SLOW_STATE for at in fault.differences):
            return fault
        if _diverged(seen):
            return fault
        progress = np.divide(seen[SLOW_STATE], right[SLOW_STATE])
        if not np.all((progress > LEAST_PROGRESS) & (progress < 1)):
            return fault
        message = (
            f"State {SLOW_STATE} has come only part of the way to its value. Sweep until no state "
            "changes by as much as 1e-6, up or down."
        )
        return replace(fault, message=message, diagnosis=self.stopped_early)


def _diverged(answer: Any) -> bool:
    if isinstance(answer, list):
        return any(map(_diverged, answer))
    return abs(answer) > DIVERGED if isinstance(answer, int | float) else answer in NOT_FINITE
