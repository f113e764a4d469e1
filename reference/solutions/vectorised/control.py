"""Control, with numpy throughout. Tied actions share their probability equally."""

from collections import deque

import numpy as np


def epsilon_greedy_probs(q_row, epsilon):
    is_best = q_row == q_row.max()
    return epsilon / q_row.size + (1 - epsilon) * is_best / is_best.sum()


def epsilon_greedy(q_row, epsilon, rng):
    return rng.choice(q_row.size, p=epsilon_greedy_probs(q_row, epsilon))


def q_from_experience(experiences, q, gamma):
    q, counts = q.copy(), np.zeros(q.shape)
    for e in experiences:
        pair = e.state, e.action
        counts[pair] += 1
        size = 1 / counts[pair]
        q[pair] = (1 - size) * q[pair] + size * (e.reward + gamma * q[e.next_state].max())
    return q


def q_learning(env, q, n_episodes, alpha, gamma, epsilon, rng):
    q = q.copy()
    for _ in range(n_episodes):
        s = env.reset()[0]
        while True:
            a = epsilon_greedy(q[s], epsilon, rng)
            s2, r, terminated, truncated, _info = env.step(a)
            q[s, a] = (1 - alpha) * q[s, a] + alpha * (r + gamma * q[s2].max() * (not terminated))
            if terminated or truncated:
                break
            s = s2
    return q


def sarsa(env, q, n_episodes, alpha, gamma, epsilon, rng):
    return sarsa_lambda(env, q, n_episodes, alpha, gamma, epsilon, rng, 0.0)


def expected_sarsa(env, q, n_episodes, alpha, gamma, epsilon, rng):
    q = q.copy()
    for _ in range(n_episodes):
        s = env.reset()[0]
        while True:
            a = epsilon_greedy(q[s], epsilon, rng)
            s2, r, terminated, truncated, _info = env.step(a)
            future = 0.0 if terminated else epsilon_greedy_probs(q[s2], epsilon) @ q[s2]
            q[s, a] = (1 - alpha) * q[s, a] + alpha * (r + gamma * future)
            if terminated or truncated:
                break
            s = s2
    return q


def mc_control(env, q, n_episodes, alpha, gamma, epsilon, rng):
    q = q.copy()
    for _ in range(n_episodes):
        s = env.reset()[0]
        cells, rewards = [], []
        terminated = truncated = False
        while not (terminated or truncated):
            a = epsilon_greedy(q[s], epsilon, rng)
            cells.append(s * q.shape[1] + a)
            s, r, terminated, truncated, _info = env.step(a)
            rewards.append(r)
        discounts = gamma ** np.arange(len(rewards))
        visited, first = np.unique(cells, return_index=True)
        returns = np.array([discounts[: len(rewards) - t] @ rewards[t:] for t in first])
        q.flat[visited] += alpha * (returns - q.flat[visited])
    return q


def k_step_sarsa(env, q, n_episodes, alpha, gamma, epsilon, rng, k):
    q = q.copy()
    for _ in range(n_episodes):
        s = env.reset()[0]
        a = epsilon_greedy(q[s], epsilon, rng)
        pairs, rewards = deque(), deque()
        over = False
        while not over:
            pairs.append((s, a))
            s, r, terminated, truncated, _info = env.step(a)
            rewards.append(r)
            a = epsilon_greedy(q[s], epsilon, rng)
            over = terminated or truncated
            while len(pairs) == k or (over and pairs):
                target = np.polynomial.polynomial.polyval(gamma, [*rewards, q[s, a]])
                pair = pairs.popleft()
                rewards.popleft()
                q[pair] += alpha * (target - q[pair])
    return q


def sarsa_lambda(env, q, n_episodes, alpha, gamma, epsilon, rng, lam):
    for _ in range(n_episodes):
        traces = np.zeros_like(q)
        s = env.reset()[0]
        a = epsilon_greedy(q[s], epsilon, rng)
        while True:
            s2, r, terminated, truncated, _info = env.step(a)
            a2 = epsilon_greedy(q[s2], epsilon, rng)
            traces[s, a] += 1
            q = q + alpha * (r + gamma * q[s2, a2] - q[s, a]) * traces
            traces *= gamma * lam
            if terminated or truncated:
                break
            s, a = s2, a2
    return q
