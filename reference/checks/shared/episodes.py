"""Random episodes and starting values, in numbers that can be worked by hand."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from assignments.common import Array, Episode, Rng, Step

# Halves, without 0 and 1, which hide a missing term or factor.
AMOUNTS = (-4.0, -3.5, -3.0, -2.5, -2.0, -1.5, -0.5, 0.5, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5, 5.0)


def amounts(rng: Rng, count: int) -> list[float]:
    """Rewards or values. None is repeated until all have been used."""
    shuffled = rng.permutation(len(AMOUNTS) * (count // len(AMOUNTS) + 1)).tolist()
    return [AMOUNTS[index % len(AMOUNTS)] for index in shuffled[:count]]


def numbers(rng: Rng, count: int) -> Array:
    return np.array(amounts(rng, count))


def between(rng: Rng, low: float, high: float) -> float:
    return round(float(rng.uniform(low, high)), 2)


def episode_along(rng: Rng, *path: int) -> Episode:
    """An episode through these states, the terminal one last, with random rewards."""
    moves = zip(pairwise(path), amounts(rng, len(path) - 1), strict=True)
    return [Step(state, reward, next_state) for (state, next_state), reward in moves]


def most_visits(episodes: Sequence[Episode]) -> int:
    """The most times that one episode leaves one state. Keep α times this under 1."""
    return max(max(Counter(step.state for step in episode).values()) for episode in episodes)


@dataclass(frozen=True)
class Process:
    """A set of states, from which episodes of several kinds are drawn."""

    rng: Rng
    visited: list[int]
    terminal: list[int]
    n_states: int

    def values(self) -> Array:
        """Starting values, which are 0 in the terminal states and nowhere else."""
        values = np.array(amounts(self.rng, self.n_states))
        values[self.terminal] = 0
        return values

    def straight(self, length: int) -> Episode:
        """An episode that leaves no state twice."""
        return self._ending(self._distinct(length))

    def revisiting(self, length: int) -> Episode:
        """An episode of 3 steps or more that goes round and round a cycle, with no self-loop.

        Its steps pay a new reward each time round.
        """
        cycle = self._distinct(min(length - 1, len(self.visited)))
        return self._ending([cycle[step % len(cycle)] for step in range(length)])

    def self_looping(self, length: int) -> Episode:
        """An episode of 2 steps or more, in which one step stays where it is."""
        path = self._distinct(length - 1)
        place = int(self.rng.integers(len(path)))
        return self._ending(path[: place + 1] + path[place:])

    def repeating(self, length: int) -> Episode:
        """An episode of 4 steps or more whose third step equals its first, reward included."""
        first, second, *rest = self._distinct(length - 2)
        episode = self._ending([first, second, first, second, *rest])
        episode[2] = episode[0]
        return episode

    def wandering(self, length: int, visits: int = 3) -> Episode:
        """An episode in any order at all, which leaves no state more than `visits` times."""
        return self._ending(self._drawn(self.visited * visits, length))

    def _distinct(self, count: int) -> list[int]:
        return self._drawn(self.visited, count)

    def _drawn(self, states: list[int], count: int) -> list[int]:
        order = self.rng.permutation(len(states)).tolist()
        return [states[order[place]] for place in range(count)]

    def _ending(self, path: list[int]) -> Episode:
        return episode_along(self.rng, *path, *self._drawn(self.terminal, 1))


def process(rng: Rng, visited: int) -> Process:
    """States numbered from 0, and then one terminal state: the easiest kind to read."""
    return Process(rng, list(range(visited)), [visited], visited + 1)


def scattered_process(rng: Rng, visited: int, terminal: int = 2, unvisited: int = 1) -> Process:
    """States in a random order, of which state 0 is terminal and the last state is not.

    The last state is one that no episode enters, if there are any such.
    """
    n_states = visited + terminal + unvisited
    order = [0, *(1 + rng.permutation(n_states - 2)).tolist(), n_states - 1]
    return Process(rng, order[terminal : terminal + visited], order[:terminal], n_states)
