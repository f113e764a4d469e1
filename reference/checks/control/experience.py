"""Checks of Q-learning from recorded experiences."""

from collections.abc import Iterator

import numpy as np

from assignments.common import Experience, Rng
from assignments.judging.rounding import RoundedStepwise
from grader.authoring import check
from grader.methods.base import Arguments
from reference.checks.control.tapes import mixed, negative
from reference.control import q_from_experience

Cases = Iterator[Arguments]

BY_EXPERIENCE = RoundedStepwise(unit="experience")


def _experiences(rng: Rng, *steps: tuple[int, int, int]) -> list[Experience]:
    """Experiences with these states, actions and next states, and random rewards."""
    rewards = mixed(rng, 1, len(steps))[0].tolist()
    return [
        Experience(state, action, reward, next_state)
        for (state, action, next_state), reward in zip(steps, rewards, strict=True)
    ]


def _gamma(rng: Rng) -> float:
    return (0.6, 0.7, 0.8)[rng.integers(3)]


@check(q_from_experience, points=3, method=BY_EXPERIENCE)
def first_update(rng: Rng) -> Cases:
    """A pair's first update sets it to the reward plus the next state's best value, discounted."""
    yield _experiences(rng, (0, 1, 1)), mixed(rng, 3, 2), 0.5
    for rows in (mixed, negative):
        for action in range(3):
            yield _experiences(rng, (2, action, 0)), rows(rng, 4, 3), _gamma(rng)
    yield _experiences(rng, (1, 0, 0)), mixed(rng, 3, 2), 0.0


@check(q_from_experience, points=3, method=BY_EXPERIENCE)
def counts(rng: Rng) -> Cases:
    """The step size is 1/k at the k-th update of each state-action pair."""
    for pairs in ([(0, 1)] * 2, [(0, 0), (0, 1), (1, 0), (0, 0), (1, 1), (0, 0), (1, 0)]):
        q = np.vstack([mixed(rng, 2, 2), np.zeros(2)])
        experiences = _experiences(rng, *[(state, action, 2) for state, action in pairs])
        yield experiences, q, 0.5
    yield experiences[:1] + experiences[3:4] * 3, q, _gamma(rng)
    yield _experiences(rng, *rng.integers([2, 2, 3], size=(20, 3)).tolist()), q, _gamma(rng)


@check(q_from_experience, points=3, method=BY_EXPERIENCE)
def in_order(rng: Rng) -> Cases:
    """The experiences are taken in order, and each reads the newest table."""
    yield _experiences(rng, (1, 0, 2), (0, 0, 1)), mixed(rng, 3, 1), 0.5
    for n_actions in (2, 3):
        # Each pair comes once, so that the step size plays no part.
        pairs = rng.permutation(4 * n_actions).tolist()
        steps = [(pair % 4, pair // 4, int(rng.integers(4))) for pair in pairs]
        yield _experiences(rng, *steps), mixed(rng, 4, n_actions), _gamma(rng)
