"""An invented student: right work."""

import numpy as np


def running_average(samples, alpha, initial):
    estimates = []
    estimate = initial
    for k, sample in enumerate(samples, start=1):
        estimate = estimate + alpha(k) * (sample - estimate)
        estimates.append(estimate)
    return estimates


def step_size_conditions(p):
    return p <= 1, p > 0.5


def discounted_returns(rewards, gamma):
    return [
        sum(gamma**i * reward for i, reward in enumerate(rewards[t:])) for t in range(len(rewards))
    ]


def mc_values(episodes, n_states, gamma):
    returns = [[] for _ in range(n_states)]
    for episode in episodes:
        states = [step.state for step in episode]
        following = discounted_returns([step.reward for step in episode], gamma)
        for state in set(states):
            returns[state].append(following[states.index(state)])
    return np.array([np.mean(found) if found else 0.0 for found in returns])
