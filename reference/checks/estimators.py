"""Checks of k-step returns and λ-returns.

A check that is not about γ, the schedule or revisits leaves them out where it can (γ = 1, a
constant step size, no state left twice), so that a mistake costs the checks about its own idea.
"""

from collections.abc import Iterator

import numpy as np

from assignments.common import Array, Constant, Rng
from assignments.judging.returns import AllButLast, RewardByReward
from grader.authoring import check
from grader.methods.base import Arguments
from reference.checks.episodes import amounts, process, scattered_process
from reference.checks.td_cases import (
    BY_EPISODE,
    each_with,
    extreme_lambdas,
    revisits,
    revisits_with_lambdas,
    step_sizes,
    whole_episodes,
)
from reference.estimators import (
    k_step_return,
    k_step_td,
    lambda_return,
    lambda_return_td,
    lambda_weights,
)

BY_REWARD = RewardByReward()


def cut_short(rng: Rng, n: int) -> tuple[Array, Array]:
    """Rewards and next values for n steps, with a last estimate that is not 0."""
    numbers = np.array(amounts(rng, 2 * n))
    return numbers[:n], numbers[n:]


def finished(rng: Rng, n: int) -> tuple[Array, Array]:
    rewards, next_values = cut_short(rng, n)
    next_values[-1] = 0
    return rewards, next_values


# Returns and weights


@check(k_step_return, points=3, method=BY_REWARD)
def k_rewards_then_an_estimate(rng: Rng) -> Iterator[Arguments]:
    """The return holds k rewards, and then the estimate for where the last of them led."""
    for n, k in ((2, 1), (3, 2), (7, 4)):
        yield *finished(rng, n), k, 1.0


@check(k_step_return, points=3, method=BY_REWARD)
def discounted_by_distance(rng: Rng) -> Iterator[Arguments]:
    """Each reward, and the estimate, is discounted by how far ahead it lies."""
    for n, k, gamma in ((2, 1, 0.5), (3, 2, 0.5), (3, 2, 0.0), (5, 3, 0.8), (25, 21, 0.9)):
        yield *finished(rng, n), k, gamma


@check(k_step_return, points=2, method=BY_REWARD)
def episode_ends_first(rng: Rng) -> Iterator[Arguments]:
    """When k reaches the episode's end, or goes past it, the return holds all the rewards."""
    for n, k, gamma in ((1, 1, 1.0), (2, 2, 1.0), (2, 3, 1.0), (4, 9, 1.0)):
        yield *finished(rng, n), k, gamma


@check(k_step_return, points=2, method=BY_REWARD)
def last_estimate_counts(rng: Rng) -> Iterator[Arguments]:
    """When the episode was cut short, its last estimate still counts."""
    for n, k, gamma in ((1, 1, 0.5), (1, 2, 0.5), (2, 2, 0.8), (3, 6, 0.9)):
        yield *cut_short(rng, n), k, gamma


def lambdas_and_lengths(rng: Rng) -> Iterator[Arguments]:
    yield int(rng.choice([2, 3, 4, 6, 7, 8])) / 10, 3
    for low, high in ((15, 45), (55, 95)):
        yield int(rng.integers(low, high)) / 100, int(rng.integers(4, 8))


@check(lambda_weights, points=4, method=AllButLast())
def geometric_weights(rng: Rng) -> Iterator[Arguments]:
    """The weights before the last start at 1 − λ, and each is λ times the one before."""
    yield from lambdas_and_lengths(rng)


@check(lambda_weights, points=4)
def last_weight(rng: Rng) -> Iterator[Arguments]:
    """The last return takes all the weight that remains, so that the weights add up to 1."""
    yield from lambdas_and_lengths(rng)
    yield 0.5, 2
    yield 0.8, 1


@check(lambda_weights, points=2)
def extreme_weights(rng: Rng) -> Iterator[Arguments]:
    """λ = 0 puts all the weight on the first return, and λ = 1 on the last."""
    for lam in (0.0, 1.0):
        for n in (1, 3, int(rng.integers(4, 13))):
            yield lam, n


@check(lambda_return, points=3, method=BY_REWARD)
def blend_of_returns(rng: Rng) -> Iterator[Arguments]:
    """The λ-return blends the 1-step to n-step returns, each by its weight."""
    for n, lam in ((2, 0.2), (3, 0.5), (6, 0.7)):
        yield *finished(rng, n), 1.0, lam


@check(lambda_return, points=3, method=BY_REWARD)
def blend_of_discounted_returns(rng: Rng) -> Iterator[Arguments]:
    """Each of the blended returns is discounted by γ."""
    for n, gamma, lam in ((2, 0.5, 0.8), (2, 0.0, 0.5), (3, 0.8, 0.5), (14, 0.9, 0.85)):
        yield *finished(rng, n), gamma, lam


