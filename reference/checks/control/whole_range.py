"""Checks at the ends of the ranges. They are the slowest, so they run last.

Small values of ε and long runs of episodes are tried with the rest of exploration, in `learners`.
"""

from collections.abc import Iterator

import numpy as np

from assignments.common import Array, Experience, Rng
from assignments.judging.draws import Draws
from assignments.judging.extremes import Extreme, Watch
from assignments.judging.long_run import LongRun
from assignments.judging.shares import Shares
from assignments.judging.tape import Move, Tape
from grader.authoring import Check, check
from grader.methods.base import Arguments, Function
from reference.checks.control.tapes import MANY_ACTIONS, SMALL_EPSILON, spaced
from reference.checks.shared.extreme_episodes import (
    FADING,
    FADING_GAMMA,
    FADING_LAMBDA,
    HIGH_GAMMA,
    HIGH_LAMBDA,
    MANY_STATES,
    TITLE,
    Sample,
    long_and_many,
    wide,
)
from reference.checks.shared.extreme_rows import LEAD, close_rows
from reference.control import (
    epsilon_greedy,
    epsilon_greedy_probs,
    expected_sarsa,
    k_step_sarsa,
    mc_control,
    q_from_experience,
    q_learning,
    sarsa,
    sarsa_lambda,
)

Cases = Iterator[Arguments]

N_ACTIONS = 3
LOWEST = -10_000.0
SHORT_EPISODES = 120  # a tape of exploration has over 1,000


@check(epsilon_greedy_probs, method=Shares(), title=TITLE)
def extreme_shares(rng: Rng) -> Cases:
    for row in close_rows(rng):
        yield row, 0.2
    for n_actions, epsilon in ((2, SMALL_EPSILON), (3, 0.0137), (MANY_ACTIONS, 0.995)):
        yield spaced(rng, 1, n_actions)[0], epsilon


@check(epsilon_greedy, method=Draws(), title=TITLE)
def extreme_draws(rng: Rng) -> Cases:
    for row in close_rows(rng):
        yield row, 0.0, rng, 800


def table(rng: Rng, sample: Sample) -> tuple[Array, list[int], Watch]:
    """A table whose best values are the sample's, the best actions, and a watch on those entries.

    Where a state is left once, its other actions trail by a hair. Where it is left often, they are
    so low that no update can make one of them the best.
    """
    left = [step.state for episode in sample.episodes for step in episode]
    visits = np.bincount(left, minlength=len(sample.values))
    values = sample.values.copy()
    leads = np.where(abs(values) < 1000, LEAD, 0.5)
    q = np.where(visits > 1, LOWEST, values - leads).repeat(N_ACTIONS).reshape(-1, N_ACTIONS)
    best = rng.integers(N_ACTIONS, size=len(q))
    # A search that misses the best of a large row mostly ends on the first or the last action.
    best[abs(values) > 100] = 1
    q[range(len(q)), best] = values
    q[visits == 0] = 0
    places = [(state, int(best[state])) for (state,) in sample.watch.places]
    return q.round(4), best.tolist(), sample.watch._replace(places=places)


def wide_table(rng: Rng) -> tuple[Sample, Array, list[int], Watch]:
    """The wide sample's table, with rows added that answers tend to misread."""
    sample = wide(rng)
    sample.values[-5] = -int(rng.integers(500, 900))  # `np.isclose` takes its lead for a tie
    q, best, watch = table(rng, sample)
    # A row of zeros, and one that holds some, look terminal. Neither is watched, but the state
    # before the second is, and would miss its value.
    q[5] = 0
    q[21] = np.eye(N_ACTIONS)[best[21]] * 0.01
    about = f"{watch.about}; best actions lead by {LEAD}"
    return sample, q, best, watch._replace(about=about)


@check(q_from_experience, method=Extreme(), title=TITLE)
def many_experiences(rng: Rng) -> Cases:
    long = long_and_many(rng)
    for (sample, q, best, watch), gamma in (
        ((long, *table(rng, long)), HIGH_GAMMA),
        (wide_table(rng), FADING),
    ):
        steps = [step for episode in sample.episodes for step in episode]
        # Equal steps share one object, which keeps the case small.
        known = {step: Experience(step.state, best[step.state], *step[1:]) for step in steps}
        about = f"the steps of {watch.about}"
        yield [known[step] for step in steps], q, gamma, watch._replace(about=about)


def tape_of(sample: Sample) -> Tape:
    """Every action pays the step's reward, and each episode terminates."""
    terminal = len(sample.values) - 1
    moves = {
        step: Move(step.state, (step.reward,) * N_ACTIONS, step.next_state, step[2] == terminal)
        for episode in sample.episodes
        for step in episode
    }
    return Tape(tuple(tuple(moves[step] for step in episode) for episode in sample.episodes))


def _long_runs(*learners: Function, last: tuple[Arguments, Arguments] = ((), ())) -> Check:
    """`last` holds the λ or k of the long tape and of the wide one, if the learner takes one."""

    @check(*learners, method=LongRun(), title=TITLE)
    def long_runs(rng: Rng) -> Cases:
        sample = long_and_many(rng, SHORT_EPISODES)
        q, _, watch = table(rng, sample)
        # This α times a state's visits in one episode is under 1.
        settings = len(sample.episodes), 0.002, HIGH_GAMMA, 0.0
        yield tape_of(sample), q, *settings, rng, *last[0], watch
        sample, q, _, watch = wide_table(rng)
        gamma = FADING_GAMMA if sarsa_lambda in learners else FADING
        yield tape_of(sample), q, 1, 0.5, gamma, 0.0, rng, *last[1], watch

    return long_runs


LONG_RUNS = [
    _long_runs(q_learning, sarsa, expected_sarsa, mc_control),
    _long_runs(k_step_sarsa, last=((3,), (MANY_STATES - 2,))),
    _long_runs(sarsa_lambda, last=((HIGH_LAMBDA,), (FADING_LAMBDA,))),
]
