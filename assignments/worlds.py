"""Worlds to try your code in. Each is a Gymnasium environment with numbered states and actions.

    env = windy_gridworld()
    n_states, n_actions = env.observation_space.n, env.action_space.n

A learner plays in `env` itself. `collect_episodes` turns it into episodes for the prediction
exercises, and `model_of` into a model for the planning ones. Terminal states count among the
states. No world has a time limit; gymnasium.wrappers.TimeLimit(env, 100) adds one.

In a grid, the state in row r and column c is r * columns + c, with row 0 at the top.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete

from assignments import lecture
from assignments.common import Array, Episode, Rng, Step
from assignments.spaces import Env

# The actions in a grid, as (rows, columns) moved: up, right, down and left, as on the cliff.
MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))

Cell = tuple[int, int]


class Grid(NamedTuple):
    """The layout of a gridworld. `wind` says how far each column blows you upward."""

    shape: tuple[int, int]
    start: Cell
    goal: Cell
    wind: tuple[int, ...] = ()

    def state(self, cell: Cell) -> int:
        return cell[0] * self.shape[1] + cell[1]

    def cell(self, state: int) -> Cell:
        return divmod(state, self.shape[1])


WINDY_GRID = Grid((7, 10), start=(3, 0), goal=(3, 7), wind=(0, 0, 0, 1, 1, 1, 2, 2, 1, 0))
CLIFF_GRID = Grid((4, 12), start=(3, 0), goal=(3, 11))
GOAL_ONLY_GRID = Grid((6, 8), start=(3, 1), goal=(2, 5))


class Outcome(NamedTuple):
    """One thing that an action can lead to."""

    probability: float
    next_state: int
    reward: float
    terminated: bool


class TableWorld(gymnasium.Env[Any, Any]):
    """A world in which outcomes[state][action] lists what can happen.

    An episode starts in one of `starts`, each as likely as the others.
    """

    def __init__(self, outcomes: list[list[list[Outcome]]], starts: Sequence[int]) -> None:
        self.P = outcomes  # the name that Gymnasium's own small worlds use
        self.starts = starts
        self.state: int | None = None
        self.observation_space = Discrete(len(outcomes))
        self.action_space = Discrete(len(outcomes[0]))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self.state = self.starts[int(self.np_random.integers(len(self.starts)))]
        return self.state, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if self.state is None:
            raise gymnasium.error.ResetNeeded("No episode is under way. Call env.reset() first.")
        choices = self.P[self.state]
        if not 0 <= action < len(choices):
            raise ValueError(f"The actions here are 0 to {len(choices) - 1}, not {action}.")
        draw = self.np_random.random()
        for outcome in choices[action]:
            draw -= outcome.probability
            if draw < 0:
                break
        self.state = None if outcome.terminated else outcome.next_state
        return outcome.next_state, outcome.reward, outcome.terminated, False, {}


def lecture_process() -> Env:
    """The lecture's reward process, with 6 states. Its only action, 0, lets chance move on."""
    outcomes = [
        [[Outcome(p, to, reward, to == lecture.SF) for to, p in enumerate(row) if p > 0]]
        for row, reward in zip(lecture.TRANSITIONS.tolist(), lecture.REWARDS.tolist(), strict=True)
    ]
    return TableWorld(outcomes, lecture.STARTS)


def random_walk_5() -> Env:
    """A walk on states 1 to 5, from the middle. It ends in 0, which pays 0, or 6, which pays 1."""
    return _random_walk(5, left_reward=0.0)


def random_walk_19() -> Env:
    """A walk on states 1 to 19, from the middle. It ends in 0, which pays -1, or 20, paying 1."""
    return _random_walk(19, left_reward=-1.0)


def corridor(n_states: int = 4) -> Env:
    """A row of states, from 0 to the terminal one. Actions 0 and 1 go left and right, paying -1."""
    if n_states < 2:
        raise ValueError("A corridor needs at least 2 states: the start and the end.")
    end = n_states - 1
    outcomes = [
        [[Outcome(1.0, to, -1.0, to == end)] for to in (max(state - 1, 0), state + 1)]
        for state in range(end)
    ]
    return TableWorld([*outcomes, [[], []]], starts=[0])


def windy_gridworld() -> Env:
    """A 7 by 10 grid in which the column that you leave blows you upward. Every step pays -1."""
    return _gridworld(WINDY_GRID, step_reward=-1.0, goal_reward=-1.0)


