"""The checks of `planning`. Those about something other than the discount keep γ at 1."""

from collections.abc import Iterator

import numpy as np

from assignments import lecture
from assignments.common import Array, Rng
from assignments.judging.policies import GRID_SHAPE, Greedy
from assignments.judging.search import LocalSearch
from assignments.judging.sweeps import Settling, Sweeping
from grader.authoring import check
from grader.methods.base import Arguments
from reference.checks.landscapes import NEGATIVE, flat, paired, ridge, separate
from reference.checks.models import branching, corridor, looping, slow
from reference.mistakes.ideas.models import FEW_SWEEPS
from reference.planning import (
    greedy_policy,
    mrp_values,
    policy_search,
    policy_values,
    q_from_values,
    value_iteration,
)

Cases = Iterator[Arguments]

SETTLING = Settling(stopped_early=FEW_SWEEPS.diagnosis)
SLOW_GAMMA = 0.95


def some_gamma(rng: Rng) -> float:
    return int(rng.integers(61, 90)) / 100


@check(mrp_values, points=1, method=Sweeping())
def lecture_process(rng: Rng) -> Cases:
    """The lecture's process has the values 2.9, 3.9, 1.9, 1 and 10."""
    yield lecture.TRANSITIONS, lecture.REWARDS, 1.0


@check(mrp_values, points=2, method=Sweeping())
def mrp_outcomes(rng: Rng) -> Cases:
    """Each next state counts in proportion to its probability."""
    yield *branching(rng, 3).reward_process(), 1.0
    yield *branching(rng, 6).shuffled().reward_process(), 1.0


@check(mrp_values, points=3, method=Sweeping())
def mrp_discount(rng: Rng) -> Cases:
    """Each step further ahead is discounted once more."""
    yield *corridor(rng, 3).reward_process(), 0.5
    yield *corridor(rng, 4).reward_process(), 0.0
    yield *corridor(rng, 6).shuffled().reward_process(), some_gamma(rng)


@check(mrp_values, points=2, method=Sweeping())
def mrp_loops(rng: Rng) -> Cases:
    """States that can come round again get the right values."""
    yield *looping(rng, 3).reward_process(), 0.5
    yield *looping(rng, 7).shuffled().reward_process(), some_gamma(rng)


@check(mrp_values, points=2, method=SETTLING)
def mrp_slow(rng: Rng) -> Cases:
    """The values are accurate even where they are slow to settle."""
    for sign in (1, -1):
        yield *slow(rng, sign).reward_process(), SLOW_GAMMA


@check(policy_values, points=2, method=Sweeping())
def policy_certain(rng: Rng) -> Cases:
    """A policy that is sure of its action gets that action's rewards and outcomes."""
    for model in (branching(rng, 3, 2), branching(rng, 5, 3).shuffled()):
        yield *model.decision_process(), model.certain_policy(), 1.0


@check(policy_values, points=3, method=Sweeping())
def policy_mixed(rng: Rng) -> Cases:
    """Each action counts in proportion to the policy's probability for it."""
    for model in (corridor(rng, 3, 2), corridor(rng, 3, 4), branching(rng, 4, 4).shuffled()):
        yield *model.decision_process(), model.mixed_policy(), 1.0


@check(policy_values, points=2, method=Sweeping())
def policy_discount(rng: Rng) -> Cases:
    """Each step further ahead is discounted once more."""
    for n_states, gamma in ((4, 0.5), (4, 0.0), (6, some_gamma(rng))):
        model = corridor(rng, n_states, 2)
        yield *model.decision_process(), model.certain_policy(), gamma


@check(policy_values, points=2, method=Sweeping())
def policy_loops(rng: Rng) -> Cases:
    """States that can come round again get the right values."""
    small = looping(rng, 3, 2)
    yield *small.decision_process(), small.mixed_policy(), 0.5
    for model in (looping(rng, 4, 4), looping(rng, 6, 3).shuffled()):
        yield *model.decision_process(), model.mixed_policy(), some_gamma(rng)


@check(policy_values, points=1, method=SETTLING)
def policy_slow(rng: Rng) -> Cases:
    """The values are accurate even where they are slow to settle."""
    for sign in (1, -1):
        model = slow(rng, sign, 2)
        yield *model.decision_process(), model.mixed_policy(), SLOW_GAMMA


@check(q_from_values, points=3)
def backup_certain(rng: Rng) -> Cases:
    """An action is worth its reward plus the value of where it leads."""
    for model in (corridor(rng, 3, 2), corridor(rng, 5, 3).shuffled()):
        yield *model.decision_process(), model.values(), 1.0


@check(q_from_values, points=4)
def backup_outcomes(rng: Rng) -> Cases:
    """Each next state counts in proportion to its probability."""
    for model in (looping(rng, 3, 2), looping(rng, 3, 3), looping(rng, 7, 4).shuffled()):
        yield *model.decision_process(), model.values(), 1.0


@check(q_from_values, points=3)
def backup_discount(rng: Rng) -> Cases:
    """The next state's value is discounted, and the reward is not."""
    for n_states, gamma in ((3, 0.5), (4, 0.0), (5, some_gamma(rng))):
        model = corridor(rng, n_states, 2)
        yield *model.decision_process(), model.values(), gamma
    # Small values with many decimals, on which a rounded result is out of tolerance.
    model = corridor(rng, 12, 2)
    values = model.values() * rng.uniform(0.1, 0.2)
    yield model.transitions, model.rewards / 10, values, some_gamma(rng)


@check(value_iteration, points=3, method=Sweeping())
def optimal_best(rng: Rng) -> Cases:
    """Each action is followed by the best action of the state that it leads to."""
    for model in (corridor(rng, 3, 2), branching(rng, 4, 4), branching(rng, 5, 3).shuffled()):
        yield *model.with_rewards_of_sign(1).decision_process(), 1.0


@check(value_iteration, points=2, method=Sweeping())
def optimal_discount(rng: Rng) -> Cases:
    """Each step further ahead is discounted once more."""
    for n_states, gamma in ((3, 0.5), (4, 0.0), (5, some_gamma(rng))):
        yield *corridor(rng, n_states, 2).with_rewards_of_sign(1).decision_process(), gamma


@check(value_iteration, points=1, method=Sweeping())
def optimal_negative(rng: Rng) -> Cases:
    """Where every action costs something, the best is the one that costs least."""
    for model in (corridor(rng, 3, 2), branching(rng, 4, 3)):
        yield *model.with_rewards_of_sign(-1).decision_process(), 1.0
    # With gains too, sweeps that only look for rises go on, and so differ from a best of 0.
    yield *corridor(rng, 4, 2).with_rewards_of_sign([1, 1, -1, 0]).decision_process(), 1.0


@check(value_iteration, points=2, method=Sweeping())
def optimal_loops(rng: Rng) -> Cases:
    """States that can come round again get the right values."""
    yield *looping(rng, 3, 2).decision_process(), 0.5
    yield *looping(rng, 6, 3).shuffled().decision_process(), some_gamma(rng)


@check(value_iteration, points=2, method=SETTLING)
def optimal_slow(rng: Rng) -> Cases:
    """The sweeps go on until the values settle, however long that takes."""
    for sign in (1, -1):
        yield *slow(rng, sign, 2).decision_process(), SLOW_GAMMA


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


@check(greedy_policy, points=2, method=Greedy())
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


@check(policy_search, points=4, method=LocalSearch())
def search_goes_on(rng: Rng) -> Cases:
    """The search goes on when a change in one state makes another worth changing."""
    # Against each usual order of search, and several times, since a start may be lucky.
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
