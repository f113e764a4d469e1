"""Prediction, with sweeps, and with caps, clips and cut-offs that lie far outside the ranges."""

import numpy as np
from planning import mrp_values


def td_zero(episodes, values, alpha, gamma):
    return td_lambda(episodes, values, alpha, gamma, 0)


def td_zero_online(episodes, values, alpha, gamma):
    for number, episode in enumerate(episodes, start=1):
        for s, r, s2 in episode[:100_000]:
            values[s] += alpha(number) * np.clip(r + gamma * values[s2] - values[s], -1e9, 1e9)
    return values


def td_one(episodes, values, alpha, gamma):
    return td_lambda(episodes, values, alpha, gamma, 1)


def td_lambda(episodes, values, alpha, gamma, lam):
    for number, episode in enumerate(episodes, start=1):
        old, traces = values.copy(), {}
        for s, r, s2 in episode:
            traces[s] = traces.get(s, 0) + 1
            for state, trace in traces.items():
                values[state] += alpha(number) * (r + gamma * old[s2] - old[s]) * trace
            traces = {state: e * gamma * lam for state, e in traces.items() if e > 1e-10}
    return values


def ml_model(episodes, n_states):
    transitions, rewards = np.zeros((n_states, n_states)), np.zeros(n_states)
    for state in range(n_states):
        leaving = [step for episode in episodes for step in episode if step.state == state]
        for _, reward, next_state in leaving:
            transitions[state, next_state] += 1 / len(leaving)
            rewards[state] += reward / len(leaving)
    return transitions, rewards


def ml_values(episodes, n_states, gamma):
    return mrp_values(*ml_model(episodes, n_states), gamma)
