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
    """The driver only reports the points. Code beside it could change any rule that it applied."""

    aspect = "spread"
    exact = False
    observation = list[float]

    def drive(self, function: Function, case: Arguments) -> list[float]:
        f, a, b, n, rng = case
        points: list[float] = []

        def watched(x: Any) -> Any:
            points.extend(np.ravel(x).astype(float))
            return f(x)

        function(watched, a, b, n, rng)
        return points

    def judge(self, case: Arguments, seen: Any, expected: Oracle) -> Fault | None:
        if len(seen) != case[3]:
            return Fault("f must be evaluated once at each of n points.", case[3], len(seen))
        shares, even = _shares(case, seen), [0.25, 0.25, 0.25, 0.25, 0]
        if _gap(shares, even) <= _margin(case):
            return None
        words = "These are the shares of your points in each quarter of the interval, then outside."
        return Fault(f"The points are not spread evenly. {words}", expected=even, got=shares)

    def distance(self, case: Arguments, seen: Any, mistaken: Oracle) -> float:
        gap = _gap(_shares(case, seen), _shares(case, mistaken()))
        return gap if gap <= _margin(case) else UNLIKE


def _shares(case: Arguments, points: list[float]) -> list[float]:
    """The share of the points that falls in each quarter of the interval, and outside it."""
    _, a, b, n, _ = case
    inside = np.histogram(points, bins=4, range=(a, b))[0].tolist()
    return [count / n for count in (*inside, len(points) - sum(inside))]


def _gap(first: list[float], second: list[float]) -> float:
    return max(abs(one - other) for one, other in zip(first, second, strict=True))


def _margin(case: Arguments) -> float:
    """By Hoeffding's inequality, a share of n fair draws strays further only with FALSE_ALARM."""
    n = case[3]
    return math.sqrt(math.log(2 / FALSE_ALARM) / (2 * n))
