"""Checks of ε-greedy probabilities, and of drawing one action."""

from collections.abc import Iterator

import numpy as np

from assignments.common import Rng
from assignments.judging.draws import Draws
from assignments.judging.shares import Shares
from grader.authoring import check
from grader.methods.base import Arguments
from reference.checks.control.tapes import MANY_ACTIONS, SMALL_EPSILON, flat, spaced, tied
from reference.control import epsilon_greedy, epsilon_greedy_probs

Cases = Iterator[Arguments]


def _epsilon(rng: Rng) -> float:
    return (0.15, 0.3, 0.45, 0.6, 0.75)[rng.integers(5)]


@check(epsilon_greedy_probs, points=3, method=Shares())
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


# Learners are built on this function, and a fault in it should fail here and not in them. So each
# value of ε that a learner meets is tried with at least four times as many picks.


@check(epsilon_greedy, points=2, method=Draws())
def greedy(rng: Rng) -> Cases:
    """With ε = 0, a best action is always picked."""
    for row in spaced(rng, 6, 3):
        yield row, 0.0, rng, 32
    yield tied(rng, 1, 4)[0], 0.0, rng, 32
    yield spaced(rng, 1, 3)[0], 0.0, rng, 5600


@check(epsilon_greedy, points=3, method=Draws())
def uniform(rng: Rng) -> Cases:
    """With ε = 1, all actions are picked equally often, the best included."""
    for row in spaced(rng, 3, 3)[::2]:
        yield row, 1.0, rng, 400
    yield spaced(rng, 1, 2)[0], 1.0, rng, 1600
    yield spaced(rng, 1, MANY_ACTIONS)[0], 1.0, rng, 4800


@check(epsilon_greedy, points=4, method=Draws())
def in_between(rng: Rng) -> Cases:
    """In between, each action is picked as often as its ε-greedy probability says."""
    yield spaced(rng, 1, 5)[0], 0.4, rng, 2400
    yield tied(rng, 1, 4)[0] + 4, 0.7, rng, 800
    # Rounding this ε to tenths, or taking a tenth off it, shifts the count by over ten deviations.
    yield spaced(rng, 1, 10)[0], 0.95, rng, 4000
    yield spaced(rng, 1, 10)[0], SMALL_EPSILON, rng, 9600
