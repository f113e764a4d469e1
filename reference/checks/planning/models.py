"""Random decision processes, in numbers that can be worked by hand.

Every policy ends in them, even with the transitions transposed, so that a wrong rule still gives
numbers to recognise it by. Values stay small, where float32 can resolve a change of 1e-6.
"""

from dataclasses import dataclass

import numpy as np

from assignments.common import Array, Rng

HALVES = np.array([0.5, 1.5, 2.0, 2.5, 3.0, 3.5])
SPLITS_OF_TEN = {
    1: [[10]],
    2: [[1, 9], [2, 8], [3, 7], [4, 6]],
    3: [[1, 2, 7], [1, 3, 6], [1, 4, 5], [2, 3, 5]],
    4: [[1, 2, 3, 4], [1, 1, 2, 6], [1, 1, 3, 5]],
}


@dataclass(frozen=True)
class Model:
    rng: Rng
    transitions: Array  # (S, A, S)
    rewards: Array  # (S, A)

    def reward_process(self) -> tuple[Array, Array]:
        """The transitions and rewards under action 0."""
        return self.transitions[:, 0], self.rewards[:, 0]

    def decision_process(self) -> tuple[Array, Array]:
        return self.transitions, self.rewards

    def certain_policy(self) -> Array:
        """One action in each state, and another in the next."""
        n_states, n_actions = self.rewards.shape
        actions = (np.arange(n_states) + self.rng.integers(n_actions)) % n_actions
        policy: Array = np.eye(n_actions)[actions]
        return policy

    def mixed_policy(self) -> Array:
        """Unequal tenths for all the actions."""
        n_states, n_actions = self.rewards.shape
        return np.array([_tenths(self.rng, n_actions) for _ in range(n_states)])

    def values(self) -> Array:
        """Estimates, which are 0 in the terminal states and nowhere else."""
        is_live = self.transitions.any(axis=(1, 2))
        return np.where(is_live, _amounts(self.rng, len(self.rewards)), 0.0)

    def with_rewards_of_sign(self, sign: int | list[int]) -> "Model":
        """One sign for all the states, or one for each."""
        rewards = np.reshape(sign, (-1, 1)) * np.abs(self.rewards)
        return Model(self.rng, self.transitions, rewards + 0.0)  # adding 0 turns -0 into 0

    def shuffled(self) -> "Model":
        """The same process with its states renumbered, so that the last is not terminal."""
        order = self.rng.permutation(len(self.rewards) - 1)
        order = np.insert(order, self.rng.integers(len(order)), len(order))
        return Model(self.rng, self.transitions[order][:, :, order], self.rewards[order])


def corridor(rng: Rng, n_states: int, n_actions: int = 1) -> Model:
    """Action a moves a + 1 states on for certain, at most to the last state, which is terminal."""
    transitions = np.zeros((n_states, n_actions, n_states))
    for state, action in np.ndindex(n_states - 1, n_actions):
        transitions[state, action, min(state + action + 1, n_states - 1)] = 1
    return _with_rewards(rng, transitions)


def branching(rng: Rng, n_states: int, n_actions: int = 1) -> Model:
    """Each action may lead to any of the next three states. The last state is terminal."""
    transitions = np.zeros((n_states, n_actions, n_states))
    for state, action in np.ndindex(n_states - 1, n_actions):
        outcomes = transitions[state, action, state + 1 : state + 4]
        outcomes[:] = _tenths(rng, len(outcomes))
    return _with_rewards(rng, transitions)


def looping(rng: Rng, n_states: int, n_actions: int = 1) -> Model:
    """Each action may lead anywhere, back to its own state too. The last state is terminal."""
    live = n_states - 1
    parts = 10 if live < 4 else 100  # hundredths make some outcomes rare
    weights = rng.random((live, n_actions, live)) ** 2 + 0.02
    weights /= np.maximum(weights.sum(axis=0, keepdims=True), weights.sum(axis=2, keepdims=True))
    counts = np.ceil(weights * (0.8 * parts - live))
    transitions = np.zeros((n_states, n_actions, n_states))
    transitions[:live, :, :live] = counts / parts
    transitions[:live, :, live] = (parts - counts.sum(axis=2)) / parts
    model = _with_rewards(rng, transitions)
    return Model(rng, transitions, model.rewards / 2)


def slow(rng: Rng, sign: int, n_actions: int = 1) -> Model:
    """State 0 seldom ends and needs hundreds of sweeps. The others need two, and test the rule.

    Its rewards are small, so that stopping on a relative change of 1e-5, as `np.allclose` does,
    still comes within the tolerance.
    """
    quick = branching(rng, 3, n_actions).with_rewards_of_sign(sign)
    transitions = np.zeros((4, n_actions, 4))
    transitions[0, :, 0], transitions[0, :, 3] = 0.99, 0.01
    transitions[1:, :, 1:] = quick.transitions
    trickle = sign * rng.choice(np.arange(15, 25), size=n_actions, replace=False) / 1000
    return Model(rng, transitions, np.vstack([trickle, quick.rewards]))


def very_slow(rng: Rng, n_actions: int = 1) -> Model:
    """With γ = 0.999, state 0 needs as many sweeps as an endless loop at γ = 0.995: nearly 2,000.

    State 1 is slower still, but is worth so little that it is within the tolerance long before it
    settles. It is there to keep sweeps that stop on a small relative change, as `np.allclose` does,
    going until state 0 is right too.
    """
    quick = branching(rng, 3, n_actions).with_rewards_of_sign(-1)
    transitions = np.zeros((5, n_actions, 5))
    transitions[0, :, 0], transitions[0, :, 4] = 0.996, 0.004
    transitions[1, :, 1], transitions[1, :, 4] = 0.999, 0.001
    transitions[2:, :, 2:] = quick.transitions
    costs = rng.choice(np.arange(10, 20), size=n_actions, replace=False) / 100
    return Model(rng, transitions, np.vstack([-costs, np.full(n_actions, -6e-6), quick.rewards]))


def mirrored(rng: Rng, n_actions: int = 1) -> Model:
    """One state gains what another loses, so that the changes of every sweep add up to 0."""
    transitions = np.zeros((3, n_actions, 3))
    for state in (0, 1):
        transitions[state, :, state] = transitions[state, :, 2] = 0.5
    rewards = np.outer([1, -1, 0], np.full(n_actions, rng.choice(HALVES)))
    return Model(rng, transitions, rewards)


def _with_rewards(rng: Rng, transitions: Array) -> Model:
    n_states, n_actions, _ = transitions.shape
    rows = [_amounts(rng, n_actions) for _ in range(n_states - 1)]
    return Model(rng, transitions, np.array([*rows, np.zeros(n_actions)]))


def _amounts(rng: Rng, count: int) -> Array:
    """Numbers of either sign, and of different sizes while those last."""
    sizes = np.resize(rng.permutation(HALVES), count)
    amounts: Array = np.where(rng.random(count) < 0.35, -sizes, sizes)
    return amounts


def _tenths(rng: Rng, count: int) -> Array:
    """Probabilities above 0, of which one is the largest."""
    splits = SPLITS_OF_TEN[count]
    tenths: Array = rng.permutation(splits[rng.integers(len(splits))])
    return tenths / 10
