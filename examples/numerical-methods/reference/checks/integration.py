from assignments.functions import Polynomial, Scripted
from assignments.spread import Spread
from reference.integration import monte_carlo, trapezoid

from grader.authoring import check


def cubic(rng):
    return Polynomial(tuple(rng.integers(1, 10, size=4).tolist()))


def interval(rng):
    """Well away from [0, 1], which hides most slips."""
    start = int(rng.integers(2, 6))
    return start, start + int(rng.integers(3, 7))


@check(trapezoid, points=4)
def one_strip(rng):
    """One strip is its width times the mean of its two heights."""
    for _ in range(3):
        yield cubic(rng), *interval(rng), 1


@check(trapezoid, points=6)
def many_strips(rng):
    """Neighbouring strips share a height."""
    for strips in (2, 3, 10):
        yield cubic(rng), *interval(rng), strips


@check(monte_carlo, points=5)
def estimate(rng):
    """The estimate is the mean height times the interval's length."""
    for n in (2, 3, 50):
        yield Scripted(rng.integers(1, 20, size=n).tolist()), *interval(rng), n, rng


@check(monte_carlo, points=5, method=Spread())
def spread(rng):
    """The points are spread evenly over the interval."""
    yield cubic(rng), *interval(rng), 4000, rng
