"""Prediction, in ways that are odd but allowed."""

from collections import Counter

import numpy as np
from averages import discounted_returns
from my_tools import Mean
from planning import mrp_values


class Learner:
    def __init__(self, λ):
        self.λ = λ

    def __call__(self, games, V, α, γ, λ=None):
        λ = self.λ if λ is None else λ
        V = V.astype(np.float32)
        for T, size in enumerate([α(T + 1) for T in range(len(games))]):
            δs = [r + γ * V[s2] - V[s] for s, r, s2 in games[T]]
            for step, credit in zip(games[T], discounted_returns(δs, γ * λ), strict=True):
                V[step[0]] += size * credit
        return V


td_zero = Learner(0)
td_lambda = Learner(None)


def td_zero_online(games, V, α, γ, verbose=True):
    table = dict(enumerate(V))
    for T, game in enumerate(games, 1):
        for step in game:
            target = step.reward + (γ * table[step.next_state] if step is not game[-1] else 0)
            table[step.state] += α(T) * (target - table[step.state])
        if verbose:
            print("episode", T, table)
    return tuple(table.values())


def td_one(games, V, α, γ):
    # The errors telescope, so each visit moves its state towards the whole return.
    for T, game in enumerate(games, 1):
        before = V.tolist()
        for (s, _, _), G in zip(game, discounted_returns([x[1] for x in game], γ), strict=True):
            V[s] += α(T) * (G - before[s])
    return V


def ml_model(games, S):
    moves, pay = Counter(), [Mean() for _ in range(S)]
    for game in games:
        for s, r, s2 in game:
            moves[s, s2] += 1
            pay[s].add(r)
    P = [[moves[s, t] and moves[s, t] / pay[s].count for t in range(S)] for s in range(S)]
    return [P, tuple(mean.value for mean in pay)]


def ml_values(games, S, γ):
    return mrp_values(*(np.array(part, dtype=float) for part in ml_model(games, S)), γ)
