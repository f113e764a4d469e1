"""Checks of values in a known model. Those that are not about the discount keep γ at 1."""

from collections.abc import Iterator

from assignments import lecture
from assignments.common import Rng
from assignments.judging.sweeps import Settling, Sweeping
from grader.authoring import check
from grader.methods.base import Arguments
from reference.checks.planning.models import branching, corridor, looping, mirrored, slow, very_slow
from reference.mistakes.ideas.models import FEW_SWEEPS
from reference.planning import (
    mrp_values,
    policy_values,
    q_from_values,
    value_iteration,
)

Cases = Iterator[Arguments]

SETTLING = Settling(stopped_early=FEW_SWEEPS.diagnosis)
SLOW_GAMMA = 0.95
# Below 1, so that a wrong rule that never leaves a state still settles, and gets a hint.
VERY_SLOW_GAMMA = 0.999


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


@check(mrp_values, points=2, method=Sweeping())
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
    yield *mirrored(rng).reward_process(), 0.8


@check(mrp_values, points=2, method=SETTLING)
def mrp_slow(rng: Rng) -> Cases:
    """The values are accurate even where they are slow to settle."""
    for sign in (1, -1):
        yield *slow(rng, sign).reward_process(), SLOW_GAMMA
    yield *very_slow(rng).reward_process(), VERY_SLOW_GAMMA


@check(policy_values, points=2, method=Sweeping())
def policy_certain(rng: Rng) -> Cases:
    """A policy that is sure of its action gets that action's rewards and outcomes."""
    for model in (branching(rng, 3, 2), branching(rng, 5, 3).shuffled()):
        yield *model.decision_process(), model.certain_policy(), 1.0


@check(policy_values, points=2, method=Sweeping())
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
    model = mirrored(rng, 2)
    yield *model.decision_process(), model.mixed_policy(), 0.8


@check(policy_values, points=1, method=SETTLING)
def policy_slow(rng: Rng) -> Cases:
    """The values are accurate even where they are slow to settle."""
    for sign in (1, -1):
        model = slow(rng, sign, 2)
        yield *model.decision_process(), model.mixed_policy(), SLOW_GAMMA
    model = very_slow(rng, 2)
    yield *model.decision_process(), model.mixed_policy(), VERY_SLOW_GAMMA


@check(q_from_values, points=3)
def backup_certain(rng: Rng) -> Cases:
    """An action is worth its reward plus the value of where it leads."""
    for model in (corridor(rng, 3, 2), corridor(rng, 5, 3).shuffled()):
        yield *model.decision_process(), model.values(), 1.0


@check(q_from_values, points=3)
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


@check(value_iteration, points=2, method=Sweeping())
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
    # Two mistakes agree when all rewards are costs: stopping once no value rises, and seeking the
    # best from 0. Some gains tell them apart.
    yield *corridor(rng, 4, 2).with_rewards_of_sign([1, 1, -1, 0]).decision_process(), 1.0


@check(value_iteration, points=2, method=Sweeping())
def optimal_loops(rng: Rng) -> Cases:
    """States that can come round again get the right values."""
    yield *looping(rng, 3, 2).decision_process(), 0.5
    yield *looping(rng, 6, 3).shuffled().decision_process(), some_gamma(rng)
    yield *mirrored(rng, 2).decision_process(), 0.8


@check(value_iteration, points=2, method=SETTLING)
def optimal_slow(rng: Rng) -> Cases:
    """The sweeps go on until the values settle, however long that takes."""
    for sign in (1, -1):
        yield *slow(rng, sign, 2).decision_process(), SLOW_GAMMA
    yield *very_slow(rng, 2).decision_process(), VERY_SLOW_GAMMA
