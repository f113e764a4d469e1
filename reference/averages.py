"""Running averages and Monte Carlo.

States are integers from 0, and `n_states` (S) counts the terminal ones too. An episode is a list
of Step(state, reward, next_state) and ends in a terminal state. A step unpacks as a tuple, or
you can write step.reward.

You may change the arguments in place, but return the result. Numbers must be right within 1e-4.

Ranges: samples, rewards and values reach ±10,000. There can be over 1,000 samples, episodes or
steps of an episode, over 100 states and hundreds of visits to one, and gamma can be 0.995 or 1.
A cap, clip or rounding that fails inside these ranges is wrong.
"""

import numpy as np

from assignments.common import Array, Episode, Schedule


def running_average(samples: Array, alpha: Schedule, initial: float) -> Array:
    """Return the estimate after each of the n samples, shape (n,).

    The estimate starts as A_0 = initial, which is not part of the result. Sample number k,
    counted from 1, moves it: A_k = A_(k-1) + alpha(k) * (sample k - A_(k-1)).

    alpha: a function; alpha(1) is the first step size.
    """
    estimates = np.zeros(len(samples))
    estimate = initial
    for k, sample in enumerate(samples, start=1):
        estimate += alpha(k) * (sample - estimate)
        estimates[k - 1] = estimate
    return estimates


def step_size_conditions(p: float) -> tuple[bool, bool]:
    """Say which conditions for convergence the step sizes 1 / T**p meet, for T = 1, 2, 3, ...

    Return a pair of truth values, in this order: whether the sum of the step sizes is infinite,
    and whether the sum of their squares is finite.

    p: any number from 0 up.
    """
    # The sum of 1 / T**x is finite exactly when x > 1.
    sum_is_infinite = p <= 1
    squares_are_finite = 2 * p > 1
    return sum_is_infinite, squares_are_finite


def discounted_returns(rewards: Array, gamma: float) -> Array:
    """Return the return from each step of one episode to its end, shape (n,).

    The return from step t is rewards[t] + gamma * rewards[t+1] + gamma**2 * rewards[t+2] + ...,
    so a step's own reward is not discounted.
    """
    returns = np.zeros(len(rewards))
    following = 0.0
    for t in reversed(range(len(rewards))):
        following = rewards[t] + gamma * following
        returns[t] = following
    return returns


def mc_values(episodes: list[Episode], n_states: int, gamma: float) -> Array:
    """Return the first-visit Monte Carlo estimate of each state's value, shape (S,).

    In each episode, only the first step that leaves a state counts for that state, with the
    discounted return from that step to the end. A state's value is the mean of those returns,
    over the episodes that visit it. It is 0 for a state never visited, and for a terminal state.
    """
    totals = np.zeros(n_states)
    counts = np.zeros(n_states)
    for episode in episodes:
        returns = discounted_returns(np.array([step.reward for step in episode]), gamma)
        seen = set()
        for t, step in enumerate(episode):
            state = step.state
            if state not in seen:
                seen.add(state)
                totals[state] += returns[t]
                counts[state] += 1
    values: Array = totals / np.maximum(counts, 1)
    return values
