"""The lectures' experiments, drawn with your own functions by `grader plot`. None is scored."""

from collections import Counter
from itertools import pairwise
from typing import TYPE_CHECKING, Any, SupportsFloat

import gymnasium
import msgspec
import numpy as np

from assignments import worlds
from assignments.common import Array, Constant, Decaying, Episode, Rng, Schedule, Step
from assignments.spaces import Env
from grader.errors import UsageError
from grader.figures import Answers, Canvas, Progress, figure
from grader.methods.base import Function

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_ROUTES = 10  # sent back from one run of training
WALK_5_VALUES = np.arange(1, 6) / 6
WALK_19_VALUES = np.arange(-9, 10) / 10


@figure(needs=["running_average"])
def step_sizes(canvas: Canvas, answers: Answers, progress: Progress) -> None:
    """Four step-size schedules estimate the mean roll of a die."""
    rolls = np.random.default_rng(0).integers(1, 7, size=(3, 3000)).astype(float)
    rolls[:, 0] = 6, 1, 2  # a lucky or unlucky start shows which schedules recover from it
    counts = np.arange(1, rolls.shape[1] + 1)
    schedules: dict[str, Schedule] = {
        "1/T": Decaying(1),
        "1/T^(2/3)": Decaying(2 / 3),
        "1/T²": Decaying(2),
        "0.1": Constant(0.1),
    }
    panels = canvas.subplots(2, 2, sharex=True, sharey=True)
    for axes, (label, alpha) in zip(panels.flat, schedules.items(), strict=True):
        for run, samples in enumerate(rolls, start=1):
            estimates = _ask(answers, "running_average", counts.shape, samples, alpha, 0.0)
            axes.plot(counts, estimates, linewidth=1.2, label=f"run {run}")
        axes.axhline(3.5, color="black", linewidth=0.8, label="true mean")
        axes.set(title=f"α = {label}", xscale="log", xlabel="Rolls", ylabel="Estimate")
        axes.label_outer()
    canvas.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)


@figure(needs=["td_zero", "mc_values"])
def td_and_monte_carlo(canvas: Canvas, answers: Answers, progress: Progress) -> None:
    """TD(0) against Monte Carlo on the 5-state random walk."""
    rng, env = np.random.default_rng(0), worlds.random_walk_5()
    counts, alphas, runs = [1, 2, 3, 5, 7, 10, 15, 20, 30, 40, 50, 75, 100], [0.05, 0.15], 60
    errors = np.zeros((1 + len(alphas), len(counts)))
    for _ in progress(range(runs)):
        episodes = worlds.collect_episodes(env, counts[-1], rng)
        for column, count in enumerate(counts):
            values = _ask(answers, "mc_values", (7,), episodes[:count], 7, 1.0)
            errors[0, column] += _error(values, WALK_5_VALUES)
        for row, alpha in enumerate(alphas, start=1):
            values = np.array([0, 0.5, 0.5, 0.5, 0.5, 0.5, 0])
            for column, (first, last) in enumerate(pairwise([0, *counts])):
                batch = episodes[first:last]
                values = _ask(answers, "td_zero", (7,), batch, values, Constant(alpha), 1.0)
                errors[row, column] += _error(values, WALK_5_VALUES)
    axes = canvas.subplots()
    labels = ["Monte Carlo, mean of returns", *(f"TD(0) from 0.5, α = {alpha}" for alpha in alphas)]
    for label, curve in zip(labels, errors / runs, strict=True):
        axes.plot(counts, curve, label=label)
    axes.set(xlabel="Episodes", ylabel=f"RMS error, mean of {runs} runs", ylim=(0, None))
    axes.legend()


@figure(needs=["k_step_td"])
def k_sweep(canvas: Canvas, answers: Answers, progress: Progress) -> None:
    """How far to look ahead: k-step TD on the 19-state random walk."""
    _sweep(canvas, answers, progress, "k_step_td", "k", [1, 4, 16, 128], runs=10)


@figure(needs=["td_lambda"])
def lambda_sweep(canvas: Canvas, answers: Answers, progress: Progress) -> None:
    """How fast traces should fade: TD(λ) on the 19-state random walk."""
    _sweep(canvas, answers, progress, "td_lambda", "λ", [0.0, 0.8, 0.95, 1.0], runs=20)


@figure(needs=["sarsa"])
def windy_gridworld(canvas: Canvas, answers: Answers, progress: Progress) -> None:
    """SARSA learns to cross the windy gridworld."""
    rng, grid = np.random.default_rng(0), worlds.WINDY_GRID
    run = _train(answers, "sarsa", worlds.windy_gridworld(), 400, rng, time_limit=2000)
    curve, board = canvas.subplots(1, 2)
    curve.plot(np.cumsum(run.lengths), range(1, len(run.lengths) + 1))
    curve.set(title="Steeper is better", xlabel="Steps taken", ylabel="Episodes played")
    _draw_grid(board, grid)
    _draw_usual_route(board, grid, [run], "SARSA")
    board.set_xticks(range(grid.shape[1]), [str(wind) for wind in grid.wind])
    board.set(title="Usual route in the last 50 episodes", xlabel="Upward wind")
    board.legend(loc="lower left")


