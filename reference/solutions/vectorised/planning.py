"""Planning, with numpy throughout."""

import numpy as np


def mrp_values(transitions, rewards, gamma):
    return np.linalg.solve(np.eye(len(rewards)) - gamma * transitions, rewards)


def policy_values(transitions, rewards, policy, gamma):
    moves = np.einsum("sa,sat->st", policy, transitions)
    pay = (policy * rewards).sum(axis=1)
    return np.linalg.inv(np.eye(len(pay)) - gamma * moves) @ pay


def q_from_values(transitions, rewards, values, gamma):
    return rewards + gamma * transitions @ values


def value_iteration(transitions, rewards, gamma):
    q = np.zeros_like(rewards)
    while True:
        new = rewards + gamma * transitions @ q.max(axis=1)
        if np.abs(new - q).max() < 1e-6:
            return new
        q = new


def greedy_policy(q):
    is_best = q == q.max(axis=1, keepdims=True)
    return np.argmax(is_best * np.random.default_rng().uniform(1, 2, q.shape), axis=1)


def policy_search(evaluate, n_states, n_actions, rng):
    policy = rng.integers(n_actions, size=n_states)
    score = evaluate(policy)
    # Row i of `changed` marks the state in which neighbour i differs.
    changed = np.repeat(np.eye(n_states, dtype=int), n_actions - 1, axis=0)
    shifts = np.tile(np.arange(1, n_actions), n_states)[:, None]
    while True:
        neighbours = (policy + changed * shifts) % n_actions
        scores = np.array([evaluate(neighbour) for neighbour in neighbours])
        if not (scores > score).any():
            return policy
        best = rng.choice(np.flatnonzero(scores == scores.max()))
        policy, score = neighbours[best], scores[best]
