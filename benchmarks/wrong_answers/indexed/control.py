"""Right answers in one more style, with indices, dicts and while loops, for slips to be made in."""

import numpy as np


def epsilon_greedy_probs(q_row, eps):
    nA = len(q_row)
    p = np.ones(nA) * eps / nA
    p[np.argmax(q_row)] += 1 - eps
    return p


def epsilon_greedy(q_row, eps, rng):
    if rng.random() < eps:
        return int(rng.integers(len(q_row)))
    return int(np.argmax(q_row))


def q_from_experience(experiences, Q, gamma):
    N = np.zeros_like(Q)
    for s, a, r, ns in experiences:
        N[s, a] += 1
        lr = 1 / N[s, a]
        Q[s, a] += lr * (r + gamma * np.max(Q[ns]) - Q[s, a])
    return Q


def q_learning(env, Q, n_episodes, alpha, gamma, eps, rng):
    played = 0
    while played < n_episodes:
        played += 1
        s, _ = env.reset()
        term = trunc = False
        while not (term or trunc):
            a = rng.integers(Q.shape[1]) if rng.random() < eps else np.argmax(Q[s])
            ns, r, term, trunc, _ = env.step(a)
            Q[s, a] += alpha * (r + gamma * np.max(Q[ns]) - Q[s, a])
            s = ns
    return Q


def sarsa(env, Q, n_episodes, alpha, gamma, eps, rng):
    def policy(s):
        return epsilon_greedy(Q[s], eps, rng)

    for _ in range(n_episodes):
        s, _ = env.reset()
        a = policy(s)
        while True:
            ns, r, term, trunc, _ = env.step(a)
            na = policy(ns)
            Q[s, a] += alpha * (r + gamma * Q[ns, na] - Q[s, a])
            if term or trunc:
                break
            s, a = ns, na
    return Q


def expected_sarsa(env, Q, n_episodes, alpha, gamma, eps, rng):
    nA = Q.shape[1]
    for _ in range(n_episodes):
        s, _ = env.reset()
        a = epsilon_greedy(Q[s], eps, rng)
        term = trunc = False
        while not (term or trunc):
            ns, r, term, trunc, _ = env.step(a)
            na = epsilon_greedy(Q[ns], eps, rng)
            pi = np.full(nA, eps / nA)
            pi[np.argmax(Q[ns])] += 1 - eps
            Q[s, a] += alpha * (r + gamma * np.dot(pi, Q[ns]) - Q[s, a])
            s, a = ns, na
    return Q


def mc_control(env, Q, n_episodes, alpha, gamma, eps, rng):
    for _ in range(n_episodes):
        history = []
        s, _ = env.reset()
        term = False
        while not term:
            a = epsilon_greedy(Q[s], eps, rng)
            ns, r, term, _, _ = env.step(a)
            history.append((s, a, r))
            s = ns
        seen = set()
        for t, (s, a, _) in enumerate(history):
            if (s, a) not in seen:
                seen.add((s, a))
                G = sum(gamma**i * x[2] for i, x in enumerate(history[t:]))
                Q[s, a] += alpha * (G - Q[s, a])
    return Q


def k_step_sarsa(env, Q, n_episodes, alpha, gamma, eps, rng, k):
    def update(steps, ns, na):
        G = sum(gamma**i * x[2] for i, x in enumerate(steps))
        G += gamma ** len(steps) * Q[ns, na]
        Q[steps[0][:2]] += alpha * (G - Q[steps[0][:2]])

    for _ in range(n_episodes):
        buffer = []
        s, _ = env.reset()
        a = epsilon_greedy(Q[s], eps, rng)
        term = trunc = False
        while not (term or trunc):
            ns, r, term, trunc, _ = env.step(a)
            na = epsilon_greedy(Q[ns], eps, rng)
            buffer.append((s, a, r))
            if len(buffer) >= k:
                update(buffer, ns, na)
                buffer.pop(0)
            s, a = ns, na
        for j in range(len(buffer)):
            update(buffer[j:], s, a)
    return Q


def sarsa_lambda(env, Q, n_episodes, alpha, gamma, eps, rng, lam):
    E = np.zeros_like(Q)
    for _ in range(n_episodes):
        E.fill(0)
        s, _ = env.reset()
        a = epsilon_greedy(Q[s], eps, rng)
        term = trunc = False
        while not (term or trunc):
            ns, r, term, trunc, _ = env.step(a)
            na = epsilon_greedy(Q[ns], eps, rng)
            delta = r + gamma * Q[ns, na] - Q[s, a]
            E[s, a] += 1
            Q += alpha * delta * E
            E *= gamma * lam
            s, a = ns, na
    return Q
