"""Checks of the TD methods and of maximum likelihood.

A check that is not about γ, the schedule or revisits leaves them out where it can (γ = 1, a
constant step size, no state left twice), so that a mistake costs the checks about its own idea.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from assignments import lecture
from assignments.common import Constant, Decaying, Episode, Rng, Step
from grader.authoring import check
from grader.methods.base import Arguments
from reference.checks.episodes import amounts, episode_along, process, scattered_process
from reference.checks.td_cases import (
    BY_EPISODE,
    each_with,
    extreme_lambdas,
    long_runs,
    revisits,
    revisits_with_lambdas,
    step_sizes,
    successive_episodes,
    whole_episodes,
)
from reference.prediction import ml_model, ml_values, td_lambda, td_one, td_zero, td_zero_online

LECTURE_STATES = len(lecture.REWARDS)
LONG_RUN = "The estimates close in under step sizes 1/T^(2/3), and stall under 1/T²."


# TD(0), in both forms


@check(td_zero, td_zero_online, points=3, method=BY_EPISODE)
def towards_the_target(rng: Rng) -> Iterator[Arguments]:
    """Each step moves the state that it left part of the way to its target."""
    one, two = process(rng, 1), process(rng, 2)
    yield [one.straight(1)], one.values(), Constant(0.4), 1.0
    yield [two.straight(2)], two.values(), Constant(0.2), 1.0
    yield from successive_episodes(rng)


discounting = check(
    td_zero,
    td_zero_online,
    points=2,
    method=BY_EPISODE,
    title="γ discounts the next state's value, and nothing else.",
)(whole_episodes)

old_values = check(
    td_zero,
    points=2,
    method=BY_EPISODE,
    title="When a state comes round again, errors still use the values from the episode's start.",
)(revisits)

newest_values = check(
    td_zero_online,
    points=2,
    method=BY_EPISODE,
    title="When a state comes round again, errors use the newest values.",
)(revisits)


schedule_by_episode = check(
    td_zero,
    td_zero_online,
    points=2,
    method=BY_EPISODE,
    title="Episode number T uses the step size alpha(T) in all its steps.",
)(step_sizes)

td_zero_in_the_long_run = check(
    td_zero, td_zero_online, points=1, method=BY_EPISODE, title=LONG_RUN
)(long_runs)


# TD(1) and TD(λ)

FRESH_TRACES = "Each episode starts with all traces at 0, and with the values learned so far."
ACCUMULATING = "When a state comes round again its trace adds up, and errors still use old values."
SCHEDULE = f"Episode T uses alpha(T). {LONG_RUN}"

td_one_traces = [
    check(td_one, points=points, method=BY_EPISODE, title=title)(cases)
    for title, points, cases in [
        ("An error reaches the earlier states, through traces that fade by γ.", 3, whole_episodes),
        (FRESH_TRACES, 2, successive_episodes),
        (ACCUMULATING, 2, revisits),
    ]
]


@check(td_one, points=2, method=BY_EPISODE, title=SCHEDULE)
def td_one_schedule(rng: Rng) -> Iterator[Arguments]:
    yield from step_sizes(rng)
    yield from long_runs(rng)


@check(td_one, points=1, method=BY_EPISODE)
def td_one_in_the_lecture(rng: Rng) -> Iterator[Arguments]:
    """The lecture's episodes give V(s2) = 12 with α = 1, and 2.4 with α = 1/T."""
    for alpha in (Constant(1.0), Decaying()):
        yield lecture.SAMPLE_EPISODES, np.zeros(LECTURE_STATES), alpha, 1.0


@check(td_lambda, points=3, method=BY_EPISODE)
def fading_traces(rng: Rng) -> Iterator[Arguments]:
    """An error reaches the earlier states, through traces that fade by γλ."""
    yield from each_with(whole_episodes(rng), 0.8, 0.5, 0.5, 0.6)


@check(td_lambda, points=2, method=BY_EPISODE, title=FRESH_TRACES)
def fresh_traces(rng: Rng) -> Iterator[Arguments]:
    yield from each_with(successive_episodes(rng), 1.0, 1.0)


accumulating_traces = check(td_lambda, points=2, method=BY_EPISODE, title=ACCUMULATING)(
    revisits_with_lambdas
)


@check(td_lambda, points=2, method=BY_EPISODE, title=SCHEDULE)
def td_lambda_schedule(rng: Rng) -> Iterator[Arguments]:
    yield from each_with(step_sizes(rng), 0.5, 0.8)
    yield from each_with(long_runs(rng), 0.7, 0.7)


both_extremes = check(
    td_lambda, points=1, method=BY_EPISODE, title="λ = 0 gives TD(0), and λ = 1 gives TD(1)."
)(extreme_lambdas)


# Maximum likelihood


