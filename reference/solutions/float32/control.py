"""Control, with every number in float32."""

import numpy as np

f32 = np.float32


def epsilon_greedy_probs(q_row, epsilon):
    probs = np.full(len(q_row), epsilon / len(q_row), f32)
    probs[f32(q_row).argmax()] += f32(1 - epsilon)
    return probs


def epsilon_greedy(q_row, epsilon, rng):
    if rng.random(dtype=f32) < f32(epsilon):
        return rng.integers(len(q_row))
    return f32(q_row).argmax()


def blend(q, pair, alpha, target):
    q[pair] = (f32(1) - f32(alpha)) * q[pair] + f32(alpha) * target


def q_from_experience(experiences, q, gamma):
    q, counts = f32(q), np.zeros(q.shape, f32)
    for s, a, r, s2 in experiences:
        counts[s, a] += 1
        blend(q, (s, a), 1 / counts[s, a], f32(r) + f32(gamma) * q[s2].max())
    return q


def one_step(env, q, n_episodes, alpha, gamma, epsilon, rng, worth):
    q = f32(q)
    for _ in range(n_episodes):
        s, ends = env.reset()[0], ()
        while not any(ends):
            a = epsilon_greedy(q[s], epsilon, rng)
            s2, r, *ends, _ = env.step(a)
            blend(q, (s, a), alpha, f32(r) + f32(gamma) * worth(q[s2]))
            s = s2
    return q


def q_learning(env, q, n_episodes, alpha, gamma, epsilon, rng):
    return one_step(env, q, n_episodes, alpha, gamma, epsilon, rng, max)


def expected_sarsa(env, q, n_episodes, alpha, gamma, epsilon, rng):
    def worth(row):
        return epsilon_greedy_probs(row, epsilon) @ row

    return one_step(env, q, n_episodes, alpha, gamma, epsilon, rng, worth)


def steps(env, q, epsilon, rng):
    """One episode's steps, each with the next pair already picked."""
    s, ends = env.reset()[0], ()
    pair = s, epsilon_greedy(q[s], epsilon, rng)
    while not any(ends):
        s, r, *ends, _ = env.step(pair[1])
        following = s, epsilon_greedy(q[s], epsilon, rng)
        yield pair, f32(r), following, any(ends)
        pair = following


def sarsa(env, q, n_episodes, alpha, gamma, epsilon, rng):
    return k_step_sarsa(env, q, n_episodes, alpha, gamma, epsilon, rng, 1)


def mc_control(env, q, n_episodes, alpha, gamma, epsilon, rng):
    q = f32(q)
    for _ in range(n_episodes):
        total, first = f32(0), {}
        for pair, r, _, _ in reversed(list(steps(env, q, epsilon, rng))):
            first[pair] = total = r + f32(gamma) * total
        for pair, total in first.items():
            blend(q, pair, alpha, total)
    return q


def k_step_sarsa(env, q, n_episodes, alpha, gamma, epsilon, rng, k):
    q = f32(q)
    for _ in range(n_episodes):
        waiting = []
        for pair, r, following, done in steps(env, q, epsilon, rng):
            waiting.append((pair, r))
            while len(waiting) == k or (done and waiting):
                target = q[following]
                for _, paid in reversed(waiting):
                    target = paid + f32(gamma) * target
                blend(q, waiting.pop(0)[0], alpha, target)
    return q


def sarsa_lambda(env, q, n_episodes, alpha, gamma, epsilon, rng, lam):
    q = f32(q)
    for _ in range(n_episodes):
        traces = np.zeros_like(q)
        for pair, r, following, _ in steps(env, q, epsilon, rng):
            traces[pair] += 1
            q += f32(alpha) * (r + f32(gamma) * q[following] - q[pair]) * traces
            traces *= f32(gamma) * f32(lam)
    return q
