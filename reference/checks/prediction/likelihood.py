"""Checks of the maximum-likelihood model and its values."""

from collections.abc import Iterator
from itertools import pairwise

from assignments import lecture
from assignments.common import Episode, Rng, Step
from grader.authoring import check
from grader.methods.base import Arguments
from reference.checks.shared.episodes import amounts, episode_along, process, scattered_process
from reference.checks.shared.td_cases import (
    BY_EPISODE,
)
from reference.prediction import ml_model, ml_values

LECTURE_STATES = len(lecture.REWARDS)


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


@check(ml_model, points=2, method=BY_EPISODE)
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
    # One state gains what another loses, so that the changes of every sweep add up to 0.
    (gain,) = amounts(rng, 1)
    yield [[Step(s, paid, s), Step(s, paid, 2)] for s, paid in enumerate((gain, -gain))], 3, 0.8
    # Slow to settle, with a value so small that np.allclose is a good enough test of that.
    yield [[*unpaid(0, 0) * 19, Step(0, int(rng.integers(15, 31)) / 100, 1)]], 2, 1.0


@check(ml_values, points=1, method=BY_EPISODE)
def worth_nothing(rng: Rng) -> Iterator[Arguments]:
    """A state that is never left is worth 0."""
    for case in states_never_left(rng):
        yield *case, 0.9


@check(ml_values, points=1, method=BY_EPISODE)
def values_in_the_lecture(rng: Rng) -> Iterator[Arguments]:
    """The lecture's episodes give V(s3) = 4.6 and V(s2) = 6.6."""
    yield lecture.SAMPLE_EPISODES, LECTURE_STATES, 1.0
