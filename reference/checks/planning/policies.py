"""Checks of the two exercises that return a policy."""

from collections.abc import Iterator

import numpy as np

from assignments.common import Array, Rng
from assignments.judging.policies import GRID_SHAPE, Greedy
from assignments.judging.search import LocalSearch
from grader.authoring import check
from grader.methods.base import Arguments
from reference.checks.planning.landscapes import NEGATIVE, flat, paired, ridge, separate
from reference.planning import (
    greedy_policy,
    policy_search,
)

Cases = Iterator[Arguments]


def ranked_rows(rng: Rng, n_states: int, n_actions: int) -> Array:
    """Rows that hold 1 to A in some order. The actions take turns at being the best."""
    rows = [rng.permutation(n_actions) + 1.0 for _ in range(n_states)]
    winners = rng.permutation(n_states) % n_actions
    rolled = [np.roll(row, at - row.argmax()) for row, at in zip(rows, winners, strict=True)]
    return np.array(rolled)


@check(greedy_policy, points=3, method=Greedy())
def greedy_best(rng: Rng) -> Cases:
    """Each state gets the action with the highest value."""
    yield (ranked_rows(rng, *GRID_SHAPE) * 1.5,)
    yield (ranked_rows(rng, 5, 6) * 2.5,)


@check(greedy_policy, points=3, method=Greedy())
def greedy_negative(rng: Rng) -> Cases:
    """The best action is found among negative values too."""
    yield (ranked_rows(rng, *GRID_SHAPE) - 5.5,)
    yield (ranked_rows(rng, 7, 4) - 3.75,)
    yield (ranked_rows(rng, 9, 3) * 2.5 - 20,)


@check(greedy_policy, points=1, method=Greedy())
def greedy_close(rng: Rng) -> Cases:
    """A small lead is enough to make an action the best."""
    yield (2 + ranked_rows(rng, *GRID_SHAPE) / 10,)
    yield (rng.integers(1, 9, size=(7, 1)) + ranked_rows(rng, 7, 5) / 100,)


@check(greedy_policy, points=2, method=Greedy())
def greedy_ties(rng: Rng) -> Cases:
    """Where actions tie for the best, any one of them is chosen."""
    yield (np.minimum(ranked_rows(rng, *GRID_SHAPE), 3),)
    tied = np.minimum(ranked_rows(rng, 4, 4), 2)
    # Each action is the worst somewhere, and one state is terminal.
    yield (np.vstack([tied, rng.permutation(2.5 - 2 * np.eye(4)), np.zeros(4)]),)


@check(policy_search, points=2, method=LocalSearch())
def search_climbs(rng: Rng) -> Cases:
    """The search finds each state's best action."""
    yield separate(rng, 2, 3)
    yield separate(rng, 8, 2)
    yield separate(rng, 10, 4)


@check(policy_search, points=3, method=LocalSearch())
def search_goes_on(rng: Rng) -> Cases:
    """The search goes on when a change in one state makes another worth changing."""
    # Ridges run both ways, so one goes against the order in which a search visits the states. Each
    # comes several times, since a random start may be lucky.
    for order in ([1, 0], [0, 1]) * 3:
        yield ridge(rng, order, 3)
    for order in ([4, 3, 2, 1, 0], [0, 1, 2, 3, 4]) * 2:
        yield ridge(rng, order, 4)
    yield paired(rng, 8, 3)


@check(policy_search, points=2, method=LocalSearch())
def search_negative(rng: Rng) -> Cases:
    """The search climbs when every score is negative."""
    yield separate(rng, 2, 3, NEGATIVE)
    yield separate(rng, 10, 4, NEGATIVE)


@check(policy_search, points=2, method=LocalSearch())
def search_plateaus(rng: Rng) -> Cases:
    """The search ends, although some changes leave the score as it is."""
    yield flat(rng, 2, 3, telling=1)
    yield flat(rng, 11, 4, telling=9)
    yield flat(rng, 30, 4, telling=3, good=2)
