"""Right answers in one more style, with indices, dicts and while loops, for slips to be made in."""

import numpy as np


def k_step_return(rewards, next_values, k, gamma):
    G, discount, i = 0, 1, 0
    while i < k and i < len(rewards):
        G += discount * rewards[i]
        discount *= gamma
        i += 1
    return G + discount * next_values[i - 1]


def lambda_weights(lam, n):
    w = np.array([(1 - lam) * lam**i for i in range(n)])
    w[-1] = 1 - w[:-1].sum()
    return w


def lambda_return(rewards, next_values, gamma, lam):
    n = len(rewards)
    G = [k_step_return(rewards, next_values, k, gamma) for k in range(1, n + 1)]
    return (1 - lam) * sum(lam**i * G[i] for i in range(n - 1)) + lam ** (n - 1) * G[-1]


def k_step_td(episodes, V, alpha, gamma, k):
    for T, ep in enumerate(episodes, 1):
        V_old = V.copy()
        n = len(ep)
        for t in range(n):
            end = min(t + k, n)
            G = sum(gamma ** (i - t) * ep[i].reward for i in range(t, end))
            G += gamma ** (end - t) * V_old[ep[end - 1].next_state]
            V[ep[t].state] += alpha(T) * (G - V_old[ep[t].state])
    return V


def lambda_return_td(episodes, V, alpha, gamma, lam):
    for T, ep in enumerate(episodes, 1):
        V_old = V.copy()
        G = 0
        for s, r, s2 in ep[::-1]:
            G = r + gamma * ((1 - lam) * V_old[s2] + lam * G)
            V[s] += alpha(T) * (G - V_old[s])
    return V
