"""The kinds of argument that the exercises take."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Step(NamedTuple):
    """Leaving `state` paid `reward` and led to `next_state`."""

    state: int
    reward: float
    next_state: int


class Experience(NamedTuple):
    """Taking `action` in `state` paid `reward` and led to `next_state`."""

    state: int
    action: int
    reward: float
    next_state: int


Array = NDArray[Any]
Episode = list[Step]
Schedule = Callable[[int], float]
Rng = np.random.Generator


@dataclass(frozen=True)
class Constant:
    """The schedule whose step size never changes."""

    size: float

    def __call__(self, count: int) -> float:
        return self.size

    def __str__(self) -> str:
        return f"{self.size:g} at every T"


@dataclass(frozen=True)
class Decaying:
    """The schedule `first` / T^`power`."""

    power: float = 1.0
    first: float = 1.0

    def __call__(self, count: int) -> float:
        return float(self.first / count**self.power)

    def __str__(self) -> str:
        exponent = "" if self.power == 1 else f"^{self.power:.4g}"
        return f"{self.first:g} / T{exponent}"
