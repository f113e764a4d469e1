"""Control: ε-greedy, SARSA and Q-learning.

States and actions are integers from 0. `q` has shape (S, A), and a terminal state's row is 0 on
entry and stays 0. `env` is a Gymnasium environment:

    state, info = env.reset()
    next_state, reward, terminated, truncated, info = env.step(action)

Every learner follows these rules:

- It starts from `q`, plays exactly `n_episodes` episodes and returns the table.
- `alpha` and `epsilon` are numbers, and stay as they are for the whole call. `gamma` and
  `epsilon` run from 0 to 1 inclusive.
- Every action, an episode's first too, is picked ε-greedily from the table as it stands at that
  moment. Break ties as you like.
- An episode ends on `terminated` or on `truncated`. A truncated episode was cut off, not
  finished, so its last update bootstraps from the next state as usual.
- Draw from `rng` or from any other random source, but do not seed it again for each episode or
  each draw: that stops exploration.

Numbers must be right within 1e-4. Any function may change its arguments in place.

Ranges: rewards and values reach ±10,000, and can be 0 in any state. There can be over 1,000
episodes or steps of an episode, over 100 states and hundreds of visits to a pair. `gamma` can be
0.995, `epsilon` 0.01, and a best action can lead by only 0.001. A trace can fade far below 0.001
before a large reward comes. A cap, clip, rounding, cut-off, noise or starting value that fails
inside these ranges is wrong.
"""

import numpy as np

from assignments.common import Array, Experience, Rng
from assignments.spaces import Env


def epsilon_greedy_probs(q_row: Array, epsilon: float) -> Array:
    """Return the probability of each of the A actions under an ε-greedy policy, shape (A,).

    Every action, the best included, gets epsilon / A, and the best gets 1 - epsilon more. Tied
    best actions share that 1 - epsilon in any way you like.

    q_row: shape (A,); the action values of one state, which may be negative.
    epsilon: from 0 to 1 inclusive.
    """
    raise NotImplementedError


def epsilon_greedy(q_row: Array, epsilon: float, rng: Rng) -> int:
    """Return one action, an integer, drawn with the probabilities of epsilon_greedy_probs.

    Exploring may pick any of the A actions, the best included. Break ties as you like. Each call
    is a new draw: use `rng` or any other random source, but do not seed it here. The action must be
    able to index a table, so an array of one action is wrong, and so is a float.

    q_row: shape (A,); the action values of one state, which may be negative.
    epsilon: from 0 to 1 inclusive.
    """
    raise NotImplementedError


def q_from_experience(experiences: list[Experience], q: Array, gamma: float) -> Array:
    """Return the table after Q-learning on recorded experiences, shape (S, A).

    Start from `q`, and take each Experience(state, action, reward, next_state) once, in order.
    They need not form a trajectory. Each moves Q(state, action) towards
    reward + gamma * max of Q(next_state, .), read from the newest table. The step size is 1 / k
    when this is the k-th update of that state-action pair.
    """
    raise NotImplementedError


def q_learning(
    env: Env, q: Array, n_episodes: int, alpha: float, gamma: float, epsilon: float, rng: Rng
) -> Array:
    """Return the table after `n_episodes` episodes of Q-learning, shape (S, A).

    Each step moves Q(s, a) by alpha towards reward + gamma * max of Q(s', .). The next action is
    picked after that update, ε-greedily from the updated table.

    An episode ends on `terminated` or `truncated`; a truncated one still bootstraps from s'.
    """
    raise NotImplementedError


def sarsa(
    env: Env, q: Array, n_episodes: int, alpha: float, gamma: float, epsilon: float, rng: Rng
) -> Array:
    """Return the table after `n_episodes` episodes of SARSA, shape (S, A).

    Each step moves Q(s, a) by alpha towards reward + gamma * Q(s', a'). The action a' is picked
    ε-greedily before that update, and is the action then taken.

    An episode ends on `terminated` or `truncated`; a truncated one still picks an a' and
    bootstraps from it.
    """
    raise NotImplementedError


def expected_sarsa(
    env: Env, q: Array, n_episodes: int, alpha: float, gamma: float, epsilon: float, rng: Rng
) -> Array:
    """Return the table after `n_episodes` episodes of Expected SARSA, shape (S, A).

    Each step moves Q(s, a) by alpha towards reward + gamma * (sum over b of p(b) * Q(s', b)),
    where p is the ε-greedy distribution for s' in the table as it stands before the update. The
    next action may be picked before or after the update.

    An episode ends on `terminated` or `truncated`; a truncated one still bootstraps from s'.
    """
    raise NotImplementedError


def mc_control(
    env: Env, q: Array, n_episodes: int, alpha: float, gamma: float, epsilon: float, rng: Rng
) -> Array:
    """Return the table after `n_episodes` episodes of first-visit Monte Carlo control, (S, A).

    Play a whole episode ε-greedily, leaving the table as it is. Then, for the first visit of each
    state-action pair in that episode, move Q(s, a) by alpha towards the discounted return from
    that step to the end.

    The episodes on which this exercise is graded are never truncated.
    """
    raise NotImplementedError


def k_step_sarsa(
    env: Env,
    q: Array,
    n_episodes: int,
    alpha: float,
    gamma: float,
    epsilon: float,
    rng: Rng,
    k: int,
) -> Array:
    """Return the table after `n_episodes` episodes of k-step SARSA, shape (S, A).

    In each step: act, pick the next action a' ε-greedily, and then update the pair that now has k
    rewards after it, if there is one. It moves by alpha towards the discounted sum of those k
    rewards plus gamma**k * Q(s', a'). The action a' is the one then taken.

    When the episode ends, the pairs still waiting are updated too, oldest first, each with the m
    rewards that it has. If the episode was truncated, each of their targets also gets
    gamma**m * Q(s', a') for the last step's s' and a', read anew from the table at each update.

    k: at least 1; it may be more than an episode's length.
    """
    raise NotImplementedError


def sarsa_lambda(
    env: Env,
    q: Array,
    n_episodes: int,
    alpha: float,
    gamma: float,
    epsilon: float,
    rng: Rng,
    lam: float,
) -> Array:
    """Return the table after `n_episodes` episodes of SARSA(λ), shape (S, A).

    Every state-action pair has a trace, which is 0 at the start of each episode. In each step, in
    this order:

    1. Act, and pick the next action a' ε-greedily. It is the action then taken.
    2. error = reward + gamma * Q(s', a') - Q(s, a), from the newest table.
    3. The trace of (s, a) grows by 1.
    4. Every pair gains alpha * error * its trace.
    5. Every trace is multiplied by gamma * lam.

    An episode ends on `terminated` or `truncated`; a truncated one still picks an a' and
    bootstraps from it.

    lam: λ, from 0 to 1 inclusive.
    """
    raise NotImplementedError
