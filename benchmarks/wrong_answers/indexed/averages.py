"""Right answers in one more style, with indices, dicts and while loops, for slips to be made in."""

import numpy as np


def running_average(samples, alpha, initial):
    A = {0: initial}
    k = 1
    while k <= len(samples):
        A[k] = A[k - 1] + alpha(k) * (samples[k - 1] - A[k - 1])
        k += 1
    return np.array(list(A.values())[1:])


def step_size_conditions(p):
    if p > 1:
        return False, True
    if p > 0.5:
        return True, True
    return True, False


def discounted_returns(rewards, gamma):
    out = np.zeros(len(rewards))
    G = 0
    for t in reversed(range(len(rewards))):
        G = rewards[t] + gamma * G
        out[t] = G
    return out


def mc_values(episodes, n_states, gamma):
    total, N = np.zeros(n_states), np.zeros(n_states)
    for ep in episodes:
        states = [x[0] for x in ep]
        G = 0
        for t in range(len(ep) - 1, -1, -1):
            s, r, _ = ep[t]
            G = gamma * G + r
            if s not in states[:t]:
                total[s] += G
                N[s] += 1
    return np.where(N > 0, total / np.maximum(N, 1), 0)
