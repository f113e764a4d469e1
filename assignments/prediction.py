"""Prediction: TD(0), TD(1), TD(λ) and maximum likelihood.

States are integers from 0, and S counts the terminal ones too. An episode is a list of
Step(state, reward, next_state) and ends in a terminal state. A step unpacks as a tuple, or you
can write step.reward. A terminal state's value is 0 on entry and stays 0.

You may change the arguments in place, but return the result. Numbers must be right within 1e-4.

Ranges: rewards and values reach ±10,000, and can be 0 in any state. There can be over 1,000
episodes or steps of an episode, over 100 states and hundreds of visits to one. gamma can be 0.995
or 1, and a trace can fade far below 0.001 before a large reward comes. A cap, clip, rounding or
cut-off that fails inside these ranges is wrong.
"""

import numpy as np

from assignments.common import Array, Episode, Schedule


def td_zero(episodes: list[Episode], values: Array, alpha: Schedule, gamma: float) -> Array:
    """Return the values after TD(0) as in the lecture, shape (S,).

    Make one pass over the episodes, in order, starting from `values`. Episode number T, counted
    from 1, uses the step size alpha(T) in all its steps.

    Each step adds alpha(T) * error to the value of the state it left, where
    error = reward + gamma * V_old(next_state) - V_old(state), and V_old holds the values as they
    stood when the episode began. A state that is left twice gains twice.
    """
    raise NotImplementedError


def td_zero_online(episodes: list[Episode], values: Array, alpha: Schedule, gamma: float) -> Array:
    """Return the values after TD(0) as in the textbook, shape (S,).

    Make one pass over the episodes, in order, starting from `values`. Episode number T, counted
    from 1, uses the step size alpha(T) in all its steps.

    Each step adds alpha(T) * error to the value of the state it left, where
    error = reward + gamma * V(next_state) - V(state), and V holds the newest values, with every
    earlier step's update in them.
    """
    raise NotImplementedError


def td_one(episodes: list[Episode], values: Array, alpha: Schedule, gamma: float) -> Array:
    """Return the values after TD(1), shape (S,).

    Make one pass over the episodes, in order, starting from `values`. Episode number T, counted
    from 1, uses the step size alpha(T) in all its steps. Every state has a trace, which is 0 at
    the start of each episode. In each step, in this order:

    1. The trace of the state that is left grows by 1.
    2. Every state gains alpha(T) * error * its trace, where
       error = reward + gamma * V_old(next_state) - V_old(state), and V_old holds the values as
       they stood when the episode began.
    3. Every trace is multiplied by gamma.
    """
    raise NotImplementedError


def td_lambda(
    episodes: list[Episode], values: Array, alpha: Schedule, gamma: float, lam: float
) -> Array:
    """Return the values after TD(λ), shape (S,).

    Make one pass over the episodes, in order, starting from `values`. Episode number T, counted
    from 1, uses the step size alpha(T) in all its steps. Every state has a trace, which is 0 at
    the start of each episode. In each step, in this order:

    1. The trace of the state that is left grows by 1.
    2. Every state gains alpha(T) * error * its trace, where
       error = reward + gamma * V_old(next_state) - V_old(state), and V_old holds the values as
       they stood when the episode began.
    3. Every trace is multiplied by gamma * lam.

    lam: λ, from 0 to 1 inclusive.
    """
    raise NotImplementedError


def ml_model(episodes: list[Episode], n_states: int) -> tuple[Array, Array]:
    """Return the maximum-likelihood model, as the pair (transitions, rewards).

    Every step of every episode counts, repeated visits included.

    transitions: shape (S, S); transitions[s, t] is the share of the steps leaving s that led to t.
    rewards: shape (S,); the mean reward of the steps leaving each state.

    A state that is never left has a row of zeros and a reward of 0.
    """
    raise NotImplementedError


def ml_values(episodes: list[Episode], n_states: int, gamma: float) -> Array:
    """Return the value of each state in the maximum-likelihood model, shape (S,).

    With the model that ml_model describes, the values satisfy
    v(s) = rewards[s] + gamma * (sum over t of transitions[s, t] * v(t)). A state that is never
    left is worth 0. Solve exactly, or sweep until the largest change is under 1e-6.
    """
    raise NotImplementedError