@check(lambda_return, points=2, method=BY_REWARD)
def longest_return_bootstraps(rng: Rng) -> Iterator[Arguments]:
    """When the episode was cut short, its last estimate still counts."""
    for n, gamma, lam in ((1, 0.5, 0.8), (2, 0.5, 0.2), (4, 0.9, 0.7), (3, 0.8, 1.0)):
        yield *cut_short(rng, n), gamma, lam


@check(lambda_return, points=1, method=BY_REWARD)
def one_step_return(rng: Rng) -> Iterator[Arguments]:
    """λ = 0 gives the 1-step return."""
    for n, gamma in ((2, 1.0), (4, 0.8)):
        yield *finished(rng, n), gamma, 0.0


@check(lambda_return, points=1, method=BY_REWARD)
def whole_return(rng: Rng) -> Iterator[Arguments]:
    """λ = 1 gives the return of the whole episode."""
    for n, gamma in ((2, 1.0), (4, 0.8)):
        yield *finished(rng, n), gamma, 1.0


# Learning from those returns

REVISITS = "When a state comes round again it gains again, and targets still use old values."
SCHEDULE = "Each episode carries on from the one before, and number T uses alpha(T)."


def quiet_ending(rng: Rng, length: int, gamma: float, k: int) -> Arguments:
    """One episode whose last k - 1 steps have nothing to learn, so that they may be forgotten."""
    states = process(rng, length)
    episode, values = states.straight(length), states.values()
    for t in range(length - k + 1, length):
        episode[t] = episode[t]._replace(reward=0.0)
        values[episode[t].state] = 0
    return [episode], values, Constant(0.4), gamma, k


@check(k_step_td, points=3, method=BY_EPISODE)
def k_steps_ahead(rng: Rng) -> Iterator[Arguments]:
    """Each step moves the state that it left towards the k-step return from there."""
    for length, k in ((2, 1), (4, 1), (4, 2), (7, 3)):
        yield quiet_ending(rng, length, 1.0, k)


@check(k_step_td, points=2, method=BY_EPISODE)
def discounted_k_steps(rng: Rng) -> Iterator[Arguments]:
    """A target's rewards, and its estimate, are discounted from the step that it belongs to."""
    yield from each_with(whole_episodes(rng), 1, 1, 1, 1)
    yield quiet_ending(rng, 4, 0.5, 2)
    yield quiet_ending(rng, 7, 0.9, 3)


@check(k_step_td, points=2, method=BY_EPISODE)
def fewer_than_k_steps(rng: Rng) -> Iterator[Arguments]:
    """An episode's last steps, and episodes shorter than k, learn from the rewards they have."""
    for length, k in ((1, 2), (2, 2), (2, 3), (3, 2)):
        states = process(rng, length)
        yield [states.straight(length)], states.values(), Constant(0.4), 1.0, k
    large = scattered_process(rng, 5)
    for k in (3, 9):
        yield (
            [large.straight(length) for length in (5, 2, 4)],
            large.values(),
            Constant(0.3),
            1.0,
            k,
        )


@check(k_step_td, points=2, method=BY_EPISODE, title=REVISITS)
def k_steps_with_revisits(rng: Rng) -> Iterator[Arguments]:
    yield from each_with(revisits(rng), 1, 2, 3)


@check(k_step_td, points=1, method=BY_EPISODE, title=SCHEDULE)
def k_step_schedule(rng: Rng) -> Iterator[Arguments]:
    yield from each_with(step_sizes(rng), 1, 1)


@check(lambda_return_td, points=3, method=BY_EPISODE)
def towards_the_lambda_return(rng: Rng) -> Iterator[Arguments]:
    """Each step moves its state towards the λ-return from there."""
    for length, lam in ((1, 0.5), (2, 0.2), (3, 0.5), (5, 0.7)):
        states = process(rng, length)
        yield [states.straight(length)], states.values(), Constant(0.4), 1.0, lam


@check(lambda_return_td, points=2, method=BY_EPISODE)
def discounted_lambda_returns(rng: Rng) -> Iterator[Arguments]:
    """A target's rewards, and its estimates, are discounted from the step that it belongs to."""
    yield from each_with(whole_episodes(rng), 0.8, 0.5, 0.5, 0.6)


lambda_returns_with_revisits = check(lambda_return_td, points=2, method=BY_EPISODE, title=REVISITS)(
    revisits_with_lambdas
)


@check(lambda_return_td, points=2, method=BY_EPISODE, title=SCHEDULE)
def lambda_return_schedule(rng: Rng) -> Iterator[Arguments]:
    yield from each_with(step_sizes(rng), 0.5, 0.8)


both_extremes = check(
    lambda_return_td,
    points=1,
    method=BY_EPISODE,
    title="λ = 0 gives TD(0), and λ = 1 moves each state towards its whole return.",
)(extreme_lambdas)
