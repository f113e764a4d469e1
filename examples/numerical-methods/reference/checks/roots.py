from assignments.functions import Polynomial
from reference.roots import bisect, newton

from grader.authoring import check


def halvings(rng, sign):
    for steps in (1, 2, 3, 8):
        # These squares have irrational roots, so no midpoint is one.
        square = int(rng.choice([2, 3, 5, 6, 7, 8, 10, 11]))
        yield (
            Polynomial((-sign * square, 0, sign)),
            rng.integers(10) / 10,
            rng.integers(35, 60) / 10,
            steps,
        )


@check(bisect, points=5)
def rising(rng):
    """The half that holds the root is kept, for a rising function."""
    return halvings(rng, sign=1)


@check(bisect, points=5)
def falling(rng):
    """The half that holds the root is kept, for a falling function."""
    return halvings(rng, sign=-1)


def tangents(rng, counts):
    for steps in counts:
        square = int(rng.integers(2, 12))
        yield Polynomial((-square, 0, 1)), Polynomial((0, 2)), float(rng.integers(20, 50)), steps


@check(newton, points=4)
def one_step(rng):
    """One step follows the tangent to the axis."""
    return tangents(rng, (1, 1, 1))


@check(newton, points=6)
def several_steps(rng):
    """Each step starts from the last one's guess."""
    return tangents(rng, (2, 3, 6))
