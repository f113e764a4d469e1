"""Checks at the ends of the ranges. They are the slowest, so they run last."""

from collections.abc import Iterator

from assignments.common import Episode, Rng, Step
from assignments.judging.extremes import Extreme, Watch
from grader.authoring import check
from grader.methods.base import Arguments
from reference.checks.shared.extreme_episodes import (
    FADING,
    FADING_GAMMA,
    FADING_LAMBDA,
    HIGH_GAMMA,
    HIGH_LAMBDA,
    MANY_EPISODES,
    MANY_STATES,
    TITLE,
    large,
    small,
)
from reference.checks.shared.td_cases import long_case, wide_case
from reference.prediction import ml_model, ml_values, td_lambda, td_one, td_zero, td_zero_online

Cases = Iterator[Arguments]


@check(td_zero, td_zero_online, td_one, method=Extreme(), title=TITLE)
def without_lambda(rng: Rng) -> Cases:
    yield long_case(rng)
    yield wide_case(rng, FADING)


@check(td_lambda, method=Extreme(), title=TITLE)
def with_lambda(rng: Rng) -> Cases:
    yield long_case(rng, HIGH_LAMBDA)
    yield wide_case(rng, FADING_GAMMA, FADING_LAMBDA)


SLOW = (
    f"{MANY_EPISODES:,} episodes of one step, with rewards near ±10,000, then one of 1,100 steps "
    "that stays in states 0 and 1; sweeps need over 2,000 rounds to settle"
)
WIDE = f"{MANY_STATES} states in episodes of two steps, with rewards of 0 and near ±10,000"


def slow_episodes(rng: Rng) -> list[Episode]:
    """State 0 stays with probability 0.995 and state 1 with 0.998, and 4 is terminal.

    State 1 is worth so little that it is right within the tolerance long before it settles. It is
    there to keep sweeps that stop on a small relative change, as `np.allclose` does, going until
    state 0 is right too.
    """
    episodes = []
    for scale in (0.5, 1.0):
        pair = Step(2, large(rng) * scale, 4), Step(3, -large(rng) * (scale == 1), 4)
        episodes += [[pair[number % 2]] for number in range(MANY_EPISODES // 2)]
    cost = -(0.1 + small(rng) / 10)
    in_0 = [*[Step(0, cost, 0)] * 599, Step(0, cost, 1)]
    in_1 = [*[Step(1, 0.0, 1)] * 499, Step(1, -0.003, 4)]
    return [*episodes, [Step(0, cost, 4)], [Step(0, 0.0, 4)], in_0 + in_1]


def wide_episodes(rng: Rng) -> list[Episode]:
    """Each state of the first half leads to one of the second, and that to the terminal state 0."""
    rewards = [(0.0, large(rng)), (-large(rng), 0.0), (small(rng), small(rng)), (0.0, -large(rng))]
    episodes = []
    for state in range(1, MANY_STATES // 2):
        first, second = rewards[state % len(rewards)]
        partner = MANY_STATES - state
        episodes.append([Step(state, first, partner), Step(partner, second, 0)])
    return episodes


WATCHED_STATES = (1, 2, 3, 4, MANY_STATES - 4, MANY_STATES - 2, MANY_STATES - 1)


@check(ml_model, method=Extreme(), title=TITLE)
def large_models(rng: Rng) -> Cases:
    moves = (0, 0), (0, 1), (0, 4), (1, 1), (1, 4), (2, 4)
    places = [*((0, *move) for move in moves), *((1, state) for state in range(4))]
    yield slow_episodes(rng), 5, Watch(SLOW.partition(";")[0], places)
    moves_out = (0, 1, MANY_STATES - 1), (0, 4, MANY_STATES - 4), (0, MANY_STATES - 1, 0)
    places = [*moves_out, *((1, state) for state in WATCHED_STATES)]
    yield wide_episodes(rng), MANY_STATES, Watch(WIDE, places)


@check(ml_values, method=Extreme(), title=TITLE)
def large_values(rng: Rng) -> Cases:
    yield slow_episodes(rng), 5, 1.0, Watch(SLOW, [(state,) for state in range(4)])
    watch = Watch(WIDE, [(state,) for state in WATCHED_STATES])
    yield wide_episodes(rng), MANY_STATES, HIGH_GAMMA, watch
