"""The scripted world's rules, and what the judges make of a learner's record."""

import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assignments.judging.draws import Draws
from assignments.judging.exploration import Exploration
from assignments.judging.record import broken_rule
from assignments.judging.replay import Replay
from assignments.judging.shares import Shares
from assignments.judging.tape import Lesson, Move, Tape
from assignments.judging.tape_env import TapeEnv, play
from assignments.judging.timing import Timing
from grader.methods.base import Breach
from grader.methods.plain import plain
from reference import control
from reference.checks.control.tapes import replayed, still


def looping_case(n_episodes=1):
    """Two steps from state 0 to itself, of which the second is truncated."""
    moves = Move(0, (1.0, 2.0), 0), Move(0, (3.0, 4.0), 0, truncated=True)
    q = np.array([[10.0, 20.0]])
    return Tape((moves,)), q, n_episodes, 0.5, 0.5, 1.0, np.random.default_rng(0)


def scripted(*calls):
    """A learner that resets for each None, and otherwise takes that action."""

    def learner(env, q, *_):
        for call in calls:
            env.reset() if call is None else env.step(call)
        return q

    return learner


def judged(method, learner, case, seen=None):
    def expected(question=None):
        if question is None:
            return plain(method.drive(learner, case), 10**6)
        return plain(method.answer(learner, case, question), 10**6)

    return method.judge(case, expected() if seen is None else seen, expected)


@pytest.mark.parametrize(
    ("calls", "rule"),
    [
        ((0,), "step-before-reset"),
        ((None, 0, 0, 0), "step-after-truncated"),
        ((None, 0, None), "episode-abandoned"),
        ((None, 0), "episode-abandoned"),
        ((None,), "too-few-episodes"),
        ((None, 0, 0, None, 0), "too-many-episodes"),
        ((None, 2), "no-such-action"),
        ((None, -1), "no-such-action"),
        ((None, 0.5), "not-an-action"),
        ((None, float("nan")), "not-an-action"),
        ((None, np.array([0, 1])), "not-an-action"),
    ],
)
def test_each_broken_rule_has_its_own_name(calls, rule):
    with pytest.raises(Breach) as raised:
        play(scripted(*calls), Lesson.of(looping_case()))
    assert raised.value.rule == rule


@pytest.mark.parametrize("one", [1, np.int64(1), np.uint8(1), np.array(1), np.True_, 1.0])
def test_spare_resets_and_any_kind_of_whole_number_are_fine(one):
    record, _ = play(scripted(None, None, one, 0, None), Lesson.of(looping_case()))
    assert record == {"actions": [1, 0], "lengths": [2]}


def test_a_seed_given_to_reset_does_not_restart_the_random_sources():
    env = TapeEnv(Lesson.of(looping_case()))
    draws = set()
    for _ in range(50):
        env.reset(seed=0)
        draws.add((env.action_space.sample(), env.np_random.integers(2)))
    assert len(draws) == 4


def test_gymnasium_can_wrap_the_world():
    env = gymnasium.wrappers.RecordEpisodeStatistics(TapeEnv(Lesson.of(looping_case())))
    env.reset()
    env.step(0)
    assert env.step(1)[4]["episode"]["r"] == 5


def test_q_learning_has_one_right_table_on_a_path():
    # 10 + (1 + 20/2 - 10)/2 = 10.5, and then 20 + (4 + 20/2 - 20)/2 = 17.
    tables = Replay().answer(control.q_learning, looping_case(), (0, 1))
    assert np.array(tables).tolist() == [[[10.5, 17]]]


def test_a_pick_that_is_never_taken_may_have_been_any_action():
    # The last target looks ahead to 20, as above, or to 10.5: 20 + (4 + 10.5/2 - 20)/2 = 14.625.
    tables = Replay().answer(control.sarsa, looping_case(), (0, 1))
    assert sorted(np.array(tables).tolist()) == [[[10.5, 14.625]], [[10.5, 17]]]


EPISODES = st.builds(
    lambda states, end: " ".join([*states, end]),
    st.lists(st.sampled_from("012"), min_size=1, max_size=5),
    st.sampled_from("TCZ01"),
)
LEARNERS = [
    (control.q_learning, ()),
    (control.sarsa, ()),
    (control.expected_sarsa, ()),
    (control.mc_control, ()),
    (control.k_step_sarsa, (3,)),
    (control.sarsa_lambda, (0.5,)),
]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(EPISODES, min_size=1, max_size=3), st.sampled_from(LEARNERS), st.integers(0, 999))
def test_replay_accepts_a_free_run_of_the_reference_in_any_world(script, learner, seed):
    function, extra = learner
    case = *replayed(np.random.default_rng(seed), *script, n_actions=3), *extra
    assert judged(Replay(), function, case) is None


@pytest.mark.parametrize(
    ("actions", "lengths"),
    [([], []), ([0], [1]), ([0], [2]), ([0, 7], [2]), ([0, -1], [2]), ([0, 1], [1, 1])],
)
def test_a_record_that_breaks_a_rule_earns_nothing(actions, lengths):
    case, record = looping_case(), {"actions": actions, "lengths": lengths}
    assert broken_rule(Lesson.of(case), {"actions": [0, 1], "lengths": [2]}) is None
    assert judged(Replay(runs=1), control.q_learning, case, [{**record, "table": [[0.0, 0.0]]}])
    assert judged(Timing(), control.q_learning, case, record)
    assert judged(Exploration(), control.q_learning, case, {**record, "moved": False})


def test_a_replay_with_no_run_earns_nothing():
    assert judged(Replay(runs=1), control.q_learning, looping_case(), [])


@pytest.mark.parametrize(("played", "right"), [(38, False), (39, True), (41, True), (42, False)])
def test_exploration_lets_only_one_episode_too_many_or_too_few_pass(played, right):
    case = still(np.random.default_rng(0), "0 T", n_actions=2, n_episodes=40, epsilon=1.0)
    picks = {"actions": ([0, 1] * 21)[:played], "lengths": [1] * played, "moved": False}
    assert (judged(Exploration(), control.sarsa, case, picks) is None) == right


@pytest.mark.parametrize(
    ("counts", "right"),
    [
        ([[2, 3]] * 8, True),
        ([], False),
        ([[2, 3]] * 7, False),
        ([[2, 2]] * 8, False),
        ([[2, 2, 1]] * 8, False),
        ([[6, -1], [-1, 6]] * 4, False),
    ],
)
def test_draws_must_add_up_to_the_calls(counts, right):
    case = np.array([1.0, 2.0]), 1.0, np.random.default_rng(0), 40
    assert (judged(Draws(), control.epsilon_greedy, case, counts) is None) == right


@pytest.mark.parametrize(
    ("probs", "right"),
    [
        ([0.8, 0.1, 0.1], True),
        ([0.1, 0.1, 0.8], True),
        ([0.3, 0.1, 0.6], True),
        ([0.9, 0.1, 0.0], False),
        ([0.8, 0.1, 0.8], False),
        ([0.1, 0.8, 0.1], False),
        ([0.8, 0.1], False),
    ],
)
def test_tied_best_actions_may_share_in_any_way_above_their_part_of_epsilon(probs, right):
    case = np.array([2.0, 1.0, 2.0]), 0.3
    assert (judged(Shares(), control.epsilon_greedy_probs, case, probs) is None) == right
