"""Prediction, with numpy throughout."""

import numpy as np


def columns(steps):
    table = np.array(steps, dtype=float).reshape(-1, 3)
    return table[:, 0].astype(int), table[:, 1], table[:, 2].astype(int)


def td_zero(episodes, values, alpha, gamma):
    for i, episode in enumerate(episodes):
        s, r, s2 = columns(episode)
        np.add.at(values, s, alpha(i + 1) * (r + gamma * values[s2] - values[s]))
    return values


def td_zero_online(episodes, values, alpha, gamma):
    unit = np.eye(len(values))
    for i, episode in enumerate(episodes):
        for s, r, s2 in episode:
            values = values + alpha(i + 1) * (r + (gamma * unit[s2] - unit[s]) @ values) * unit[s]
    return values


def td_one(episodes, values, alpha, gamma):
    return td_lambda(episodes, values, alpha, gamma, 1.0)


def td_lambda(episodes, values, alpha, gamma, lam):
    for i, episode in enumerate(episodes):
        s, r, s2 = columns(episode)
        errors = r + gamma * values[s2] - values[s]
        steps = np.arange(len(s))
        fading = np.tril((gamma * lam) ** np.abs(steps - steps[:, None]))
        traces = fading @ np.eye(len(values))[s]
        values = values + alpha(i + 1) * errors @ traces
    return values


def ml_model(episodes, n_states):
    s, r, s2 = columns([step for episode in episodes for step in episode])
    counts = np.zeros((n_states, n_states))
    np.add.at(counts, (s, s2), 1)
    left = np.maximum(counts.sum(axis=1), 1)
    return counts / left[:, None], np.bincount(s, r, n_states) / left


def ml_values(episodes, n_states, gamma):
    transitions, rewards = ml_model(episodes, n_states)
    return np.linalg.solve(np.eye(n_states) - gamma * transitions, rewards)
