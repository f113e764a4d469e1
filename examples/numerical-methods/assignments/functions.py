"""The functions that exercises are given. A case is pickled, so they are classes, not lambdas."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Polynomial:
    coefficients: tuple[float, ...]  # of 1, x, x², ...

    def __call__(self, x: Any) -> Any:
        return sum(factor * x**power for power, factor in enumerate(self.coefficients))

    def __str__(self) -> str:
        terms = enumerate(self.coefficients)
        return " + ".join(f"{factor:g}{f' x^{n}' * bool(n)}" for n, factor in terms if factor)


@dataclass
class Scripted:
    """Gives its heights in turn, wherever it is asked. A random estimate then has one value."""

    heights: list[float]
    used: int = 0

    def __call__(self, x: Any) -> Any:
        turns = np.arange(self.used, self.used + np.size(x))
        self.used += np.size(x)
        return np.take(self.heights, turns, mode="wrap").reshape(np.shape(x))

    def __str__(self) -> str:
        return f"a function whose values at your points are {self.heights}, in turn"
