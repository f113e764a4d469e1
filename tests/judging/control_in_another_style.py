"""A right control.py in another style than the reference: flags, lists, other random sources."""

import random
from collections import defaultdict

import numpy as np


def epsilon_greedy_probs(q_row, epsilon):
    winners = [a for a, value in enumerate(q_row) if value == max(q_row)]
    base = epsilon / len(q_row)
    return [base + (a in winners) * (1 - epsilon) / len(winners) for a in range(len(q_row))]


def epsilon_greedy(q_row, epsilon, rng):
    return np.random.choice(len(q_row), p=epsilon_greedy_probs(q_row, epsilon))


def choose(env, row, eps):
    if random.uniform(0, 1) < eps:
        return env.action_space.sample()
    return random.choice([a for a in range(env.action_space.n) if row[a] == max(row)])


def q_from_experience(experiences, q, gamma):
    n = defaultdict(int)
    for e in experiences:
        key = (e.state, e.action)
        n[key] += 1
        q[key] = (1 - 1 / n[key]) * q[key] + (e.reward + gamma * max(q[e.next_state])) / n[key]
    return q


def q_learning(env, q, n_episodes, alpha, gamma, epsilon, rng):
    random.seed(1)
    env.action_space.seed(2)
    table = q.tolist()
    for _episode in range(n_episodes):
        s = env.reset(seed=7)[0]
        while True:
            a = choose(env, table[s], epsilon)
            s2, r, term, trunc, _ = env.step(a)
            future = 0 if term else max(table[s2])
            table[s][a] = (1 - alpha) * table[s][a] + alpha * (r + gamma * future)
            s = s2
            if term or trunc:
                break
    return table


def sarsa(env, q, n_episodes, alpha, gamma, epsilon, rng):
    q = q.astype(np.float32)
    s, _ = env.reset()
    a = epsilon_greedy(q[s], epsilon, rng)
    played = 0
    while played < n_episodes:
        s2, r, term, trunc, _ = env.step(a)
        if term:
            q[s][a] += alpha * (r - q[s][a])
        else:
            a2 = epsilon_greedy(q[s2], epsilon, rng)
            q[s][a] += alpha * (r + gamma * q[s2][a2] - q[s][a])
            s, a = s2, a2
        if term or trunc:
            played += 1
            s, _ = env.reset()
            a = epsilon_greedy(q[s], epsilon, rng)
    return q


def expected_sarsa(env, q, n_episodes, alpha, gamma, epsilon, rng):
    for _episode in range(n_episodes):
        s, _ = env.reset()
        a = choose(env, q[s], epsilon)
        over = False
        while not over:
            s2, r, term, trunc, _ = env.step(a)
            a2 = choose(env, q[s2], epsilon)
            mean = np.dot(epsilon_greedy_probs(q[s2], epsilon), q[s2])
            q[s, a] += alpha * (r + gamma * mean * (not term) - q[s, a])
            s, a, over = s2, a2, term or trunc
    return q


def mc_control(env, q, n_episodes, alpha, gamma, epsilon, rng):
    for _episode in range(n_episodes):
        pairs, rewards = [], []
        s, _ = env.reset()
        term = False
        while not term:
            a = choose(env, q[s], epsilon)
            pairs.append((s, a))
            s, r, term, _, _ = env.step(a)
            rewards.append(r)
        for t, pair in enumerate(pairs):
            if pair not in pairs[:t]:
                g = sum(gamma**j * r for j, r in enumerate(rewards[t:]))
                q[pair] += alpha * (g - q[pair])
    return q


def k_step_sarsa(env, q, n_episodes, alpha, gamma, epsilon, rng, k):
    for _episode in range(n_episodes):
        states, rs = [env.reset()[0]], [0]
        actions = [choose(env, q[states[0]], epsilon)]
        end, t, tau = float("inf"), 0, -1
        while tau < end - 1:
            if t < end:
                s, r, term, trunc, _ = env.step(actions[t])
                states.append(s)
                rs.append(r)
                actions.append(choose(env, q[s], epsilon))
                if term or trunc:
                    end = t + 1
            tau = t - k + 1
            if tau >= 0:
                last = min(tau + k, end)
                g = sum(gamma ** (i - tau - 1) * rs[i] for i in range(tau + 1, last + 1))
                if last < end or not term:
                    g += gamma ** (last - tau) * q[states[last], actions[last]]
                q[states[tau], actions[tau]] += alpha * (g - q[states[tau], actions[tau]])
            t += 1
    return q


def sarsa_lambda(env, q, n_episodes, alpha, gamma, epsilon, rng, lam):
    e = defaultdict(float)
    for _episode in range(n_episodes):
        e.clear()
        s, _ = env.reset()
        a = choose(env, q[s], epsilon)
        while True:
            s2, r, term, trunc, _ = env.step(a)
            a2 = choose(env, q[s2], epsilon)
            delta = r - q[s, a] + (0 if term else gamma * q[s2, a2])
            e[s, a] += 1
            for pair in e:
                q[pair] += alpha * delta * e[pair]
                e[pair] *= gamma * lam
            if term or trunc:
                break
            s, a = s2, a2
    return q
