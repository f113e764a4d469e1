"""k-step returns and λ-returns, with numpy throughout."""

import numpy as np


def all_returns(rewards, next_values, gamma):
    discounts = gamma ** np.arange(len(rewards))
    return np.cumsum(discounts * rewards) + gamma * discounts * next_values


def k_step_return(rewards, next_values, k, gamma):
    return all_returns(rewards, next_values, gamma)[:k][-1]


def lambda_weights(lam, n):
    weights = lam ** np.arange(n, dtype=float)
    weights[:-1] *= 1 - lam
    return weights


def lambda_return(rewards, next_values, gamma, lam):
    return lambda_weights(lam, len(rewards)) @ all_returns(rewards, next_values, gamma)


def k_step_td(episodes, values, alpha, gamma, k):
    for i, episode in enumerate(episodes):
        s, r, s2 = map(np.array, zip(*episode, strict=True))
        targets = np.array([k_step_return(r[t:], values[s2[t:]], k, gamma) for t in range(len(s))])
        np.add.at(values, s, alpha(i + 1) * (targets - values[s]))
    return values


def lambda_return_td(episodes, values, alpha, gamma, lam):
    for i, episode in enumerate(episodes):
        s, r, s2 = map(np.array, zip(*episode, strict=True))
        targets = [lambda_return(r[t:], values[s2[t:]], gamma, lam) for t in range(len(s))]
        values = values + alpha(i + 1) * np.bincount(s, targets - values[s], len(values))
    return values
