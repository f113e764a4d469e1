"""Planning: values and policies when the model is known.

States and actions are integers from 0. S counts the states, terminal ones included, and A the
actions. A terminal state's row of `transitions` is all zeros and its reward is 0, so its value
is 0. `rewards` holds the expected reward on leaving a state, or a state-action pair.

Where gamma is 1, every policy ends. Numbers must be right within 1e-4: solving exactly is fine,
and so is sweeping until the largest change is under 1e-6. You may change the arguments in place,
but return the result.

Ranges: rewards, values and scores reach ±10,000, a model can have over 100 states, gamma runs up
to 1, settling can take thousands of sweeps, and a best action can lead by only 0.001. A cap, clip,
rounding or starting value that fails inside these ranges is wrong.
"""

from collections.abc import Callable

import numpy as np

from assignments.common import Array, Rng


def mrp_values(transitions: Array, rewards: Array, gamma: float) -> Array:
    """Return the value of each state of a Markov reward process, shape (S,).

    The values satisfy v(s) = rewards[s] + gamma * (sum over s' of p(s'|s) * v(s')).

    transitions: shape (S, S); transitions[s, t] is the probability of going from s to t.
    rewards: shape (S,); the expected reward on leaving each state.
    """
    raise NotImplementedError


def policy_values(transitions: Array, rewards: Array, policy: Array, gamma: float) -> Array:
    """Return the value of each state under a stochastic policy, shape (S,).

    Each action's reward and transitions count in proportion to the policy's probability for it.

    transitions: shape (S, A, S); transitions[s, a, t] is the probability that a leads from s to t.
    rewards: shape (S, A); the expected reward for taking a in s.
    policy: shape (S, A); policy[s, a] is the probability of taking a in s.
    """
    raise NotImplementedError


def q_from_values(transitions: Array, rewards: Array, values: Array, gamma: float) -> Array:
    """Return the action values after one full backup from `values`, shape (S, A).

    q(s, a) = rewards[s, a] + gamma * (sum over s' of p(s'|s, a) * values[s']).

    transitions: shape (S, A, S); transitions[s, a, t] is the probability that a leads from s to t.
    rewards: shape (S, A).
    values: shape (S,); 0 for a terminal state.
    """
    raise NotImplementedError


def value_iteration(transitions: Array, rewards: Array, gamma: float) -> Array:
    """Return the optimal action values, shape (S, A): a table of Q, not of V.

    They satisfy q(s, a) = rewards[s, a] + gamma * (sum over s' of p(s'|s, a) * max of q(s', .)).
    Sweep until the largest change is under 1e-6, however many sweeps that takes.

    transitions: shape (S, A, S).
    rewards: shape (S, A).
    """
    raise NotImplementedError


def greedy_policy(q: Array) -> Array:
    """Return a best action for each state, as integers of shape (S,).

    Where several actions tie for the largest value in a row, any of them is right.

    q: shape (S, A); its entries may be negative.
    """
    raise NotImplementedError


def policy_search(
    evaluate: Callable[[Array], float], n_states: int, n_actions: int, rng: Rng
) -> Array:
    """Return a policy that no change in a single state improves, as integers of shape (S,).

    Find it by local search, from any starting policy. A change that scores the same is no
    improvement. Any such policy is right: it need not be the best of all.

    evaluate: takes a policy (a list or array with one action for each state), tries it in the
        world and returns its score. Higher is better, scores may be negative, and the same policy
        always scores the same. Call it at most 5,000 times.
    n_states, n_actions: at most 30 and 4.
    rng: a numpy Generator, in case you want random choices.
    """
    raise NotImplementedError
