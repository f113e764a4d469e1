"""Checks of learning from k-step returns and λ-returns.

A check that is not about γ, the schedule or revisits leaves them out where it can (γ = 1, a
constant step size, no state left twice), so that a mistake costs the checks about its own idea.
"""

from collections.abc import Iterator

from assignments.common import Constant, Rng
from grader.authoring import check
from grader.methods.base import Arguments
from reference.checks.shared.episodes import process, scattered_process
from reference.checks.shared.td_cases import (
    BY_EPISODE,
    each_with,
    extreme_lambdas,
    revisits,
    revisits_with_lambdas,
    step_sizes,
    whole_episodes,
)
from reference.estimators import (
    k_step_td,
    lambda_return_td,
)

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


@check(k_step_td, points=2, method=BY_EPISODE)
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


@check(lambda_return_td, points=1, method=BY_EPISODE, title=SCHEDULE)
def lambda_return_schedule(rng: Rng) -> Iterator[Arguments]:
    yield from each_with(step_sizes(rng), 0.5, 0.8)


both_extremes = check(
    lambda_return_td,
    points=1,
    method=BY_EPISODE,
    title="λ = 0 gives TD(0), and λ = 1 moves each state towards its whole return.",
)(extreme_lambdas)
