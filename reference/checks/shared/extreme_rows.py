"""Rows of action values at the ends of the course's ranges."""

import numpy as np

from assignments.common import Array, Rng

LEAD = 0.001


def close_rows(rng: Rng) -> Array:
    """Rows of four actions, whose best leads narrowly and is neither the first nor the last.

    So no way of breaking a supposed tie finds it. Near ±10,000 the lead is wider, because float32
    can barely hold one of 0.001 there.
    """
    bests = [
        (0.0, LEAD),
        (int(rng.integers(1, 9)) + 0.0024, LEAD),
        (int(rng.integers(500, 900)) + 0.004, LEAD),
        (-int(rng.integers(500, 900)) - 0.002, LEAD),
        (10_000.0, 0.125),
        (-9999.75, 0.125),
    ]
    steps_down = [(1, 0, 2, 1), (1, 2, 0, 1)]
    rows = [best - lead * np.array(steps_down[rng.integers(2)]) for best, lead in bests]
    return np.round(rows, 4)
