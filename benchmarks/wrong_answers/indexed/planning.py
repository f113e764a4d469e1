"""Right answers in one more style, with indices, dicts and while loops, for slips to be made in."""

import numpy as np


def mrp_values(P, R, gamma):
    V = np.zeros(len(R))
    delta = 1
    while delta > 1e-7:
        V_new = R + gamma * P.dot(V)
        delta = np.max(np.abs(V_new - V))
        V = V_new
    return V


def policy_values(P, R, pi, gamma):
    S, A = R.shape
    V = np.zeros(S)
    while True:
        delta = 0
        for s in range(S):
            v = sum(pi[s, a] * (R[s, a] + gamma * np.dot(P[s, a], V)) for a in range(A))
            delta = max(delta, abs(v - V[s]))
            V[s] = v
        if delta < 1e-7:
            return V


def q_from_values(P, R, V, gamma):
    S, A = R.shape
    Q = np.zeros((S, A))
    for s in range(S):
        for a in range(A):
            Q[s, a] = R[s, a] + gamma * np.sum(P[s, a, :] * V)
    return Q


def value_iteration(P, R, gamma):
    S, A = R.shape
    V, Q = np.zeros(S), np.zeros((S, A))
    while True:
        V_old = V.copy()
        for s in range(S):
            for a in range(A):
                Q[s, a] = R[s, a] + gamma * P[s, a].dot(V)
            V[s] = np.max(Q[s])
        if np.max(np.abs(V - V_old)) < 1e-7:
            return Q


def greedy_policy(Q):
    pi = np.zeros(len(Q), dtype=int)
    for s in range(len(Q)):
        top = -np.inf
        for a, value in enumerate(Q[s]):
            if value > top:
                top, pi[s] = value, a
    return pi


def policy_search(evaluate, S, A, rng):
    pi = np.zeros(S, dtype=int)
    best = evaluate(pi)
    stable = False
    while not stable:
        stable = True
        for s in range(S):
            for a in range(A):
                previous = pi[s]
                pi[s] = a
                score = evaluate(pi)
                if score > best:
                    best = score
                    stable = False
                else:
                    pi[s] = previous
    return pi