def unpaid(*path: int) -> Episode:
    return [Step(state, 0.0, next_state) for state, next_state in pairwise(path)]


def branching_paths(rng: Rng) -> list[list[int]]:
    """Paths over 4 states, of which 3 is terminal. They fork unevenly after the first state."""
    start, common, rare = rng.permutation(3).tolist()
    return [[start, rare, 3], *[[start, common, 3]] * int(rng.integers(4, 7)), [rare, common, 3]]


def looping_episodes(rng: Rng) -> Iterator[tuple[list[Episode], int]]:
    small, large = process(rng, 2), scattered_process(rng, 3, unvisited=0)
    yield [small.self_looping(2)], small.n_states
    yield [large.repeating(4), large.revisiting(5), large.wandering(12, visits=4)], large.n_states


def states_never_left(rng: Rng) -> Iterator[tuple[list[Episode], int]]:
    small, large = scattered_process(rng, 1, terminal=1), scattered_process(rng, 3, unvisited=2)
    yield [small.straight(1)], small.n_states
    yield [large.straight(3), large.straight(2)], large.n_states


@check(ml_model, points=3, method=BY_EPISODE)
def shares_of_steps(rng: Rng) -> Iterator[Arguments]:
    """A row of transitions holds the shares of the steps that left its state."""
    first, second = rng.permutation(2).tolist()
    yield [unpaid(first, 2), unpaid(first, second, 2)], 3
    yield [unpaid(*path) for path in branching_paths(rng)], 4
    large = scattered_process(rng, 5)
    routes = [large.straight(length) for length in (4, 3, 4)]
    yield [[step._replace(reward=0.0) for step in route] for route in routes], large.n_states


@check(ml_model, points=3, method=BY_EPISODE)
def mean_rewards(rng: Rng) -> Iterator[Arguments]:
    """A state's reward is the mean over the steps that left it."""
    yield [[Step(0, reward, 1)] for reward in amounts(rng, 2)], 2
    yield [episode_along(rng, *path) for path in branching_paths(rng)], 4


every_step_counts = check(
    ml_model, points=2, method=BY_EPISODE, title="Every step counts, repeated visits included."
)(looping_episodes)

rows_of_zeros = check(
    ml_model,
    points=1,
    method=BY_EPISODE,
    title="A state that is never left has a row of zeros and a reward of 0.",
)(states_never_left)


@check(ml_model, points=1, method=BY_EPISODE)
def model_in_the_lecture(rng: Rng) -> Iterator[Arguments]:
    """The lecture's episodes give its rewards, and a probability of 0.6 that s3 leads to s4."""
    yield lecture.SAMPLE_EPISODES, LECTURE_STATES


@check(ml_values, points=3, method=BY_EPISODE)
def pooled_experience(rng: Rng) -> Iterator[Arguments]:
    """A state's value draws on everything seen of the states after it, in any episode."""
    onward, alone = amounts(rng, 2)
    yield [[*episode_along(rng, 0, 1), Step(1, onward, 2)], [Step(1, alone, 2)]], 3, 1.0
    yield [episode_along(rng, *path) for path in branching_paths(rng)], 4, 1.0


@check(ml_values, points=2, method=BY_EPISODE)
def discounted_values(rng: Rng) -> Iterator[Arguments]:
    """γ discounts what follows a state, and not its own reward."""
    yield [process(rng, 2).straight(2)], 3, 0.5
    for gamma in (0.8, 0.0):
        yield [episode_along(rng, *path) for path in branching_paths(rng)], 4, gamma


@check(ml_values, points=2, method=BY_EPISODE)
def values_with_loops(rng: Rng) -> Iterator[Arguments]:
    """The values are right when the model has loops, and takes many sweeps to settle."""
    for case, gamma in zip(looping_episodes(rng), (0.5, 0.9), strict=True):
        yield *case, gamma
    # Only costs, so that the values fall from sweep to sweep.
    costs = [step._replace(reward=-abs(step.reward)) for step in episode_along(rng, 0, 1, 0, 2)]
    yield [costs], 3, 0.8
    # Slow to settle, with a value so small that np.allclose is a good enough test of that.
    yield [[*unpaid(0, 0) * 19, Step(0, int(rng.integers(15, 31)) / 100, 1)]], 2, 1.0


@check(ml_values, points=1, method=BY_EPISODE)
def worth_nothing(rng: Rng) -> Iterator[Arguments]:
    """A state that is never left is worth 0."""
    for case in states_never_left(rng):
        yield *case, 0.9


@check(ml_values, points=2, method=BY_EPISODE)
def values_in_the_lecture(rng: Rng) -> Iterator[Arguments]:
    """The lecture's episodes give V(s3) = 4.6 and V(s2) = 6.6."""
    yield lecture.SAMPLE_EPISODES, LECTURE_STATES, 1.0
