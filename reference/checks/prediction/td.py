"""Checks of TD(0), TD(1) and TD(λ).

A check that is not about γ, the schedule or revisits leaves them out where it can (γ = 1, a
constant step size, no state left twice), so that a mistake costs the checks about its own idea.
"""

from collections.abc import Iterator

import numpy as np

from assignments import lecture
from assignments.common import Constant, Decaying, Rng
from grader.authoring import check
from grader.methods.base import Arguments
from reference.checks.shared.episodes import process
from reference.checks.shared.td_cases import (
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
from reference.prediction import td_lambda, td_one, td_zero, td_zero_online

LECTURE_STATES = len(lecture.REWARDS)
LONG_RUN = "The estimates close in under step sizes 1/T^(2/3), and stall under 1/T²."


# TD(0), in both forms


@check(td_zero, td_zero_online, points=2, method=BY_EPISODE)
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


@check(td_one, points=1, method=BY_EPISODE, title=SCHEDULE)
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


@check(td_lambda, points=1, method=BY_EPISODE, title=SCHEDULE)
def td_lambda_schedule(rng: Rng) -> Iterator[Arguments]:
    yield from each_with(step_sizes(rng), 0.5, 0.8)
    yield from each_with(long_runs(rng), 0.7, 0.7)


both_extremes = check(
    td_lambda, points=1, method=BY_EPISODE, title="λ = 0 gives TD(0), and λ = 1 gives TD(1)."
)(extreme_lambdas)
