"""Another right solution: whole arrays at once, and numpy's global random source."""

import numpy as np


def trapezoid(f, a, b, n):
    heights = f(np.linspace(a, b, n + 1))
    return (heights[:-1] + heights[1:]).mean() * (b - a) / 2


def monte_carlo(f, a, b, n, rng):
    return f(a + (b - a) * np.random.rand(n)).mean() * (b - a)