@figure(needs=["sarsa", "q_learning"])
def cliff(canvas: Canvas, answers: Answers, progress: Progress) -> None:
    """SARSA against Q-learning on the cliff."""
    rng, grid = np.random.default_rng(0), worlds.CLIFF_GRID
    labels = {"sarsa": "SARSA", "q_learning": "Q-learning"}
    runs: dict[str, list[_Training]] = {name: [] for name in labels}
    for name in progress([*labels] * 8):
        runs[name].append(_train(answers, name, worlds.cliff(), 300, rng, time_limit=300))
    curve, board = canvas.subplots(2, 1)
    canvas.set_size_inches(6.4, 5.6)
    _draw_grid(board, grid)
    board.fill_between([0.5, 10.5], 2.5, 3.5, facecolor="0.85", edgecolor="0.4", hatch="//")
    board.text(5.5, 3, "the cliff", ha="center", va="center", backgroundcolor="white")
    for name, label in labels.items():
        earned = [run.earned for run in runs[name]]
        blocks = np.reshape(earned, (len(earned), -1, 20)).mean(axis=(0, 2))
        curve.plot(20 * np.arange(1, len(blocks) + 1), blocks, label=label)
        _draw_usual_route(board, grid, runs[name], label)
    curve.set(xlabel="Episodes", ylabel="Mean reward per episode", ylim=(-100, 0))
    curve.legend(loc="lower right")
    board.set_title("Usual route in the last 50 episodes")
    board.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2, frameon=False)


@figure(needs=["sarsa", "sarsa_lambda"])
def one_episode(canvas: Canvas, answers: Answers, progress: Progress) -> None:
    """What one episode teaches, when only the goal pays."""
    rng, grid = np.random.default_rng(0), worlds.GOAL_ONLY_GRID
    # A faint preference leads both learners along one path, however they break ties.
    up, right, down, left = range(4)
    env = worlds.goal_only_grid()
    start = np.zeros(worlds.table_shape(env))
    state, _ = env.reset()
    for action in [up, up, right, right, down, down, down, right, right, right, up, up, left]:
        start[state, action] = 1e-4
        state, *_ = env.step(action)

    canvas.set_size_inches(9, 4.2)
    learners = [("SARSA", "sarsa", ()), ("SARSA(λ = 0.8)", "sarsa_lambda", (0.8,))]
    for axes, (label, name, extra) in zip(canvas.subplots(1, 2), learners, strict=True):
        limited = gymnasium.wrappers.TimeLimit(env, 1000)
        q = _ask(answers, name, start.shape, limited, start, 1, 0.5, 1.0, 0.0, rng, *extra)
        changed = np.argwhere(np.abs(q - start) > 1e-3)
        _draw_grid(axes, grid)
        for state in start.nonzero()[0].tolist():
            _fill_cell(axes, grid.cell(state), facecolor="none", edgecolor="black", zorder=2.5)
        for state, action in changed:
            row, column = grid.cell(state)
            text = f"{'↑→↓←'[action]}\n{q[state, action]:.2f}"
            shade = str(1 - 0.7 * np.clip(q[state, action], 0, 0.5))
            _fill_cell(axes, (row, column), facecolor=shade)
            axes.text(column, row, text, ha="center", va="center")
        axes.set_title(f"{label} changed {len(changed)} of the action values")
        axes.set_xlabel("The outlined cells are the path taken")


def _ask(answers: Answers, name: str, shape: tuple[int, ...], *arguments: Any) -> Array:
    return _numbers(name, answers[name](*arguments), shape)


def _numbers(name: str, result: Any, shape: tuple[int, ...]) -> Array:
    """An answer's result as an array, which must have this shape."""
    try:
        numbers = np.array(result, dtype=float)
    except (TypeError, ValueError):
        numbers = None
    if numbers is None or numbers.shape != shape:
        raise UsageError(_needs_mending(name, f"did not return numbers of shape {shape}"))
    if not np.isfinite(numbers).all():
        raise UsageError(_needs_mending(name, "returned NaN or infinity"))
    return numbers


def _needs_mending(name: str, fault: str) -> str:
    return f"{name} {fault}. To see why, run: grader check -k {name}"


def _error(values: Array, truth: Array) -> float:
    """The root-mean-square error over a random walk's states, without its two ends."""
    return float(np.sqrt(np.mean((values[1:-1] - truth) ** 2)))


