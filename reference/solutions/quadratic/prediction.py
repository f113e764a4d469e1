"""Prediction, passing each error back over all the earlier steps in plain loops."""

import numpy as np


def td_zero(episodes, values, alpha, gamma):
    return td_lambda(episodes, values, alpha, gamma, 0.0)


def td_zero_online(episodes, values, alpha, gamma):
    for number, episode in enumerate(episodes, start=1):
        for s, r, s2 in episode:
            values = list(values)
            values[s] += alpha(number) * (r + gamma * values[s2] - values[s])
    return values


def td_one(episodes, values, alpha, gamma):
    return td_lambda(episodes, values, alpha, gamma, 1.0)


def td_lambda(episodes, values, alpha, gamma, lam):
    for number, episode in enumerate(episodes, start=1):
        old, size = values.copy(), alpha(number)
        for t, (s, r, s2) in enumerate(episode):
            error = r + gamma * old[s2] - old[s]
            for earlier in range(t + 1):
                values[episode[earlier].state] += size * error * (gamma * lam) ** (t - earlier)
    return values


def ml_model(episodes, n_states):
    steps = [step for episode in episodes for step in episode]
    left = [step.state for step in steps]
    transitions, rewards = np.zeros((n_states, n_states)), np.zeros(n_states)
    for s, r, s2 in steps:
        count = left.count(s)
        transitions[s, s2] += 1 / count
        rewards[s] += r / count
    return transitions, rewards


def ml_values(episodes, n_states, gamma):
    transitions, rewards = ml_model(episodes, n_states)
    return np.linalg.inv(np.eye(n_states) - gamma * transitions) @ rewards
