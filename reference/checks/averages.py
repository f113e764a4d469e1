"""The checks of `averages`."""

from collections.abc import Iterator

import numpy as np

from assignments import lecture
from assignments.common import Array, Constant, Decaying, Rng
from grader.authoring import check
from grader.methods.base import Arguments, Stepwise
from reference.averages import discounted_returns, mc_values, running_average, step_size_conditions
from reference.checks.episodes import amounts, episode_along, process, scattered_process

Cases = Iterator[Arguments]

BY_SAMPLE = Stepwise(unit="sample")
BY_EPISODE = Stepwise(unit="episode")


def numbers(rng: Rng, count: int) -> Array:
    return np.array(amounts(rng, count))


def between(rng: Rng, low: float, high: float) -> float:
    return round(float(rng.uniform(low, high)), 2)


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


@check(running_average, points=2, method=BY_SAMPLE)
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
    yield (0.0,)


@check(step_size_conditions, points=3)
def sum_threshold(rng: Rng) -> Cases:
    """The answer is right on both sides of where the sum becomes finite, and exactly there."""
    yield from around(rng, 1.0)


@check(step_size_conditions, points=3)
def squares_threshold(rng: Rng) -> Cases:
    """The answer is right on both sides of where the squares' sum becomes finite, and there."""
    yield from around(rng, 0.5)


@check(discounted_returns, points=3)
def undiscounted(rng: Rng) -> Cases:
    """A return adds up the rewards from its own step to the end."""
    for length in (3, 7):
        yield numbers(rng, length), 1.0


@check(discounted_returns, points=4)
def discounted(rng: Rng) -> Cases:
    """A step's own reward counts in full, and each later one is discounted once more."""
    yield numbers(rng, 3), 0.5
    yield numbers(rng, 6), between(rng, 0.6, 0.85)


@check(discounted_returns, points=3)
def unusual_episodes(rng: Rng) -> Cases:
    """Returns are right for a single step, for γ = 0, and for long episodes with sparse rewards."""
    yield numbers(rng, 1), 0.5
    yield numbers(rng, 4), 0.0
    first, second = amounts(rng, 2)
    yield np.array([first, 0, first, second, 0]), 0.5
    yield np.tile([0, first, 0, 0, second], 8), between(rng, 0.91, 0.94)


@check(mc_values, points=1, method=BY_EPISODE)
def lecture_episodes(rng: Rng) -> Cases:
    """On the lecture's episodes, V(s1) is 5 after three of them and 4.25 after four."""
    for count in (3, 4, 5):
        yield lecture.SAMPLE_EPISODES[:count], len(lecture.REWARDS), 1.0


@check(mc_values, points=2, method=BY_EPISODE)
def own_return(rng: Rng) -> Cases:
    """Each state of an episode gets the discounted return from its own step on."""
    yield [episode_along(rng, 0, 1, 2, 3)], 4, 0.5
    for length, gamma in ((5, 0.0), (12, between(rng, 0.6, 0.85))):
        states = process(rng, length)
        yield [states.straight(length)], states.n_states, gamma


@check(mc_values, points=2, method=BY_EPISODE)
def mean_of_returns(rng: Rng) -> Cases:
    """A state's value is the mean over the episodes that visit it, and 0 if none does."""
    yield [episode_along(rng, *path) for path in ((0, 1, 2), (1, 2), (0, 1, 2))], 3, 1.0
    states = scattered_process(rng, 4)
    yield [states.straight(length) for length in (3, 1, 4, 2, 3)], states.n_states, 1.0


@check(mc_values, points=3, method=BY_EPISODE)
def first_visits(rng: Rng) -> Cases:
    """Only a state's first visit in an episode counts."""
    yield [episode_along(rng, 0, 1, 0, 2)], 3, 1.0
    states = process(rng, 3)
    for episode in (states.self_looping(3), states.repeating(5), states.revisiting(7)):
        yield [episode], states.n_states, 1.0


@check(mc_values, points=2, method=BY_EPISODE)
def many_episodes(rng: Rng) -> Cases:
    """Each new episode has first visits and discounted returns of its own."""
    yield [episode_along(rng, 0, 0, 1, 2), episode_along(rng, 1, 0, 1, 2)], 3, 0.5
    states = scattered_process(rng, 4)
    episodes = [states.wandering(length) for length in (6, 2, 12, 4, 1, 3, 2, 1, 5, 2, 3)]
    yield [*episodes, episodes[0]], states.n_states, between(rng, 0.6, 0.85)
