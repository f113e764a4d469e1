"""The checks of control.py. The learners' are in `learners`."""

from collections.abc import Iterator

import numpy as np

from assignments.common import Experience, Rng
from assignments.judging.exploration import Draws
from assignments.judging.shares import Shares
from grader.authoring import check
from grader.methods.base import Arguments, Stepwise
from reference.checks.learners import LEARNER_CHECKS as LEARNER_CHECKS
from reference.checks.tapes import flat, mixed, negative, spaced, tied
from reference.control import epsilon_greedy, epsilon_greedy_probs, q_from_experience

Cases = Iterator[Arguments]

BY_EXPERIENCE = Stepwise(unit="experience")


def _epsilon(rng: Rng) -> float:
    return (0.15, 0.3, 0.45, 0.6, 0.75)[rng.integers(5)]


@check(epsilon_greedy_probs, points=4, method=Shares())
def shares(rng: Rng) -> Cases:
    """Every action gets an equal share of ε, and the best gets the rest too."""
    yield spaced(rng, 1, 2)[0], 0.2
    for n_actions in (3, 4, 7):
        for row in spaced(rng, 3, n_actions)[::2]:
            yield row, _epsilon(rng)


@check(epsilon_greedy_probs, points=2, method=Shares())
def edges(rng: Rng) -> Cases:
    """With ε = 0 the best action is certain, and with ε = 1 all are equally likely."""
    for n_actions in (2, 5):
        for epsilon in (0.0, 1.0):
            yield spaced(rng, 1, n_actions)[0], epsilon
    yield spaced(rng, 1, 1)[0], 0.0


@check(epsilon_greedy_probs, points=2, method=Shares())
def negative_values(rng: Rng) -> Cases:
    """The best action is found when every value is negative."""
    for row in spaced(rng, 6, 3)[1::2]:
        yield row, _epsilon(rng)


@check(epsilon_greedy_probs, points=2, method=Shares())
def ties(rng: Rng) -> Cases:
    """Tied best actions share one part between them."""
    yield np.zeros(2), 0.2
    yield flat(rng, 1, 4)[0], _epsilon(rng)
    for n_actions in (3, 5):
        yield tied(rng, 1, n_actions)[0], _epsilon(rng)


@check(epsilon_greedy, points=3, method=Draws(draws=30))
def greedy(rng: Rng) -> Cases:
    """With ε = 0, a best action is always picked."""
    for row in spaced(rng, 6, 3):
        yield row, 0.0, rng
    yield tied(rng, 1, 4)[0], 0.0, rng


@check(epsilon_greedy, points=3, method=Draws(draws=400))
def uniform(rng: Rng) -> Cases:
    """With ε = 1, all actions are picked equally often, the best included."""
    for row in spaced(rng, 3, 3)[::2]:
        yield row, 1.0, rng
    yield spaced(rng, 1, 2)[0], 1.0, rng


@check(epsilon_greedy, points=4, method=Draws(draws=800))
def in_between(rng: Rng) -> Cases:
    """In between, each action is picked as often as its ε-greedy probability says."""
    yield spaced(rng, 1, 5)[0], 0.4, rng
    yield tied(rng, 1, 4)[0] + 4, 0.7, rng


def _experiences(rng: Rng, *steps: tuple[int, int, int]) -> list[Experience]:
    """Experiences with these states, actions and next states, and random rewards."""
    rewards = mixed(rng, 1, len(steps))[0].tolist()
    return [
        Experience(state, action, reward, next_state)
        for (state, action, next_state), reward in zip(steps, rewards, strict=True)
    ]


def _gamma(rng: Rng) -> float:
    return (0.6, 0.7, 0.8)[rng.integers(3)]


@check(q_from_experience, points=4, method=BY_EXPERIENCE)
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
