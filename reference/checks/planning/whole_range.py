"""Checks at the ends of the ranges. They are the slowest, so they run last.

The model that needs thousands of sweeps is in `backups`, with the others that settle slowly.
"""

from collections.abc import Iterator

import numpy as np

from assignments.common import Rng
from assignments.judging.extremes import Extreme, Place, Watch
from assignments.judging.policies import Greedy
from assignments.judging.search import LocalSearch
from grader.authoring import check
from grader.methods.base import Arguments
from reference.checks.planning.landscapes import separate
from reference.checks.planning.models import Model
from reference.checks.shared.extreme_episodes import HIGH_GAMMA, MANY_STATES, TITLE, large, small
from reference.checks.shared.extreme_rows import LEAD, close_rows
from reference.planning import (
    greedy_policy,
    mrp_values,
    policy_search,
    policy_values,
    q_from_values,
    value_iteration,
)

Cases = Iterator[Arguments]

ABOUT = f"{MANY_STATES} states, rewards of 0 and near ±10,000, and probabilities down to 0.0005"
KINDS = 4
RARE = 0.0005
WATCHED = [*range(1, KINDS + 1), *range(MANY_STATES - KINDS, MANY_STATES)]


def wide_model(rng: Rng) -> Model:
    """Many states, which three sweeps settle. State 0 is terminal.

    The others come in pairs, of four kinds by their rewards. One state of a pair pays little and
    leads to the other, which pays and ends. In the first kind, action 0 gets there only rarely.
    """
    transitions, rewards = np.zeros((MANY_STATES, 2, MANY_STATES)), np.zeros((MANY_STATES, 2))
    little = small(rng) / 2
    first = [(0, 0), (0, 0), (0, -little), (little / 2, little)]
    second = [
        (large(rng), large(rng) - 50),
        (-10_000, -9999.5),
        (-large(rng), 0),
        (little - LEAD, little),
    ]
    for low in range(1, MANY_STATES // 2):
        kind = low % KINDS
        state, partner = (MANY_STATES - low, low) if kind % 2 else (low, MANY_STATES - low)
        rewards[state], rewards[partner] = first[kind], second[kind]
        transitions[state, :, partner] = transitions[partner, :, 0] = 1
        if kind == 0:
            transitions[state, 0, [0, partner]] = 1 - RARE, RARE
    return Model(rng, transitions, rewards)


def watching(*actions: int) -> Watch:
    places: list[Place] = [(state, action) for state in WATCHED for action in actions]
    return Watch(ABOUT, places or [(state,) for state in WATCHED])


@check(mrp_values, method=Extreme(), title=TITLE)
def wide_reward_process(rng: Rng) -> Cases:
    yield *wide_model(rng).reward_process(), HIGH_GAMMA, watching()


@check(policy_values, method=Extreme(), title=TITLE)
def wide_policy(rng: Rng) -> Cases:
    # The rare actions are as rare as under ε = 0.01, or ten times rarer.
    policy = np.resize([(0.005, 0.995), (1 - RARE, RARE), (0.995, 0.005)], (MANY_STATES, 2))
    policy[KINDS] = 1 - RARE, RARE
    yield *wide_model(rng).decision_process(), policy, HIGH_GAMMA, watching()


@check(q_from_values, method=Extreme(), title=TITLE)
def wide_backup(rng: Rng) -> Cases:
    model = wide_model(rng)
    yield *model.decision_process(), model.rewards.max(axis=1), HIGH_GAMMA, watching(0, 1)


@check(value_iteration, method=Extreme(), title=TITLE)
def wide_optimum(rng: Rng) -> Cases:
    yield *wide_model(rng).decision_process(), HIGH_GAMMA, watching(0, 1)


@check(greedy_policy, method=Greedy(), title=TITLE)
def narrow_leads(rng: Rng) -> Cases:
    rows = close_rows(rng)
    yield (rows,)
    yield (rows[rng.integers(len(rows), size=2 * MANY_STATES)],)


@check(policy_search, method=LocalSearch(), title=TITLE)
def extreme_scores(rng: Rng) -> Cases:
    # Each step is large enough for float32 to tell the scores apart.
    for base, step in ((-10_000, 1 / 64), (9990, 1 / 64), (0, 1 / 1024), (900, 1 / 1024)):
        yield separate(rng, 6, 4, base, step)
