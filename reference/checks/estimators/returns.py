"""Checks of k-step returns, λ-returns and their weights."""

from collections.abc import Iterator

import numpy as np

from assignments.common import Array, Rng
from assignments.judging.returns import AllButLast, RewardByReward
from grader.authoring import check
from grader.methods.base import Arguments
from reference.checks.shared.episodes import amounts
from reference.estimators import (
    k_step_return,
    lambda_return,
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


@check(k_step_return, points=3, method=BY_REWARD)
def k_rewards_then_an_estimate(rng: Rng) -> Iterator[Arguments]:
    """The return holds k rewards, and then the estimate for where the last of them led."""
    for n, k in ((2, 1), (3, 2), (7, 4)):
        yield *finished(rng, n), k, 1.0


@check(k_step_return, points=2, method=BY_REWARD)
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


@check(lambda_weights, points=3, method=AllButLast())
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


@check(lambda_return, points=2, method=BY_REWARD)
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
