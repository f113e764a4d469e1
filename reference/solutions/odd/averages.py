"""Running averages and Monte Carlo, in ways that are odd but allowed."""

import sys
from collections import defaultdict
from fractions import Fraction

import my_tools
import numpy as np


def running_average(xs, α, start=0.0):
    for k, x in enumerate(xs, 1):
        xs[k - 1] = start = start + α(k) * (x - start)
    return xs.astype("float32")


def step_size_conditions(power):
    print(f"p = {power}", file=sys.stderr)
    return [np.bool_(Fraction(power) <= 1), np.bool_(Fraction(power) > Fraction(1, 2))]


def discounted_returns(rs, γ):
    if len(rs) <= 1:
        return tuple(rs)
    half = len(rs) // 2
    early, late = discounted_returns(rs[:half], γ), discounted_returns(rs[half:], γ)
    return (*(g + γ ** (half - t) * late[0] for t, g in enumerate(early)), *late)


def mc_values(games, size, γ):
    means = defaultdict(my_tools.Mean)
    while games:
        game, G, earliest = games.pop(), 0, {}
        while game:
            s, r, _ = game.pop()
            earliest[s] = G = r + γ * G
        for s, G in earliest.items():
            means[s].add(G)
    return [np.float32(means[s].value) for s in range(size)]


if __name__ == "__main__":
    print(step_size_conditions(float(input("p? "))))
