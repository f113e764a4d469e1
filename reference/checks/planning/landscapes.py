"""Random problems for a policy search.

Their sizes keep one climb, even one that tries every change before each move, under 500 calls, so
that ten restarts fit in the limit. Scores are binary fractions, which float32 holds exactly.
"""

from itertools import product

import numpy as np

from assignments.common import Rng
from assignments.judging.landscape import Landscape, Term
from grader.methods.base import Arguments

# Every score stays on the same side of 0 as the base that it is built on.
POSITIVE, NEGATIVE = 10.0, -100.0


def separate(
    rng: Rng, n_states: int, n_actions: int, base: float = POSITIVE, step: float = 0.25
) -> Arguments:
    """Each state has its own best action, whatever the others do. Only one policy is right."""
    terms = [_term(rng, (state,), n_actions, step) for state in range(n_states)]
    return _case(rng, n_states, n_actions, base, terms)


def paired(rng: Rng, n_states: int, n_actions: int, base: float = POSITIVE) -> Arguments:
    """States score in pairs, which makes for several local optima."""
    pairs = rng.permutation(n_states).reshape(-1, 2).tolist()
    terms = [_term(rng, tuple(pair), n_actions) for pair in pairs]
    return _case(rng, n_states, n_actions, base, terms)


def ridge(rng: Rng, order: list[int], n_actions: int) -> Arguments:
    """A single path leads to the only optimum. It changes the states in `order`, round after round.

    All other policies slope down to the path's start, so a search walks most of it wherever it
    begins. A pass through the states against that order gains about one step.
    """
    n_states = len(order)
    rounds = np.array([rng.permutation(n_actions) for _ in order]).T.tolist()
    policy = list(rounds[0])
    terms: list[Term] = [((state,), {(policy[state],): 0.25}) for state in order]
    path = {}
    for step, (actions, state) in enumerate(product(rounds[1:], order), start=1):
        policy[state] = actions[state]
        path[tuple(policy)] = n_states / 4 + step / 2
    terms.append((tuple(range(n_states)), path))
    return _case(rng, n_states, n_actions, POSITIVE, terms)


def flat(rng: Rng, n_states: int, n_actions: int, telling: int, good: int = 1) -> Arguments:
    """Only `telling` states affect the score. In each, `good` actions tie, and so do the rest."""
    terms: list[Term] = [
        ((state,), {(action,): 0.75 for action in rng.permutation(n_actions)[:good].tolist()})
        for state in rng.permutation(n_states)[:telling].tolist()
    ]
    return _case(rng, n_states, n_actions, POSITIVE, terms)


def _term(rng: Rng, states: tuple[int, ...], n_actions: int, step: float = 0.25) -> Term:
    """A different gain for each choice of actions, in whole multiples of `step`."""
    choices = list(product(range(n_actions), repeat=len(states)))
    gains = rng.permutation(len(choices)) * rng.integers(1, 4) * step
    return states, dict(zip(choices, gains.tolist(), strict=True))


def _case(rng: Rng, n_states: int, n_actions: int, base: float, terms: list[Term]) -> Arguments:
    return Landscape(n_states, n_actions, base, terms), n_states, n_actions, rng
