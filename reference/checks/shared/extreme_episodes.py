"""Episodes at the ends of the course's ranges, with several extremes packed into each set.

They are built so that right answers in any style pass. No state adds up large numbers of both
signs, which float32 would lose. Long episodes have few states, and episodes with many states are
short, so that plain loops over steps and states stay quick. Rewards repeat, so that a kit stores
them cheaply.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from assignments.common import Array, Episode, Rng, Step
from assignments.judging.extremes import Watch

TITLE = "The answer is right over the whole of the docstring's ranges."

MANY_STATES = 130
MANY_EPISODES = 1040
MANY_STEPS = 1040
HIGH_GAMMA = 0.995
HIGH_LAMBDA = 0.999  # with HIGH_GAMMA, the first step of a long episode still feels its last
# With these, a trace halves in five steps, and falls to about 1e-7 in MANY_STATES of them.
FADING_GAMMA, FADING_LAMBDA = 0.94, 0.94
FADING = 0.88


class Sample(NamedTuple):
    episodes: list[Episode]
    values: Array
    watch: Watch


def small(rng: Rng) -> float:
    """Below 1, where the tolerance is absolute, and with digits that any rounding would lose."""
    return float(rng.integers(20, 80) * 100 + rng.integers(3, 8) + 10 * rng.integers(10)) / 1e4


def large(rng: Rng) -> float:
    """Near 10,000, with room for small additions, and far from any number that float16 holds."""
    return 8.0 * int(rng.integers(1213, 1237)) + 3 + small(rng)


def long_and_many(rng: Rng, n_episodes: int = MANY_EPISODES, length: int = MANY_STEPS) -> Sample:
    """Many episodes of one step, and then a long one that ends in a large reward.

    The short ones leave states 5 and 6, and their rewards change half-way. The long one starts in
    state 0, goes round states 1 to 3 and ends through state 4. State 7 is terminal.
    """
    episodes = []
    for scale in (0.0, 1.0):
        pair = Step(5, scale * small(rng), 7), Step(6, -large(rng) * (1 + scale) / 2, 7)
        episodes += [[pair[number % 2]] for number in range(n_episodes // 2)]
    circuit = [Step(1, small(rng) / 2, 2), Step(2, 0.0, 3), Step(3, small(rng) / 4, 1)]
    episodes.append(
        [
            Step(0, small(rng), 1),
            *circuit * (length // 3),
            Step(1, 0.0, 4),
            Step(4, large(rng) - 200, 7),
        ]
    )
    values = np.array([*(small(rng) for _ in range(4)), large(rng), small(rng), -large(rng), 0])
    about = (
        f"{n_episodes:,} episodes of one step, then one of {len(episodes[-1]):,} steps that keeps "
        "revisiting states 1 to 3; rewards and values near ±10,000"
    )
    return Sample(episodes, values, Watch(about, [(state,) for state in range(7)]))


def wide(rng: Rng, n_states: int = MANY_STATES) -> Sample:
    """One episode through many states in order, with a very large cost at its end.

    Its first states are worth 0 and pay nothing, or next to nothing. So they show the faintest
    trace, and an answer that takes a zero for the end of the episode never gets to the cost.
    """
    last = n_states - 2
    quiet = n_states * 3 // 4
    values, rewards = np.zeros(n_states), np.zeros(n_states)
    rewards[0] = -0.0008
    values[quiet:last] = np.resize([-small(rng) for _ in range(3)], last - quiet)
    rewards[quiet:last] = np.resize([-small(rng), 0], last - quiet)
    values[last], rewards[last] = -9999.5, -large(rng)
    episode = [Step(s, float(rewards[s]), to) for s, to in pairwise(range(n_states))]
    watched = [*range(0, quiet, 20), quiet, quiet + 1, last - 1, last]
    about = (
        f"one episode through {n_states} states in order, most of them worth 0 and paying 0, with "
        "a value and a reward near -10,000 at its end"
    )
    return Sample([episode], values, Watch(about, [(state,) for state in watched]))


def rewards_and_next_values(sample: Sample) -> tuple[Array, Array]:
    """Those of the sample's last episode."""
    _, rewards, next_states = zip(*sample.episodes[-1], strict=True)
    return np.array(rewards), sample.values[list(next_states)]
