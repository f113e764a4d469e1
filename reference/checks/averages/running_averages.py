"""Checks of running averages, and of the conditions on their step sizes."""

from collections.abc import Iterator

import numpy as np

from assignments.common import Constant, Decaying, Rng
from assignments.judging.rounding import RoundedStepwise
from grader.authoring import check
from grader.methods.base import Arguments
from reference.averages import running_average, step_size_conditions
from reference.checks.shared.episodes import (
    amounts,
    between,
    numbers,
)

Cases = Iterator[Arguments]

BY_SAMPLE = RoundedStepwise(unit="sample")


@check(running_average, points=3, method=BY_SAMPLE)
def constant_step(rng: Rng) -> Cases:
    """Each sample moves the estimate part of the way towards it."""
    yield numbers(rng, 3), Constant(0.2), 0.0
    yield numbers(rng, 8), Constant(between(rng, 0.55, 0.85)), 0.0


@check(running_average, points=3, method=BY_SAMPLE)
def changing_step(rng: Rng) -> Cases:
    """Sample number k uses alpha(k), counted from 1."""
    yield numbers(rng, 3), Decaying(first=0.6), 0.0
    yield np.tile(numbers(rng, 3), 3), Decaying(between(rng, 0.55, 0.9), 0.8), 0.0


@check(running_average, points=2, method=BY_SAMPLE)
def starting_estimate(rng: Rng) -> Cases:
    """The estimate starts at `initial`, which is not part of the result."""
    for count, size in ((1, 0.2), (2, 0.4), (6, between(rng, 0.15, 0.45))):
        initial, *samples = amounts(rng, count + 1)
        yield np.array(samples), Constant(size), initial


@check(running_average, points=1, method=BY_SAMPLE)
def closing_in(rng: Rng) -> Cases:
    """The estimate closes in on the mean with 1/T and 1/T^(2/3), and stalls with 1/T²."""
    samples = rng.normal(between(rng, 4, 6), 1, size=120).round(1)
    # Where 1/T² stalls depends on the first samples, so those lie well below the mean.
    samples[:2] = rng.choice([0.5, 1.5, 2.0], size=2, replace=False)
    for power in (1, 2 / 3, 2):
        yield samples, Decaying(power), 0.0


def around(rng: Rng, threshold: float) -> Cases:
    """The threshold itself, and numbers ever closer to it on both sides."""
    for digits in (2, 3, 5):
        for side in (-1, 1):
            yield (round(threshold + side * int(rng.integers(1, 10)) / 10**digits, digits),)
    yield (threshold,)


@check(step_size_conditions, points=2)
def lecture_schedules(rng: Rng) -> Cases:
    """The lecture's schedules, with p = 2, 1, 2/3 and 1/2, are told apart."""
    for p in (2.0, 1.0, 2 / 3, 0.5):
        yield (p,)


@check(step_size_conditions, points=2)
def clear_cases(rng: Rng) -> Cases:
    """Steps that shrink slowly, moderately and quickly each get their own answer."""
    for low, high in ((0.05, 0.2), (0.3, 0.4), (0.6, 0.7), (0.75, 0.9), (1.1, 1.9), (2.1, 6)):
        yield (between(rng, low, high),)
    for p in (0.0, 0.001, 10_000.0):
        yield (p,)


@check(step_size_conditions, points=3)
def sum_threshold(rng: Rng) -> Cases:
    """The answer is right on both sides of where the sum becomes finite, and exactly there."""
    yield from around(rng, 1.0)


@check(step_size_conditions, points=3)
def squares_threshold(rng: Rng) -> Cases:
    """The answer is right on both sides of where the squares' sum becomes finite, and there."""
    yield from around(rng, 0.5)
