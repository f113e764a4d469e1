"""Control, with plain loops, lists and Python's own random numbers."""

import math
import random


def best_action(q_row):
    best = 0
    for a in range(len(q_row)):
        if q_row[a] > q_row[best]:
            best = a
    return best


def epsilon_greedy_probs(q_row, epsilon):
    probs = [epsilon / len(q_row)] * len(q_row)
    probs[best_action(q_row)] += 1 - epsilon
    return probs


def epsilon_greedy(q_row, epsilon, rng):
    if random.random() < epsilon:
        return random.randrange(len(q_row))
    return best_action(q_row)


def q_from_experience(experiences, q, gamma):
    counts = {}
    for s, a, reward, s2 in experiences:
        counts[s, a] = counts.get((s, a), 0) + 1
        target = reward + gamma * max(q[s2])
        q[s][a] += (target - q[s][a]) / counts[s, a]
    return q


def q_learning(env, q, n_episodes, alpha, gamma, epsilon, rng):
    for _ in range(n_episodes):
        s, _info = env.reset()
        done = False
        while not done:
            a = epsilon_greedy(q[s], epsilon, rng)
            s2, reward, terminated, truncated, _info = env.step(a)
            target = reward + gamma * max(q[s2])
            q[s][a] += alpha * (target - q[s][a])
            s = s2
            done = terminated or truncated
    return q


def sarsa(env, q, n_episodes, alpha, gamma, epsilon, rng):
    for _ in range(n_episodes):
        s, _info = env.reset()
        a = epsilon_greedy(q[s], epsilon, rng)
        done = False
        while not done:
            s2, reward, terminated, truncated, _info = env.step(a)
            a2 = epsilon_greedy(q[s2], epsilon, rng)
            target = reward + gamma * q[s2][a2]
            q[s][a] += alpha * (target - q[s][a])
            s, a = s2, a2
            done = terminated or truncated
    return q


def expected_sarsa(env, q, n_episodes, alpha, gamma, epsilon, rng):
    for _ in range(n_episodes):
        s, _info = env.reset()
        done = False
        while not done:
            a = epsilon_greedy(q[s], epsilon, rng)
            s2, reward, terminated, truncated, _info = env.step(a)
            probs = epsilon_greedy_probs(q[s2], epsilon)
            expected = sum(probs[b] * q[s2][b] for b in range(len(probs)))
            q[s][a] += alpha * (reward + gamma * expected - q[s][a])
            s = s2
            done = terminated or truncated
    return q


def mc_control(env, q, n_episodes, alpha, gamma, epsilon, rng):
    for _ in range(n_episodes):
        s, _info = env.reset()
        pairs, rewards = [], []
        done = False
        while not done:
            a = epsilon_greedy(q[s], epsilon, rng)
            pairs.append((s, a))
            s, reward, terminated, truncated, _info = env.step(a)
            rewards.append(reward)
            done = terminated or truncated
        total = 0.0
        for t in range(len(pairs) - 1, -1, -1):
            total = rewards[t] + gamma * total
            if pairs[t] not in pairs[:t]:
                s, a = pairs[t]
                q[s][a] += alpha * (total - q[s][a])
    return q


def k_step_sarsa(env, q, n_episodes, alpha, gamma, epsilon, rng, k):
    # Indexed as in the textbook: rewards[i] is paid on reaching states[i].
    for _ in range(n_episodes):
        s, _info = env.reset()
        states, actions, rewards = [s], [epsilon_greedy(q[s], epsilon, rng)], [0.0]
        end = math.inf
        t = 0
        while True:
            if t < end:
                s, reward, terminated, truncated, _info = env.step(actions[t])
                states.append(s)
                rewards.append(reward)
                actions.append(epsilon_greedy(q[s], epsilon, rng))
                if terminated or truncated:
                    end = t + 1
            tau = t - k + 1
            if tau >= 0:
                last = min(tau + k, end)
                target = 0.0
                for i in range(tau + 1, last + 1):
                    target += gamma ** (i - tau - 1) * rewards[i]
                if last < end or not terminated:
                    target += gamma ** (last - tau) * q[states[last]][actions[last]]
                s, a = states[tau], actions[tau]
                q[s][a] += alpha * (target - q[s][a])
            if tau == end - 1:
                break
            t += 1
    return q


def sarsa_lambda(env, q, n_episodes, alpha, gamma, epsilon, rng, lam):
    for _ in range(n_episodes):
        traces = {}
        s, _info = env.reset()
        a = epsilon_greedy(q[s], epsilon, rng)
        done = False
        while not done:
            s2, reward, terminated, truncated, _info = env.step(a)
            a2 = epsilon_greedy(q[s2], epsilon, rng)
            error = reward + gamma * q[s2][a2] - q[s][a]
            traces[s, a] = traces.get((s, a), 0.0) + 1
            for x, b in traces:
                q[x][b] += alpha * error * traces[x, b]
                traces[x, b] *= gamma * lam
            s, a = s2, a2
            done = terminated or truncated
    return q
