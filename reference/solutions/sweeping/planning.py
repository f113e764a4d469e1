"""Planning by sweeps, with caps and starting values that lie far outside the ranges."""

import numpy as np


def mrp_values(transitions, rewards, gamma):
    values = np.zeros(len(rewards))
    while True:
        new = rewards + gamma * transitions @ values
        if np.allclose(new, values):
            return new
        values = new


def policy_values(transitions, rewards, policy, gamma):
    values = np.zeros(len(rewards))
    for _ in range(100_000):
        change = 0
        for s, a_probs in enumerate(policy):
            new = 0
            for a, chance in enumerate(a_probs):
                for t, p in enumerate(transitions[s, a]):
                    new += chance * p * (rewards[s, a] + gamma * values[t])
            change = max(change, abs(new - values[s]))
            values[s] = new
        if change < 1e-6:
            break
    return values


def q_from_values(transitions, rewards, values, gamma):
    return rewards + gamma * transitions @ values


def value_iteration(transitions, rewards, gamma):
    values = np.zeros(len(rewards))
    while True:
        old = values.copy()
        for s in range(len(values)):
            values[s] = q_from_values(transitions[s], rewards[s], values, gamma).max()
        if np.allclose(values, old):
            return q_from_values(transitions, rewards, values, gamma)


def greedy_policy(q):
    policy = []
    for row in q:
        best, choice = -1e9, 0
        for action, value in enumerate(row):
            if value > best + 1e-9:
                best, choice = value, action
        policy.append(choice)
    return policy


def policy_search(evaluate, n_states, n_actions, rng):
    policy, best = [0] * n_states, -1e9
    while True:
        before = best
        for s, a in np.ndindex(n_states, n_actions):
            other = [*policy[:s], a, *policy[s + 1 :]]
            if (score := evaluate(other)) > best + 1e-9:
                policy, best = other, score
        if best == before:
            return policy
