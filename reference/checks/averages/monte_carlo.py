"""Checks of discounted returns, and of the Monte Carlo estimate that averages them."""

from collections.abc import Iterator

import numpy as np

from assignments import lecture
from assignments.common import Rng
from assignments.judging.rounding import Rounded, RoundedStepwise
from grader.authoring import check
from grader.methods.base import Arguments
from reference.averages import discounted_returns, mc_values
from reference.checks.shared.episodes import (
    amounts,
    between,
    episode_along,
    numbers,
    process,
    scattered_process,
)

Cases = Iterator[Arguments]

BY_EPISODE = RoundedStepwise(unit="episode")


@check(discounted_returns, points=3, method=Rounded())
def undiscounted(rng: Rng) -> Cases:
    """A return adds up the rewards from its own step to the end."""
    for length in (3, 7):
        yield numbers(rng, length), 1.0


@check(discounted_returns, points=4, method=Rounded())
def discounted(rng: Rng) -> Cases:
    """A step's own reward counts in full, and each later one is discounted once more."""
    yield numbers(rng, 3), 0.5
    yield numbers(rng, 6), between(rng, 0.6, 0.85)


@check(discounted_returns, points=2, method=Rounded())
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


@check(mc_values, points=1, method=BY_EPISODE)
def many_episodes(rng: Rng) -> Cases:
    """Each new episode has first visits and discounted returns of its own."""
    yield [episode_along(rng, 0, 0, 1, 2), episode_along(rng, 1, 0, 1, 2)], 3, 0.5
    states = scattered_process(rng, 4)
    episodes = [states.wandering(length) for length in (6, 2, 12, 4, 1, 3, 2, 1, 5, 2, 3)]
    yield [*episodes, episodes[0]], states.n_states, between(rng, 0.6, 0.85)
