"""Planning, in ways that are odd but allowed."""

import functools
import itertools
import random

import numpy as np
from my_tools import last_best

np.random.seed(0)
random.seed(0)


def mrp_values(P, R, γ, squarings=40):
    # I + M + M² + ... is (I + M)(I + M²)(I + M⁴)..., built here in the arguments themselves.
    P *= γ
    for _ in range(squarings):
        R += P @ R
        P[:] = P @ P
    return R.astype(np.float32)


def policy_values(P, R, π, γ):
    P *= π[:, :, None]
    R *= π
    return tuple(mrp_values(P.sum(1), R.sum(1), γ))


def q_from_values(P, R, V, γ, *unused, **options):
    for s, a in np.ndindex(R.shape):
        R[s, a] += γ * np.dot(P[s, a], V)
    return tuple(map(tuple, R))


def value_iteration(P, R, γ):
    # Policy iteration reaches the same table.
    π = np.zeros(len(R), dtype=int)
    states = np.arange(len(R))
    while True:
        Q = np.array(q_from_values(P, R.copy(), mrp_values(P[states, π], R[states, π], γ), γ))
        better = Q.max(1) > Q[states, π] + 1e-5
        print("states to improve:", better.sum())
        if not better.any():
            return np.asfortranarray(Q, dtype=np.float32)
        π[better] = Q.argmax(1)[better]


greedy_policy = functools.partial(
    lambda kind, table: tuple(kind(last_best(row)) for row in table), np.uint8
)


class Climber:
    def __init__(self, evaluate, n_states, n_actions):
        self.score = functools.cache(lambda policy: evaluate(list(policy)))
        self.changes = list(itertools.product(range(n_states), range(n_actions)))

    def climb(self, policy):
        while True:
            random.shuffle(self.changes)
            trials = ((*policy[:s], a, *policy[s + 1 :]) for s, a in self.changes)
            better = next((t for t in trials if self.score(t) > self.score(policy)), None)
            if better is None:
                return policy
            policy = better


def policy_search(try_out, S, A, _rng=None, restarts=3):
    climber = Climber(try_out, S, A)
    peaks = []
    while len(peaks) < restarts and climber.score.cache_info().misses < 1500:
        peaks.append(climber.climb(tuple(np.random.randint(A, size=S))))
    return max(peaks, key=climber.score)
