"""Planning, with plain loops and lists."""

import random


def mrp_values(transitions, rewards, gamma):
    n = len(rewards)
    v = [0.0] * n
    while True:
        new = []
        for s in range(n):
            future = 0.0
            for t in range(n):
                future += transitions[s][t] * v[t]
            new.append(rewards[s] + gamma * future)
        change = max(abs(new[s] - v[s]) for s in range(n))
        v = new
        if change < 1e-6:
            return v


def policy_values(transitions, rewards, policy, gamma):
    n = len(rewards)
    moves = [[0.0] * n for _ in range(n)]
    pay = [0.0] * n
    for s in range(n):
        for a in range(len(rewards[s])):
            pay[s] += policy[s][a] * rewards[s][a]
            for t in range(n):
                moves[s][t] += policy[s][a] * transitions[s][a][t]
    return mrp_values(moves, pay, gamma)


def q_from_values(transitions, rewards, values, gamma):
    q = []
    for s in range(len(rewards)):
        row = []
        for a in range(len(rewards[s])):
            future = 0.0
            for t in range(len(values)):
                future += transitions[s][a][t] * values[t]
            row.append(rewards[s][a] + gamma * future)
        q.append(row)
    return q


def value_iteration(transitions, rewards, gamma):
    n_states, n_actions = len(rewards), len(rewards[0])
    q = [[0.0] * n_actions for _ in range(n_states)]
    while True:
        best = [max(row) for row in q]
        new = q_from_values(transitions, rewards, best, gamma)
        change = 0.0
        for s in range(n_states):
            for a in range(n_actions):
                change = max(change, abs(new[s][a] - q[s][a]))
        q = new
        if change < 1e-6:
            return q


def greedy_policy(q):
    policy = []
    for row in q:
        best = 0
        for a in range(len(row)):
            if row[a] > row[best]:
                best = a
        policy.append(best)
    return policy


def policy_search(evaluate, n_states, n_actions, rng):
    policy = [random.randrange(n_actions) for _ in range(n_states)]
    score = evaluate(policy)
    improved = True
    while improved:
        improved = False
        for s in range(n_states):
            for a in range(n_actions):
                trial = list(policy)
                trial[s] = a
                trial_score = evaluate(trial)
                if trial_score > score:
                    policy, score = trial, trial_score
                    improved = True
    return policy
