"""An invented student: two wrong ideas."""

import numpy as np


def running_average(samples, alpha, initial):
    result = np.zeros(len(samples))
    A = initial
    for i in range(len(samples)):
        A += alpha(i + 1) * (samples[i] - A)
        result[i] = A
    return result


def step_size_conditions(p):
    return p < 1, 2 * p > 1


def discounted_returns(rewards, gamma):
    G = np.zeros(len(rewards) + 1)
    for t in range(len(rewards) - 1, -1, -1):
        G[t] = rewards[t] + gamma * G[t + 1]
    return G[:-1]


def mc_values(episodes, n_states, gamma):
    total, visits = np.zeros(n_states), np.zeros(n_states)
    for episode in episodes:
        G = 0
        for state, reward, _ in reversed(episode):
            G = reward + gamma * G
            total[state] += G
            visits[state] += 1
    return total / np.maximum(visits, 1)
