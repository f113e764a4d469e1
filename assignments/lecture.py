"""The reward process of the lecture, and its five sample episodes. The lecture takes γ = 1.

    s1 --pays 1--+       +--0.9--> s4 --pays 1---+
                 +-> s3 -+                       +-> sF
    s2 --pays 2--+       +--0.1--> s5 --pays 10--+

The states s1 to s5 are numbered 0 to 4, and the terminal state sF is 5.
"""

from itertools import pairwise

import numpy as np

from assignments.common import Array, Episode, Rng, Step

S1, S2, S3, S4, S5, SF = range(6)
STARTS = (S1, S2)

TRANSITIONS: Array = np.array(
    [
        [0.0, 0.0, 1.0, 0.0, 0.0, 0.0],
        [0.0, 0.0, 1.0, 0.0, 0.0, 0.0],
        [0.0, 0.0, 0.0, 0.9, 0.1, 0.0],
        [0.0, 0.0, 0.0, 0.0, 0.0, 1.0],
        [0.0, 0.0, 0.0, 0.0, 0.0, 1.0],
        [0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
    ]
)
REWARDS: Array = np.array([1.0, 2.0, 0.0, 1.0, 10.0, 0.0])


def _episode_through(*states: int) -> Episode:
    return [Step(state, float(REWARDS[state]), following) for state, following in pairwise(states)]


SAMPLE_EPISODES: list[Episode] = [
    _episode_through(S1, S3, S4, SF),
    _episode_through(S1, S3, S5, SF),
    _episode_through(S1, S3, S4, SF),
    _episode_through(S1, S3, S4, SF),
    _episode_through(S2, S3, S5, SF),
]


def sample_episodes(rng: Rng, count: int) -> list[Episode]:
    """Draw `count` new episodes. Each is as likely to start in s1 as in s2."""
    starts = rng.choice(STARTS, size=count).tolist()
    branches = rng.choice(len(REWARDS), size=count, p=TRANSITIONS[S3]).tolist()
    return [
        _episode_through(start, S3, branch, SF)
        for start, branch in zip(starts, branches, strict=True)
    ]
