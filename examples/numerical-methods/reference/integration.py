"""Integration. f takes a number or an array of them. Numbers must be right within 1e-4."""

from collections.abc import Callable

import numpy as np


def trapezoid(f: Callable[[float], float], a: float, b: float, n: int) -> float:
    """Return the trapezoid rule's estimate of the integral from a to b, with n equal strips."""
    width = (b - a) / n
    inner = sum(f(a + i * width) for i in range(1, n))
    return width * (inner + (f(a) + f(b)) / 2)


def monte_carlo(
    f: Callable[[float], float], a: float, b: float, n: int, rng: np.random.Generator
) -> float:
    """Return the Monte Carlo estimate of the integral from a to b.

    Evaluate f once at each of n points, drawn uniformly from the interval, and multiply the mean
    height by the interval's length. Draw from `rng` or from any other random source.
    """
    heights = [f(x) for x in rng.uniform(a, b, size=n)]
    return (b - a) * sum(heights) / n
