"""The figures show the known results, whatever style the answers are written in."""

from copy import deepcopy

import matplotlib.figure
import numpy as np
import pytest

from assignments import figures
from grader.errors import UsageError
from grader.figures import Answer, figures_of
from grader.methods.plain import plain
from reference import averages, control, estimators, prediction

REFERENCE = vars(averages) | vars(prediction) | vars(estimators) | vars(control)


def untidy(function):
    """A right answer that returns lists, ruins its arguments and resets its world once more."""

    def answer(*arguments):
        result = function(*arguments).tolist()
        for argument in arguments:
            if isinstance(argument, np.ndarray):
                argument.fill(np.nan)
            elif isinstance(argument, list):
                for episode in argument:
                    episode.clear()
            elif hasattr(argument, "reset"):
                argument.reset(seed=3)
        return result

    return answer


def apart(function):
    """As in `grader plot`, it gets a copy of its arguments and gives back plain data."""
    return Answer(lambda method, case: plain(method.drive(function, deepcopy(case)), 100_000))


def panels(figure, answers):
    canvas = matplotlib.figure.Figure()
    figure.draw(canvas, {name: apart(each) for name, each in answers.items()}, iter)
    return canvas.axes


def drawn(figure):
    return panels(figure, {name: untidy(REFERENCE[name]) for name in figure.needs})


def curves(axes):
    return {line.get_label(): np.array(line.get_ydata()) for line in axes.lines}


@pytest.mark.parametrize("figure", figures_of(figures), ids=lambda figure: figure.name)
def test_an_answer_that_returns_nothing_is_named(figure):
    with pytest.raises(UsageError, match=f"grader check -k ({'|'.join(figure.needs)})$"):
        panels(figure, dict.fromkeys(figure.needs, lambda *arguments: None))


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (np.zeros(70), r"shape \(70, 4\)"),
        ((np.zeros((70, 4)), [1, 2]), r"shape \(70, 4\)"),
        (np.full((70, 4), np.nan), "NaN"),
        (np.zeros((70, 4)), "played 0 of 400 episodes"),
    ],
)
def test_an_unusable_answer_is_explained(result, message):
    with pytest.raises(UsageError, match=message):
        panels(figures.windy_gridworld, {"sarsa": lambda *arguments: result})


def test_the_schedules_close_in_stall_or_keep_moving():
    late = {
        axes.get_title(): np.abs([curves(axes)[f"run {n}"][-500:] - 3.5 for n in (1, 2, 3)])
        for axes in drawn(figures.step_sizes)
    }
    assert late["α = 1/T"].max() < 0.1
    assert late["α = 1/T^(2/3)"].mean() < 0.15
    assert late["α = 1/T²"].min() > 0.3
    assert late["α = 0.1"].mean() > 0.25


def test_td_with_the_right_step_size_beats_monte_carlo_early_and_late():
    monte_carlo, small_steps, large_steps = curves(*drawn(figures.td_and_monte_carlo)).values()
    assert (large_steps < monte_carlo)[:8].all()
    assert small_steps[-1] < monte_carlo[-1] < large_steps[-1] < 0.1


@pytest.mark.parametrize("sweep", [figures.k_sweep, figures.lambda_sweep], ids=["k", "lambda"])
def test_middling_settings_beat_both_extremes_each_at_its_best_step_size(sweep):
    errors = np.array(list(curves(*drawn(sweep)).values()))
    shortest, *middling, longest = errors.min(axis=1)
    assert max(middling) < min(shortest, longest)
    assert set(errors.argmin(axis=1)) <= set(range(1, errors.shape[1] - 1))


def test_sarsa_speeds_up_in_the_wind():
    curve, board = drawn(figures.windy_gridworld)
    lengths = np.diff(curve.lines[0].get_xdata(), prepend=0)
    assert lengths[-50:].mean() < 25 < lengths[:50].mean()
    assert list(curves(board)) == ["SARSA, 15 steps"]


def test_sarsa_earns_more_on_the_cliff_by_a_longer_route():
    curve, board = drawn(figures.cliff)
    assert curves(curve)["SARSA"][5:].mean() > curves(curve)["Q-learning"][5:].mean() + 10
    sarsa_route, q_route = curves(board).values()
    assert len(sarsa_route) - 1 > len(q_route) - 1 == 13


def test_one_episode_changes_one_pair_or_the_whole_path():
    assert [axes.get_title() for axes in drawn(figures.one_episode)] == [
        "SARSA changed 1 of the action values",
        "SARSA(λ = 0.8) changed 13 of the action values",
    ]