def goal_only_grid() -> Env:
    """A 6 by 8 grid in which reaching the goal pays 1, and nothing else pays anything."""
    return _gridworld(GOAL_ONLY_GRID, step_reward=0.0, goal_reward=1.0)


def cliff() -> Env:
    """Gymnasium's 4 by 12 cliff. A step pays -1; a fall pays -100 and leads back to the start."""
    return gymnasium.make("CliffWalking-v1")


def collect_episodes(env: Env, count: int, rng: Rng, policy: Array | None = None) -> list[Episode]:
    """Play `count` episodes and return their steps.

    policy: shape (S, A); the probability of each action in each state. Without it, every action
        is as likely as the others.

    If `env` has a time limit, an episode that it cuts off does not end in a terminal state.
    """
    _, n_actions = table_shape(env)
    env.reset(seed=int(rng.integers(2**32)))
    episodes = []
    for _ in range(count):
        episode = []
        state, _ = env.reset()
        done = False
        while not done:
            if policy is None:
                action = int(rng.integers(n_actions))
            else:
                action = int(rng.choice(n_actions, p=policy[state]))
            next_state, reward, terminated, truncated, _ = env.step(action)
            episode.append(Step(int(state), float(reward), int(next_state)))
            state, done = next_state, terminated or truncated
        episodes.append(episode)
    return episodes


def model_of(env: Env) -> tuple[Array, Array]:
    """Return the true `transitions` (S, A, S) and `rewards` (S, A), as planning takes them.

    It works for the worlds here, and for Gymnasium's FrozenLake and Taxi.
    """
    n_states, n_actions = table_shape(env)
    outcomes = env.get_wrapper_attr("P")
    transitions = np.zeros((n_states, n_actions, n_states))
    rewards = np.zeros((n_states, n_actions))
    terminal = np.zeros(n_states, dtype=bool)
    for state, action in np.ndindex(n_states, n_actions):
        for probability, next_state, reward, terminated in outcomes[state][action]:
            transitions[state, action, next_state] += probability
            rewards[state, action] += probability * reward
            terminal[next_state] |= terminated
    transitions[terminal] = 0
    rewards[terminal] = 0
    return transitions, rewards


def table_shape(env: Env) -> tuple[int, int]:
    """Return (S, A), so that np.zeros(table_shape(env)) is a fresh table of action values."""
    states, actions = env.observation_space, env.action_space
    if not (isinstance(states, Discrete) and isinstance(actions, Discrete)):
        raise ValueError("This needs a world with numbered states and actions, like FrozenLake.")
    return int(states.n), int(actions.n)


def _random_walk(length: int, left_reward: float) -> Env:
    ends = {0: left_reward, length + 1: 1.0}
    inner = [
        [[Outcome(0.5, to, ends.get(to, 0.0), to in ends) for to in (state - 1, state + 1)]]
        for state in range(1, length + 1)
    ]
    return TableWorld([[[]], *inner, [[]]], starts=[(length + 1) // 2])


def _gridworld(grid: Grid, step_reward: float, goal_reward: float) -> Env:
    rows, columns = grid.shape

    def move(cell: Cell, down: int, right: int) -> list[Outcome]:
        if cell == grid.goal:
            return []
        row, column = cell
        wind = grid.wind[column] if grid.wind else 0
        to = (min(max(row + down - wind, 0), rows - 1), min(max(column + right, 0), columns - 1))
        arrived = to == grid.goal
        return [Outcome(1.0, grid.state(to), goal_reward if arrived else step_reward, arrived)]

    outcomes = [[move(grid.cell(state), *by) for by in MOVES] for state in range(rows * columns)]
    return TableWorld(outcomes, starts=[grid.state(grid.start)])


# So that gymnasium.make("course/WindyGridworld-v0", max_episode_steps=100) works too.
gymnasium.register("course/LectureProcess-v0", f"{__name__}:lecture_process")
gymnasium.register("course/RandomWalk5-v0", f"{__name__}:random_walk_5")
gymnasium.register("course/RandomWalk19-v0", f"{__name__}:random_walk_19")
gymnasium.register("course/Corridor-v0", f"{__name__}:corridor")
gymnasium.register("course/WindyGridworld-v0", f"{__name__}:windy_gridworld")
gymnasium.register("course/GoalOnlyGrid-v0", f"{__name__}:goal_only_grid")
