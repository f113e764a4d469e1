"""Planning, with every number in float32."""

import numpy as np

f32 = np.float32


def mrp_values(transitions, rewards, gamma):
    return np.linalg.solve(
        np.eye(len(rewards), dtype=f32) - f32(gamma) * f32(transitions), f32(rewards)
    )


def policy_values(transitions, rewards, policy, gamma):
    values = np.zeros(len(rewards), f32)
    while True:
        new = (f32(policy) * q_from_values(transitions, rewards, values, gamma)).sum(axis=1)
        if np.abs(new - values).max() < 1e-6:
            return new
        values = new


def q_from_values(transitions, rewards, values, gamma):
    return f32(rewards) + f32(gamma) * f32(transitions) @ f32(values)


def value_iteration(transitions, rewards, gamma):
    q = np.zeros(rewards.shape, f32)
    while True:
        new = q_from_values(transitions, rewards, q.max(axis=1), gamma)
        if np.abs(new - q).max() < 1e-6:
            return new
        q = new


def greedy_policy(q):
    return f32(q).argmax(axis=1)


def policy_search(evaluate, n_states, n_actions, rng):
    policy = [0] * n_states
    while True:
        before = list(policy)
        for s in range(n_states):
            scores = f32([evaluate([*policy[:s], a, *policy[s + 1 :]]) for a in range(n_actions)])
            if scores.max() > scores[policy[s]]:
                policy[s] = int(scores.argmax())
        if policy == before:
            return policy
