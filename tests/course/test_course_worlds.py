"""The worlds are proper Gymnasium environments, and the learners work in them and in others."""

import subprocess
import sys
from itertools import pairwise

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import find_highest_version
from gymnasium.utils.env_checker import check_env
from pytest import approx

from assignments import lecture, worlds
from reference import control
from reference.planning import value_iteration
from reference.prediction import ml_model

UP, RIGHT, DOWN, LEFT = range(4)
SHAPES = {
    "LectureProcess": (6, 1),
    "RandomWalk5": (7, 1),
    "RandomWalk19": (21, 1),
    "Corridor": (4, 2),
    "WindyGridworld": (70, 4),
    "GoalOnlyGrid": (48, 4),
}

learners = pytest.mark.parametrize(
    ("learner", "extra"),
    [
        (control.q_learning, ()),
        (control.sarsa, ()),
        (control.expected_sarsa, ()),
        (control.mc_control, ()),
        (control.k_step_sarsa, (3,)),
        (control.sarsa_lambda, (0.7,)),
    ],
)


def greedy_route(env, q):
    """The states that the best actions lead through, given up after 100 steps."""
    route, done = [env.reset()[0]], False
    while not done and len(route) <= 100:
        state, _, done, _, _ = env.step(q[route[-1]].argmax())
        route.append(state)
    return route


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", SHAPES)
def test_each_world_passes_gymnasiums_checker(name):
    env = gymnasium.make(f"course/{name}-v0").unwrapped
    check_env(env)
    assert worlds.table_shape(env) == SHAPES[name]


def test_the_cliff_passes_gymnasiums_checker():
    check_env(worlds.cliff().unwrapped, skip_render_check=True)  # rendering needs pygame


def test_the_lecture_module_does_not_pay_for_gymnasium():
    code = "import sys, assignments.lecture; sys.exit('gymnasium' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_both_ways_of_sampling_the_lecture_process_follow_its_model():
    rng = np.random.default_rng(0)
    for episodes in (
        lecture.sample_episodes(rng, 3000),
        worlds.collect_episodes(worlds.lecture_process(), 3000, rng),
    ):
        transitions, rewards = ml_model(episodes, 6)
        assert transitions == approx(lecture.TRANSITIONS, abs=0.02)
        assert rewards == approx(lecture.REWARDS)
        assert np.mean([episode[0].state for episode in episodes]) == approx(0.5, abs=0.04)


@pytest.mark.parametrize(
    ("world", "centre"), [(worlds.random_walk_5, 3), (worlds.random_walk_19, 10)]
)
def test_a_walk_goes_from_the_centre_to_an_end_and_repeats_under_one_seed(world, centre):
    env = world()
    episodes = worlds.collect_episodes(env, 20, np.random.default_rng(1))
    assert {episode[0].state for episode in episodes} == {centre}
    assert {episode[-1].next_state for episode in episodes} == {0, 2 * centre}
    assert all(a.next_state == b.state for episode in episodes for a, b in pairwise(episode))
    assert episodes == worlds.collect_episodes(env, 20, np.random.default_rng(1))


def test_collected_episodes_follow_the_policy_and_stop_at_a_time_limit():
    env, rng = gymnasium.wrappers.TimeLimit(worlds.corridor(3), 4), np.random.default_rng(0)
    left, right = np.tile([1, 0], (3, 1)), np.tile([0, 1], (3, 1))
    assert worlds.collect_episodes(env, 1, rng, right) == [[(0, -1, 1), (1, -1, 2)]]
    assert worlds.collect_episodes(env, 1, rng, left) == [[(0, -1, 0)] * 4]


