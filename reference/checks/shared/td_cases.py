"""Cases for the TD predictions, all of which start with (episodes, values, alpha, gamma)."""

from collections.abc import Iterator

import numpy as np

from assignments import lecture
from assignments.common import Constant, Decaying, Episode, Rng
from assignments.judging.rounding import RoundedStepwise
from grader.methods.base import Arguments
from reference.checks.shared.episodes import amounts, episode_along, process, scattered_process
from reference.checks.shared.extreme_episodes import (
    HIGH_GAMMA,
    MANY_STATES,
    MANY_STEPS,
    long_and_many,
    wide,
)

BY_EPISODE = RoundedStepwise(unit="episode")


def each_with(cases: Iterator[Arguments], *last_arguments: float) -> Iterator[Arguments]:
    """The cases, each with its own λ or k."""
    for case, last in zip(cases, last_arguments, strict=True):
        yield *case, last


def whole_episodes(rng: Rng) -> Iterator[Arguments]:
    """Single episodes without revisits, under several discounts."""
    one, two = process(rng, 1), process(rng, 2)
    large = scattered_process(rng, 12, unvisited=0)
    yield [one.straight(1)], one.values(), Constant(0.4), 0.5
    yield [two.straight(2)], two.values(), Constant(0.5), 0.8
    yield [two.straight(2)], two.values(), Constant(0.2), 0.0
    yield [large.straight(12)], large.values(), Constant(0.3), 0.9


def successive_episodes(rng: Rng) -> Iterator[Arguments]:
    large = scattered_process(rng, 3)
    episodes = [episode_along(rng, 0, 2), episode_along(rng, 1, 2)]
    yield episodes, process(rng, 2).values(), Constant(0.4), 1.0
    yield [large.straight(length) for length in (3, 1, 3)], large.values(), Constant(0.25), 1.0


def revisits(rng: Rng) -> Iterator[Arguments]:
    small, large = process(rng, 2), scattered_process(rng, 3, unvisited=0)
    yield [small.revisiting(3)], small.values(), Constant(0.4), 0.5
    yield [small.self_looping(3)], small.values(), Constant(0.2), 0.8
    yield [large.repeating(4), large.wandering(7)], large.values(), Constant(0.3), 0.9


def revisits_with_lambdas(rng: Rng) -> Iterator[Arguments]:
    yield from each_with(revisits(rng), 0.8, 0.5, 0.7)
    # Code may treat the extremes as special cases, and those too must cope with revisits.
    two = process(rng, 2)
    for lam in (0.0, 1.0):
        yield [two.revisiting(4)], two.values(), Constant(0.4), 0.5, lam


def step_sizes(rng: Rng) -> Iterator[Arguments]:
    # State 0 is first seen in episode 2, so counting visits or steps gives other step sizes.
    episodes = [episode_along(rng, 1, 2), episode_along(rng, 0, 1, 2)]
    yield episodes, process(rng, 2).values(), Decaying(first=0.4), 1.0
    large = scattered_process(rng, 3)
    twice = large.straight(3)
    episodes = [twice, large.straight(1), twice, *(large.straight(1) for _ in range(4))]
    yield episodes, large.values(), Decaying(0.5, 0.8), 1.0


def extreme_lambdas(rng: Rng) -> Iterator[Arguments]:
    three = process(rng, 3)
    for lam in (0.0, 1.0):
        yield [three.straight(3)], three.values(), Constant(0.4), 0.5, lam


def long_runs(rng: Rng) -> Iterator[Arguments]:
    """Thirty episodes of the lecture's process, under 1/T^(2/3) and then under 1/T².

    So few show the trend because the values start far below the true ones, and the episodes come
    in the process's exact proportions: each pair has both starts, and the first of every ten
    takes the rare branch.
    """
    steps = {(step.state, step.next_state): step for e in lecture.SAMPLE_EPISODES for step in e}
    episodes: list[Episode] = []
    for flipped in rng.integers(2, size=15).tolist():
        for start in reversed(lecture.STARTS) if flipped else lecture.STARTS:
            branch = lecture.S4 if len(episodes) % 10 else lecture.S5
            moves = (start, lecture.S3), (lecture.S3, branch), (branch, lecture.SF)
            episodes.append([steps[move] for move in moves])
    values = np.array([*(amount - 15 for amount in amounts(rng, lecture.SF)), 0])
    for power in (2 / 3, 2):
        yield episodes, values, Decaying(power), 1.0


def long_case(rng: Rng, *last: float, length: int = MANY_STEPS) -> Arguments:
    """`last` is the λ or k, if the exercise takes one."""
    episodes, values, watch = long_and_many(rng, length=length)
    # By the long episode α is below 0.001, which keeps α times a state's visits under 1.
    return episodes, values, Decaying(first=0.8), HIGH_GAMMA, *last, watch


def wide_case(rng: Rng, gamma: float, *last: float, n_states: int = MANY_STATES) -> Arguments:
    episodes, values, watch = wide(rng, n_states)
    return episodes, values, Constant(0.5), gamma, *last, watch
