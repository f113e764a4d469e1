"""k-step returns and λ-returns, with every number in float32."""

import numpy as np

f32 = np.float32


def k_step_return(rewards, next_values, k, gamma):
    total, discount = f32(0), f32(1)
    for reward in f32(rewards[:k]):
        total += discount * reward
        discount *= f32(gamma)
    return total + discount * f32(next_values[:k][-1])


def lambda_weights(lam, n):
    weights = f32(lam) ** np.arange(n, dtype=f32)
    weights[:-1] *= f32(1) - f32(lam)
    return weights


def lambda_return(rewards, next_values, gamma, lam):
    discounts = f32(gamma) ** np.arange(len(rewards), dtype=f32)
    returns = np.cumsum(discounts * f32(rewards)) + f32(gamma) * discounts * f32(next_values)
    return lambda_weights(lam, len(rewards)) @ returns


def learn(episodes, values, alpha, target):
    v = f32(values)
    for number, episode in enumerate(episodes, start=1):
        old = v.copy()
        states, rewards, next_states = map(list, zip(*episode, strict=True))
        rewards, next_values = f32(rewards), old[next_states]
        for t, s in enumerate(states):
            v[s] += f32(alpha(number)) * (target(rewards[t:], next_values[t:]) - old[s])
    return v


def k_step_td(episodes, values, alpha, gamma, k):
    return learn(episodes, values, alpha, lambda r, v: k_step_return(r, v, k, gamma))


def lambda_return_td(episodes, values, alpha, gamma, lam):
    return learn(episodes, values, alpha, lambda r, v: lambda_return(r, v, gamma, lam))
