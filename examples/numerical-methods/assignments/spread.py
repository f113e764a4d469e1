"""Judging where a random method looks, whichever random source it draws from."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from grader.methods.base import UNLIKE, Arguments, Function, Method, Oracle
from grader.methods.compare import Fault

FALSE_ALARM = 1e-9  # for each share


@dataclass(frozen=True)
class Spread(Method):
    """The share of the points that falls in each quarter of the interval, and outside it."""

    aspect = "spread"
    exact = False
    observation = tuple[float, float, float, float, float]

    def drive(self, function: Function, case: Arguments) -> list[float]:
        f, a, b, n, rng = case
        points: list[float] = []

        def watched(x: Any) -> Any:
            points.extend(np.ravel(x))
            return f(x)

        function(watched, a, b, n, rng)
        inside, _ = np.histogram(points, bins=4, range=(a, b))
        return [count / n for count in (*inside, len(points) - inside.sum())]

    def judge(self, case: Arguments, seen: Any, expected: Oracle) -> Fault | None:
        even = [0.25, 0.25, 0.25, 0.25, 0]
        if _gap(seen, even) <= _margin(case):
            return None
        words = "These are the shares of your points in each quarter of the interval, then outside."
        return Fault(f"The points are not spread evenly. {words}", expected=even, got=seen)

    def distance(self, case: Arguments, seen: Any, mistaken: Oracle) -> float:
        gap = _gap(seen, mistaken())
        return gap if gap <= _margin(case) else UNLIKE


def _gap(first: list[float], second: list[float]) -> float:
    return max(abs(one - other) for one, other in zip(first, second, strict=True))


def _margin(case: Arguments) -> float:
    """By Hoeffding's inequality, a share of n fair draws strays further only with FALSE_ALARM."""
    n = case[3]
    return math.sqrt(math.log(2 / FALSE_ALARM) / (2 * n))
