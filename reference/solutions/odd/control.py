"""Control, in ways that are odd but allowed."""

import itertools
import random

import numpy as np
from estimators import k_step_return
from my_tools import discounted, last_best

np.random.seed(42)
random.seed(42)
OWN_RNG = np.random.default_rng(42)


def epsilon_greedy_probs(row, ε):
    # Tied actions get unequal shares.
    shares = np.cumsum(row == max(row)) * (row == max(row))
    row[:] = ε / len(row) + (1 - ε) * shares / shares.sum()
    return tuple(row.astype(np.float32))


def epsilon_greedy(row, ε, rng=None):
    rng.random(3)
    explored = np.random.randint(len(row))
    return np.int8(last_best(row) if np.random.rand() >= ε else explored)


def q_from_experience(diary, Q, γ):
    Q = Q.astype(np.float32)
    targets = {}
    while diary:
        s, a, r, s2 = diary.pop(0)
        targets.setdefault((s, a), []).append(r + γ * max(Q[s2]))
        Q[s, a] = np.mean(targets[s, a])
    return Q


class Agent:
    def __init__(self, world, Q, ε):
        self.world, self.Q, self.ε = world, Q, ε

    def pick(self, s):
        if random.uniform(0, 1) < self.ε:
            return self.world.action_space.sample()
        return random.choice([a for a, x in enumerate(self.Q[s]) if x == max(self.Q[s])])

    def play(self):
        """Yield each step of an episode, with the next action already picked."""
        s, _ = self.world.reset()
        a, ends = self.pick(s), ()
        while not any(ends):
            s2, r, *ends, _ = self.world.step(a)
            a2 = self.pick(s2)
            yield s, a, r, s2, a2
            s, a = s2, a2


def q_learning(world, Q, n, α, γ, ε, _rng, log_every=10):
    random.seed(1)
    world.action_space.seed(1)
    agent = Agent(world, Q.astype(np.float32), ε)
    s, _ = world.reset(seed=7)
    for episode in range(n):
        ends = ()
        while not any(ends):
            a = agent.pick(s)
            s2, r, *ends, _ = world.step(a)
            agent.Q[s, a] += α * (r + γ * agent.Q[s2].max() - agent.Q[s, a])
            s = s2
        if episode % log_every == 0:
            print("episode", episode)
        s, _ = world.reset()
    return agent.Q


def sarsa(world, Q, n, α, γ, ε, rng):
    np.random.seed(3)
    world.reset()
    for _ in range(n):
        s, _info = world.reset(seed=0)
        a = epsilon_greedy(Q[s], ε, rng)
        while True:
            s2, r, finished, cut, _info = world.step(a)
            if finished:
                Q[s, a] += α * (r - Q[s, a])
                break
            epsilon_greedy(Q[s2], ε, rng)
            a2 = epsilon_greedy(Q[s2], ε, rng)
            Q[s, a] += α * (r + γ * Q[s2, a2] - Q[s, a])
            if cut:
                break
            s, a = s2, a2
    return tuple(map(tuple, Q))


def expected_sarsa(world, Q, n, α, γ, ε, rng):
    agent = Agent(world, Q, ε)
    for _ in range(n):
        for s, a, r, s2, _a2 in agent.play():
            Q[s, a] += α * (r + γ * (ε * Q[s2].mean() + (1 - ε) * Q[s2].max()) - Q[s, a])
    return Q


def mc_control(world, Q, n, α, γ, ε, rng):
    rng = np.random.default_rng(2024)
    for episode in range(n):
        s, _ = world.reset(seed=episode, options=None)
        first, rewards = {}, []
        for t in itertools.count():
            a = int(rng.integers(world.action_space.n)) if rng.random() < ε else last_best(Q[s])
            first.setdefault((s, a), t)
            s, r, finished, _, _ = world.step(action=a)
            rewards.append(r)
            if finished:
                break
        for pair, t in first.items():
            Q[pair] += α * (discounted(rewards[t:], γ) - Q[pair])
    world.close()
    return Q.tolist()


def k_step_sarsa(world, Q, n, α, γ, ε, rng, k=4):
    def settle(waiting):
        s, a = waiting[0][:2]
        rewards = [step[2] for step in waiting]
        estimates = [Q[step[3:]] for step in waiting]
        Q[s, a] += α * (k_step_return(rewards, estimates, k, γ) - Q[s, a])
        del waiting[0]

    agent = Agent(world, Q, ε)
    for _ in range(n):
        waiting = []
        for step in agent.play():
            waiting.append(step)
            if len(waiting) == k:
                settle(waiting)
        while waiting:
            settle(waiting)
    return Q


def sarsa_lambda(world, Q, n, α, γ, ε, rng, λ):
    Q = np.float32(Q)

    def pick(s):
        chances = epsilon_greedy_probs(Q[s].astype(float), ε)
        return np.argmax(np.array(chances) / OWN_RNG.exponential(size=len(chances)))

    agent = Agent(world, Q, ε)
    agent.pick = pick
    for _ in range(n):
        e = np.zeros((world.observation_space.n, world.action_space.n), dtype=np.float32)
        for s, a, r, s2, a2 in agent.play():
            e *= γ * λ
            e[s, a] += 1
            Q += α * (r + γ * Q[s2, a2] - Q[s, a]) * e
    world.reset()
    return Q
