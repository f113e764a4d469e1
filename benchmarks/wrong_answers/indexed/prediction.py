"""Right answers in one more style, with indices, dicts and while loops, for slips to be made in."""

import numpy as np


def td_zero(episodes, V, alpha, gamma):
    T = 0
    while len(episodes) > T:
        ep = episodes[T]
        T += 1
        V_old = V.copy()
        for s, r, s2 in ep:
            V[s] = V[s] + alpha(T) * (r + gamma * V_old[s2] - V_old[s])
    return V


def td_zero_online(episodes, V, alpha, gamma):
    for i in range(len(episodes)):
        lr = alpha(i + 1)
        for x in episodes[i]:
            V[x.state] = (1 - lr) * V[x.state] + lr * (x.reward + gamma * V[x.next_state])
    return V


def td_one(episodes, V, alpha, gamma):
    for T, ep in enumerate(episodes, 1):
        e = {}
        V_old = np.array(V)
        for s, r, s2 in ep:
            e[s] = e.get(s, 0) + 1
            delta = r + gamma * V_old[s2] - V_old[s]
            for x in e:
                V[x] += alpha(T) * delta * e[x]
            e = {x: gamma * z for x, z in e.items()}
    return V


def td_lambda(episodes, V, alpha, gamma, lam):
    z = np.zeros(len(V))
    for T, ep in enumerate(episodes, 1):
        z[:] = 0
        V_old = V.copy()
        for s, r, s2 in ep:
            z[s] += 1
            V += alpha(T) * (r + gamma * V_old[s2] - V_old[s]) * z
            z *= gamma * lam
    return V


def ml_model(episodes, n_states):
    seen = {}
    for ep in episodes:
        for s, r, s2 in ep:
            seen.setdefault(s, []).append((r, s2))
    P, R = np.zeros((n_states, n_states)), np.zeros(n_states)
    for s, outcomes in seen.items():
        R[s] = np.mean([r for r, _ in outcomes])
        for _, s2 in outcomes:
            P[s, s2] += 1 / len(outcomes)
    return P, R


def ml_values(episodes, n_states, gamma):
    P, R = ml_model(episodes, n_states)
    V = np.zeros(n_states)
    for _ in range(5000):
        V = R + gamma * P @ V
    return V