@pytest.mark.parametrize(
    ("cell", "action", "to"),
    [
        ((3, 2), RIGHT, (3, 3)),  # the wind of the column entered does not count
        ((3, 6), RIGHT, (1, 7)),
        ((1, 6), UP, (0, 6)),
        ((6, 3), DOWN, (6, 3)),  # the move and the wind are added before the edge stops them
        ((4, 8), LEFT, (3, 7)),
    ],
)
def test_the_column_being_left_blows_upward(cell, action, to):
    transitions, rewards = worlds.model_of(worlds.windy_gridworld())
    state = worlds.WINDY_GRID.state
    assert transitions[state(cell), action, state(to)] == 1
    assert rewards[state(cell), action] == -1


def test_misusing_a_world_says_what_to_do():
    env = worlds.corridor(2)
    with pytest.raises(gymnasium.error.ResetNeeded, match="reset"):
        env.step(1)
    env.reset()
    for action in (-1, 2):
        with pytest.raises(ValueError, match="0 to 1"):
            env.step(action)
    env.step(1)
    with pytest.raises(gymnasium.error.ResetNeeded, match="reset"):
        env.step(1)
    with pytest.raises(ValueError, match="at least 2"):
        worlds.corridor(1)
    with pytest.raises(ValueError, match="numbered states"):
        worlds.model_of(gymnasium.make("CartPole-v1"))


@pytest.mark.parametrize("learner", [control.q_learning, control.sarsa, control.expected_sarsa])
def test_learners_find_the_15_step_path_through_the_wind(learner):
    env, rng, q = worlds.windy_gridworld(), np.random.default_rng(0), np.zeros((70, 4))
    # SARSA's values include its exploring, so it explores less at the end.
    for epsilon in (0.1, 0.01):
        q = learner(env, q, 400, 0.5, 1.0, epsilon, rng)
    assert len(greedy_route(env, q)) - 1 == 15


def test_q_learning_walks_the_edge_of_the_cliff():
    env = worlds.cliff()
    q = control.q_learning(env, np.zeros((48, 4)), 400, 0.5, 1.0, 0.1, np.random.default_rng(0))
    assert greedy_route(env, q) == [36, *range(24, 36), 47]


def test_from_zeros_sarsa_changes_one_pair_and_sarsa_lambda_the_whole_path():
    def one_episode(learner, *extra):
        pairs, env = [], worlds.goal_only_grid()

        def note(action):
            pairs.append((env.state, action))
            return action

        noted = gymnasium.wrappers.TransformAction(env, note, None)
        q = learner(noted, np.zeros((48, 4)), 1, 0.5, 1.0, 1.0, np.random.default_rng(0), *extra)
        return pairs, set(zip(*q.nonzero(), strict=True))

    path, changed = one_episode(control.sarsa)
    assert changed == {path[-1]}
    path, changed = one_episode(control.sarsa_lambda, 0.9)
    assert changed == set(path)
    assert len(changed) > 5


@learners
@pytest.mark.parametrize("name", ["FrozenLake", "Taxi"])
def test_every_learner_runs_unchanged_in_gymnasiums_worlds(learner, extra, name):
    env = gymnasium.make(f"{name}-v{find_highest_version(None, name)}")
    env = gymnasium.wrappers.RecordEpisodeStatistics(env)
    env.reset(seed=0)
    ended = worlds.model_of(env)[0].sum(axis=(1, 2)) == 0
    start = np.where(ended[:, None], 0.0, np.ones(worlds.table_shape(env)))
    q = learner(env, start.copy(), 10, 0.1, 0.95, 0.5, np.random.default_rng(0), *extra)
    assert env.episode_count == 10
    assert np.isfinite(q).all()
    assert (q != start).sum() >= 10
    assert ended.any()
    assert not q[ended].any()


def test_q_learning_reaches_the_planned_values_on_a_lake_that_is_not_slippery():
    env, rng = gymnasium.make("FrozenLake-v1", is_slippery=False), np.random.default_rng(0)
    q = control.q_learning(env, np.zeros((16, 4)), 4000, 1.0, 0.9, 1.0, rng)
    assert q == approx(value_iteration(*worlds.model_of(env), 0.9))
