"""Prediction, with every number in float32."""

import numpy as np

f32 = np.float32


def td_zero(episodes, values, alpha, gamma):
    return td_lambda(episodes, values, alpha, gamma, 0)


def td_zero_online(episodes, values, alpha, gamma):
    v = f32(values)
    for number, episode in enumerate(episodes, start=1):
        for s, r, s2 in episode:
            v[s] += f32(alpha(number)) * (f32(r) + f32(gamma) * v[s2] - v[s])
    return v


def td_one(episodes, values, alpha, gamma):
    return td_lambda(episodes, values, alpha, gamma, 1)


def td_lambda(episodes, values, alpha, gamma, lam):
    v = f32(values)
    for number, episode in enumerate(episodes, start=1):
        old, traces = v.copy(), np.zeros_like(v)
        for s, r, s2 in episode:
            traces[s] += 1
            v += f32(alpha(number)) * (f32(r) + f32(gamma) * old[s2] - old[s]) * traces
            traces *= f32(gamma) * f32(lam)
    return v


def ml_model(episodes, n_states):
    counts, totals = np.zeros((n_states, n_states), f32), np.zeros(n_states, f32)
    for episode in episodes:
        for s, r, s2 in episode:
            counts[s, s2] += 1
            totals[s] += f32(r)
    left = np.maximum(counts.sum(axis=1), 1)
    return counts / left[:, None], totals / left


def ml_values(episodes, n_states, gamma):
    transitions, rewards = ml_model(episodes, n_states)
    values = np.zeros(n_states, f32)
    while True:
        new = rewards + f32(gamma) * (transitions @ values)
        if np.abs(new - values).max() < 1e-6:
            return new
        values = new
