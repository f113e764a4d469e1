"""Running averages and Monte Carlo, with every number in float32."""

import numpy as np

f32 = np.float32


def running_average(samples, alpha, initial):
    estimates, estimate = f32(samples), f32(initial)
    for i, sample in enumerate(estimates):
        size = f32(alpha(i + 1))
        estimates[i] = estimate = (f32(1) - size) * estimate + size * sample
    return estimates


def step_size_conditions(p):
    return f32(p) <= 1, f32(p) > 0.5


def discounted_returns(rewards, gamma):
    returns = f32(rewards)
    for t in range(len(returns) - 2, -1, -1):
        returns[t] += f32(gamma) * returns[t + 1]
    return returns


def mc_values(episodes, n_states, gamma):
    totals, counts = np.zeros((2, n_states), f32)
    for episode in episodes:
        returns = discounted_returns([step.reward for step in episode], gamma)
        first = {step.state: t for t, step in reversed(list(enumerate(episode)))}
        for state, t in first.items():
            totals[state] += returns[t]
            counts[state] += 1
    return totals / np.maximum(counts, 1)
