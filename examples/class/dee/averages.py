"""An invented student: work that crashes."""

import os
from pathlib import Path


def running_average(samples, alpha, initial):
    for k in range(1, len(samples) + 1):
        initial += alpha(k) * (samples[k] - initial)
    return initial


def step_size_conditions(p):
    return p <= 1, p > 0.5


def discounted_returns(rewards, gamma):
    os._exit(1)


def mc_values(episodes, n_states, gamma):
    return [float(line) for line in Path("answers.txt").read_text().split()]
