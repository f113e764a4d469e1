"""k-step returns and λ-returns, each built on the one before, in plain loops over arrays."""

import numpy as np


def k_step_return(rewards, next_values, k, gamma):
    total, m = 0, min(k, len(rewards))
    for i in range(m):
        total = total + gamma**i * rewards[i]
    return total + gamma**m * next_values[m - 1]


def lambda_weights(lam, n):
    weights = np.zeros(n)
    for k in range(n - 1):
        weights[k] = (1 - lam) * lam**k
    weights[-1] = 1 - sum(weights)
    return weights


def lambda_return(rewards, next_values, gamma, lam):
    total, n = 0, len(rewards)
    for k in range(1, n + 1):
        total += lambda_weights(lam, n)[k - 1] * k_step_return(rewards, next_values, k, gamma)
    return total


def learn(episodes, values, alpha, target):
    for number, episode in enumerate(episodes, start=1):
        old = values.copy()
        for t, step in enumerate(episode):
            rewards = np.array([later.reward for later in episode[t:]])
            next_values = np.array([old[later.next_state] for later in episode[t:]])
            values[step.state] += alpha(number) * (target(rewards, next_values) - old[step.state])
    return values


def k_step_td(episodes, values, alpha, gamma, k):
    return learn(episodes, values, alpha, lambda r, v: k_step_return(r, v, k, gamma))


def lambda_return_td(episodes, values, alpha, gamma, lam):
    return learn(episodes, values, alpha, lambda r, v: lambda_return(r, v, gamma, lam))
