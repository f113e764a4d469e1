"""Running averages and Monte Carlo, with numpy throughout."""

import numpy as np


def running_average(samples, alpha, initial):
    sizes = np.vectorize(alpha, otypes=[float])(np.arange(1, len(samples) + 1))
    estimates = np.full(len(samples) + 1, initial, dtype=float)
    for i, size in enumerate(sizes):
        estimates[i + 1] = (1 - size) * estimates[i] + size * samples[i]
    return estimates[1:]


def step_size_conditions(p):
    finite = np.array([p, 2 * p]) > 1
    return ~finite[0], finite[1]


def discounted_returns(rewards, gamma):
    steps = np.arange(len(rewards))
    return np.triu(gamma ** np.abs(steps - steps[:, None])) @ rewards


def mc_values(episodes, n_states, gamma):
    totals, counts = np.zeros(n_states), np.zeros(n_states)
    for episode in episodes:
        table = np.array(episode)
        returns = discounted_returns(table[:, 1], gamma)
        states, first = np.unique(table[:, 0].astype(int), return_index=True)
        totals[states] += returns[first]
        counts[states] += 1
    return totals / np.maximum(counts, 1)
