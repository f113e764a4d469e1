"""The reference gives the numbers that the lectures and the book give."""

import numpy as np
import pytest
from pytest import approx

from assignments import worlds
from assignments.common import Constant, Decaying
from assignments.lecture import REWARDS, S1, S2, S3, S4, S5, SAMPLE_EPISODES, TRANSITIONS
from reference.averages import mc_values, step_size_conditions
from reference.planning import mrp_values, policy_values, value_iteration
from reference.prediction import ml_model, ml_values, td_one


def test_true_values_of_the_lecture_process():
    assert mrp_values(TRANSITIONS, REWARDS, 1.0) == approx([2.9, 3.9, 1.9, 1, 10, 0])


@pytest.mark.parametrize(("count", "value"), [(3, 5.0), (4, 4.25)])
def test_monte_carlo_and_td_one_average_the_returns_of_s1(count, value):
    episodes = SAMPLE_EPISODES[:count]
    assert mc_values(episodes, 6, 1.0)[S1] == approx(value)
    assert td_one(episodes, np.zeros(6), Decaying(1), 1.0)[S1] == approx(value)


@pytest.mark.parametrize(("alpha", "value"), [(Constant(1.0), 12), (Decaying(1), 2.4)])
def test_td_one_judges_s2_by_its_only_episode(alpha, value):
    assert td_one(SAMPLE_EPISODES, np.zeros(6), alpha, 1.0)[S2] == approx(value)


def test_maximum_likelihood_judges_s2_by_all_five_episodes():
    transitions, _ = ml_model(SAMPLE_EPISODES, 6)
    assert transitions[S3, [S4, S5]] == approx([0.6, 0.4])
    assert ml_values(SAMPLE_EPISODES, 6, 1.0)[[S3, S2]] == approx([4.6, 6.6])


@pytest.mark.parametrize(
    ("p", "conditions"),
    [(2, (False, True)), (1, (True, True)), (2 / 3, (True, True)), (1 / 2, (True, False))],
)
def test_step_size_conditions_of_the_lecture_schedules(p, conditions):
    assert step_size_conditions(p) == conditions


@pytest.mark.parametrize(
    ("world", "inner"),
    [
        (worlds.random_walk_5, np.arange(1, 6) / 6),
        (worlds.random_walk_19, np.linspace(-0.9, 0.9, 19)),
    ],
)
def test_the_values_of_a_random_walk_lie_on_a_line(world, inner):
    transitions, rewards = worlds.model_of(world())
    values = policy_values(transitions, rewards, np.ones(rewards.shape), 1.0)
    assert values == approx([0, *inner, 0])


@pytest.mark.parametrize(("world", "steps"), [(worlds.windy_gridworld, 15), (worlds.cliff, 13)])
def test_planning_finds_the_length_of_the_shortest_path(world, steps):
    env = world()
    start, _ = env.reset()
    assert value_iteration(*worlds.model_of(env), 1.0)[start].max() == approx(-steps)
