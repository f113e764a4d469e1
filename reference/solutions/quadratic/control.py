"""Control in plain loops, going over all the steps so far where a table would do."""

import random


def epsilon_greedy_probs(q_row, epsilon):
    best = [a for a in range(len(q_row)) if all(q_row[a] >= value for value in q_row)]
    return [
        epsilon / len(q_row) + (1 - epsilon) * (a in best) / len(best) for a in range(len(q_row))
    ]


def epsilon_greedy(q_row, epsilon, rng):
    return random.choices(range(len(q_row)), epsilon_greedy_probs(q_row, epsilon))[0]


def q_from_experience(experiences, q, gamma):
    pairs = []
    for s, a, r, s2 in experiences:
        pairs.append((s, a))
        q[s][a] += (r + gamma * max(q[s2]) - q[s][a]) / pairs.count((s, a))
    return q


def q_learning(env, q, n_episodes, alpha, gamma, epsilon, rng):
    for _ in range(n_episodes):
        s, ends = env.reset()[0], ()
        while not any(ends):
            a = epsilon_greedy(q[s], epsilon, rng)
            s2, r, *ends, _ = env.step(a)
            q[s][a] += alpha * (r + gamma * max(q[s2]) - q[s][a])
            s = s2
    return q


def steps(env, q, epsilon, rng):
    """One episode's steps, each with the next pair already picked."""
    s, ends = env.reset()[0], ()
    pair = s, epsilon_greedy(q[s], epsilon, rng)
    while not any(ends):
        s, r, *ends, _ = env.step(pair[1])
        following = s, epsilon_greedy(q[s], epsilon, rng)
        yield pair, r, following
        pair = following


def sarsa(env, q, n_episodes, alpha, gamma, epsilon, rng):
    return sarsa_lambda(env, q, n_episodes, alpha, gamma, epsilon, rng, 0.0)


def expected_sarsa(env, q, n_episodes, alpha, gamma, epsilon, rng):
    for _ in range(n_episodes):
        for pair, r, (s2, _) in steps(env, q, epsilon, rng):
            probs = epsilon_greedy_probs(q[s2], epsilon)
            mean = sum(p * value for p, value in zip(probs, q[s2], strict=True))
            q[pair] += alpha * (r + gamma * mean - q[pair])
    return q


def mc_control(env, q, n_episodes, alpha, gamma, epsilon, rng):
    for _ in range(n_episodes):
        history = list(steps(env, q, epsilon, rng))
        for t, (pair, _, _) in enumerate(history):
            total = sum(gamma**i * r for i, (_, r, _) in enumerate(history[t:]))
            if pair not in [earlier for earlier, _, _ in history[:t]]:
                q[pair] += alpha * (total - q[pair])
    return q


def k_step_sarsa(env, q, n_episodes, alpha, gamma, epsilon, rng, k):
    def update(history, t):
        rewards = [r for _, r, _ in history][t:]
        total = sum(gamma**i * r for i, r in enumerate(rewards))
        total += gamma ** len(rewards) * q[history[-1][2]]
        q[history[t][0]] += alpha * (total - q[history[t][0]])

    for _ in range(n_episodes):
        history = []
        for step in steps(env, q, epsilon, rng):
            history.append(step)
            if len(history) >= k:
                update(history, len(history) - k)
        for t in range(max(len(history) - k + 1, 0), len(history)):
            update(history, t)
    return q


def sarsa_lambda(env, q, n_episodes, alpha, gamma, epsilon, rng, lam):
    for _ in range(n_episodes):
        pairs = []
        for pair, r, following in steps(env, q, epsilon, rng):
            pairs.append(pair)
            error = r + gamma * q[following] - q[pair]
            for age, earlier in enumerate(reversed(pairs)):
                q[earlier] += alpha * error * (gamma * lam) ** age
    return q
