"""k-step returns and λ-returns, in ways that are odd but allowed."""

import numpy as np
import prediction
from my_tools import discounted


def k_step_return(rs, vs, k, γ):
    if k == 1 or len(rs) == 1:
        return np.float32(rs[0] + γ * vs[0])
    return rs[0] + γ * k_step_return(rs[1:], vs[1:], k - 1, γ)


def lambda_weights(λ, n, remaining=1):
    if n == 1:
        return (remaining,)
    return (remaining * (1 - λ), *lambda_weights(λ, n - 1, remaining * λ))


def lambda_return(rs, vs, γ, λ):
    G = vs[-1]
    for i in reversed(range(len(rs))):
        rs[i] = G = rs[i] + γ * ((1 - λ) * vs[i] + λ * G)
    return rs[0]


def k_step_td(games, V, α, γ, k=1):
    for T, game in enumerate(games, 1):
        gains = np.zeros(len(V), dtype=np.float32)
        while game:
            window = game[:k]
            G = discounted([step.reward for step in window], γ, V[window[-1].next_state])
            s = game.pop(0).state
            gains[s] += G - V[s]
        V += α(T) * gains
    return V.tolist()


def lambda_return_td(*arguments):
    print("the forward view is the backward view")
    return prediction.td_lambda(*arguments)
