"""Estimates close in on the truth, or stall, as their step-size schedule says they should."""

from functools import partial

import numpy as np
import pytest

from assignments import lecture, worlds
from assignments.common import Decaying
from reference.averages import mc_values, running_average
from reference.prediction import ml_values, td_lambda, td_one, td_zero, td_zero_online

TRUE_VALUES = np.array([2.9, 3.9, 1.9, 1, 10, 0])
EPISODES = lecture.sample_episodes(np.random.default_rng(0), 5000)
# The mean is 3. The first sample is far from it, so that a stall shows.
SAMPLES = np.array([13, *np.random.default_rng(0).normal(3, 1, size=20_000)])

td_methods = pytest.mark.parametrize(
    "method",
    [td_zero, td_zero_online, td_one, partial(td_lambda, lam=0.5)],
    ids=["td_zero", "td_zero_online", "td_one", "td_lambda"],
)


@pytest.mark.parametrize("power", [1, 2 / 3, 1 / 2])
def test_a_running_average_closes_in(power):
    errors = np.abs(running_average(SAMPLES, Decaying(power), 0.0) - 3)
    assert errors[-2000:].mean() < 0.1


def test_a_running_average_stalls_with_one_over_t_squared():
    estimates = running_average(SAMPLES, Decaying(2), 0.0)
    assert estimates[-1] > 7
    assert estimates[-1] == pytest.approx(estimates[1000], abs=0.01)


@td_methods
def test_td_closes_in_with_one_over_t_to_the_two_thirds(method):
    values = method(EPISODES, np.zeros(6), Decaying(2 / 3), 1.0)
    assert values == pytest.approx(TRUE_VALUES, abs=0.4)


@td_methods
def test_td_stalls_with_one_over_t_squared(method):
    early = method(EPISODES[:500], np.zeros(6), Decaying(2), 1.0)
    late = method(EPISODES, np.zeros(6), Decaying(2), 1.0)
    assert late == pytest.approx(early, abs=0.01)
    assert np.abs(late - TRUE_VALUES).max() > 2


@pytest.mark.parametrize("method", [mc_values, ml_values])
def test_estimates_from_the_random_walk_approach_the_sixths(method):
    episodes = worlds.collect_episodes(worlds.random_walk_5(), 2000, np.random.default_rng(0))
    assert method(episodes, 7, 1.0)[1:-1] == pytest.approx(np.arange(1, 6) / 6, abs=0.04)