def _sweep(
    canvas: Canvas,
    answers: Answers,
    progress: Progress,
    name: str,
    symbol: str,
    settings: list[float],
    runs: int,
) -> None:
    """Draw the error after 10 episodes against the step size, with a line for each setting."""
    rng, env = np.random.default_rng(0), worlds.random_walk_19()
    alphas = [0.005, 0.01, 0.02, 0.04, 0.07, 0.12, 0.2, 0.3]
    errors = np.zeros((len(settings), len(alphas)))
    for _ in progress(range(runs)):
        episodes = worlds.collect_episodes(env, 10, rng)
        for row, column in np.ndindex(errors.shape):
            arguments = np.zeros(21), Constant(alphas[column]), 1.0, settings[row]
            values = _ask(answers, name, (21,), episodes, *arguments)
            errors[row, column] += _error(values, WALK_19_VALUES)
    axes = canvas.subplots()
    for setting, curve, marker in zip(settings, errors / runs, "os^D", strict=True):
        axes.plot(alphas, curve, marker=marker, label=f"{symbol} = {setting:g}")
    axes.set(xscale="log", xlabel="Step size α", ylim=(0, 0.7))
    axes.set_ylabel(f"RMS error after 10 episodes, mean of {runs} runs")
    axes.set_xticks(alphas, [str(alpha) for alpha in alphas])
    axes.minorticks_off()
    axes.set_title("Where a line leaves the top, the steps are too large and overshoot", size=10)
    axes.legend(loc="lower left", handlelength=4)


class _Recorded(gymnasium.Wrapper[int, int, int, int]):
    """Keeps the steps that a learner takes."""

    def __init__(self, env: Env) -> None:
        super().__init__(env)
        self.episodes: list[Episode] = []

    def reset(self, **options: Any) -> tuple[int, dict[str, Any]]:
        self.episodes.append([])
        self.state, info = self.env.reset(**options)
        return self.state, info

    def step(self, action: int) -> tuple[int, SupportsFloat, bool, bool, dict[str, Any]]:
        outcome = self.env.step(action)
        self.episodes[-1].append(Step(self.state, float(outcome[1]), outcome[0]))
        self.state = outcome[0]
        return outcome


class _Training(msgspec.Struct):
    """Of each episode its steps and its rewards' sum, and the usual routes of the last 50."""

    lengths: list[int]
    earned: list[float]
    late_routes: list[tuple[tuple[int, ...], int]]  # the states entered, and how often


def _record(learner: Function, env: Env, *arguments: Any) -> tuple[Any, dict[str, Any]]:
    """Runs beside the student's code, since only data comes back from there."""
    world = _Recorded(env)
    table = learner(world, *arguments)
    episodes = [episode for episode in world.episodes if episode]
    routes = Counter(tuple(step.next_state for step in episode) for episode in episodes[-50:])
    earned = [sum(step.reward for step in episode) for episode in episodes]
    run = _Training([len(episode) for episode in episodes], earned, routes.most_common(MOST_ROUTES))
    return table, msgspec.structs.asdict(run)


def _train(
    answers: Answers, name: str, env: Env, n_episodes: int, rng: Rng, time_limit: int
) -> _Training:
    """How a learner plays from a table of zeros, with α = 0.5, γ = 1 and ε = 0.1."""
    # The time limit lets a learner that never finds the goal finish too.
    limited = gymnasium.wrappers.TimeLimit(env, time_limit)
    shape = worlds.table_shape(env)
    arguments = np.zeros(shape), n_episodes, 0.5, 1.0, 0.1, rng
    table, record = answers[name].through(_record, limited, *arguments)
    _numbers(name, table, shape)
    run = msgspec.convert(record, _Training)
    if len(run.lengths) != n_episodes:
        played = f"played {len(run.lengths)} of {n_episodes} episodes"
        raise UsageError(_needs_mending(name, played))
    return run


def _draw_grid(axes: "Axes", grid: worlds.Grid) -> None:
    rows, columns = grid.shape
    axes.hlines(np.arange(rows) + 0.5, -0.5, columns - 0.5, color="0.8", linewidth=0.8)
    axes.vlines(np.arange(columns) + 0.5, -0.5, rows - 0.5, color="0.8", linewidth=0.8)
    axes.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5), xticks=[], yticks=[])
    axes.set_aspect("equal")
    for letter, (row, column) in {"S": grid.start, "G": grid.goal}.items():
        axes.text(column - 0.44, row - 0.42, letter, va="top", fontweight="bold")


def _fill_cell(axes: "Axes", cell: worlds.Cell, **style: Any) -> None:
    row, column = cell
    axes.fill_between([column - 0.5, column + 0.5], row - 0.5, row + 0.5, **style)


def _draw_usual_route(axes: "Axes", grid: worlds.Grid, runs: list[_Training], label: str) -> None:
    """Draw the route that was taken most often."""
    counts = sum((Counter(dict(run.late_routes)) for run in runs), Counter[tuple[int, ...]]())
    [(route, _)] = counts.most_common(1)
    cells = [grid.start, *map(grid.cell, route)]
    rows, columns = zip(*cells, strict=True)
    axes.plot(columns, rows, linewidth=2, marker=".", label=f"{label}, {len(route)} steps")
