"""Control, recursing once for each step."""

import numpy as np


def epsilon_greedy_probs(q_row, epsilon):
    return epsilon / len(q_row) + (1 - epsilon) * (np.arange(len(q_row)) == np.argmax(q_row))


def epsilon_greedy(q_row, epsilon, rng):
    return rng.integers(len(q_row)) if rng.random() < epsilon else np.argmax(q_row)


def q_from_experience(experiences, q, gamma, counts=None):
    if not experiences:
        return q
    counts = np.zeros(q.shape) if counts is None else counts
    s, a, r, s2 = experiences[0]
    counts[s, a] += 1
    q[s, a] += (r + gamma * max(q[s2]) - q[s, a]) / counts[s, a]
    return q_from_experience(experiences[1:], q, gamma, counts)


def one_step(env, q, n_episodes, alpha, gamma, epsilon, rng, worth):
    def play(s):
        a = epsilon_greedy(q[s], epsilon, rng)
        s2, r, terminated, truncated, _ = env.step(a)
        q[s, a] += alpha * (r + gamma * worth(q[s2]) - q[s, a])
        if not (terminated or truncated):
            play(s2)

    for _ in range(n_episodes):
        play(env.reset()[0])
    return q


def q_learning(env, q, n_episodes, alpha, gamma, epsilon, rng):
    return one_step(env, q, n_episodes, alpha, gamma, epsilon, rng, max)


def expected_sarsa(env, q, n_episodes, alpha, gamma, epsilon, rng):
    def worth(row):
        return epsilon_greedy_probs(row, epsilon) @ row

    return one_step(env, q, n_episodes, alpha, gamma, epsilon, rng, worth)


def sarsa(env, q, n_episodes, alpha, gamma, epsilon, rng):
    return sarsa_lambda(env, q, n_episodes, alpha, gamma, epsilon, rng, 0)


def mc_control(env, q, n_episodes, alpha, gamma, epsilon, rng):
    def play(s, firsts):
        a = epsilon_greedy(q[s], epsilon, rng)
        s2, r, terminated, _, _ = env.step(a)
        firsts[s, a] = r + (0 if terminated else gamma * play(s2, firsts))
        return firsts[s, a]

    for _ in range(n_episodes):
        firsts = {}
        play(env.reset()[0], firsts)
        for pair, total in firsts.items():
            q[pair] += alpha * (total - q[pair])
    return q


def k_step_sarsa(env, q, n_episodes, alpha, gamma, epsilon, rng, k):
    def target(waiting, last):
        return waiting[0][1] + gamma * target(waiting[1:], last) if waiting else q[last]

    def play(pair, waiting):
        s, r, terminated, truncated, _ = env.step(pair[1])
        following, done = (s, epsilon_greedy(q[s], epsilon, rng)), terminated or truncated
        waiting.append((pair, r))
        while len(waiting) == k or (done and waiting):
            q[waiting[0][0]] += alpha * (target(waiting, following) - q[waiting[0][0]])
            del waiting[0]
        if not done:
            play(following, waiting)

    for _ in range(n_episodes):
        s = env.reset()[0]
        play((s, epsilon_greedy(q[s], epsilon, rng)), [])
    return q


def sarsa_lambda(env, q, n_episodes, alpha, gamma, epsilon, rng, lam):
    def play(pair, traces):
        s, r, terminated, truncated, _ = env.step(pair[1])
        following = s, epsilon_greedy(q[s], epsilon, rng)
        traces[pair] += 1
        q[:] += alpha * (r + gamma * q[following] - q[pair]) * traces
        if not (terminated or truncated):
            play(following, gamma * lam * traces)

    for _ in range(n_episodes):
        s = env.reset()[0]
        play((s, epsilon_greedy(q[s], epsilon, rng)), np.zeros(q.shape))
    return q
