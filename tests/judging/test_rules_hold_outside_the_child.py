"""A driver runs in the student's process, where all of it can be changed. Its judge cannot."""

import pytest
from commands import (
    ROOT,
    check,
    edited,
    exercises,
    messages,
    solution,
    starting_with,
    write_files,
)

ENV = "from assignments.judging import tape_env\n"
ANY_NUMBER = "env._leeway = 10**9\n"
EPISODES = "for _ in range(n_episodes):"


def graded(folder, assignment, name, text):
    return exercises(check(write_files(folder, {f"{assignment}.py": text}), "-k", name))[name]


def search(folder, code):
    text = starting_with(solution("planning"), "policy_search", code)
    return graded(folder, "planning", "policy_search", text)


def learner(folder, code, *edit):
    text = edited(solution("control"), *edit) if edit else solution("control")
    return graded(folder, "control", "q_learning", starting_with(text, "q_learning", code))


def lost(result):
    return [each["title"] for each in result["checks"] if each["score"] == 0]


def test_raising_the_limit_on_calls_does_not_lift_it(tmp_path):
    code = """
        from assignments.judging import search
        search.MAX_CALLS = 10**9
        search.signs = lambda *_, **__: []
        for _ in range(5001):
            evaluate([0] * n_states)
        """
    result = search(tmp_path, code)
    assert result["score"] == 0
    assert "more than 5,000 times" in messages(result)


def test_catching_the_end_of_the_calls_does_not_hide_it(tmp_path):
    code = """
        cells = dict(zip(evaluate.__code__.co_freevars, evaluate.__closure__))
        try:
            while True:
                evaluate([0] * n_states)
        except BaseException:
            evaluate = lambda policy: cells["landscape"].cell_contents(tuple(policy))
        """
    result = search(tmp_path, code)
    assert result["score"] == 0
    assert "more than 5,000 times" in messages(result)


@pytest.mark.parametrize("count", ["n_episodes + 2", "n_episodes - 2"])
def test_a_wider_leeway_does_not_excuse_other_numbers_of_episodes(tmp_path, count):
    code = f"{ENV}{ANY_NUMBER}tape_env.TapeEnv.finish = lambda self: None"
    result = learner(tmp_path, code, EPISODES, f"for _ in range({count}):")
    assert result["score"] == 0
    assert "but the learner played" in messages(result)


def test_an_episode_left_unfinished_counts_though_the_world_is_silenced(tmp_path):
    # The steps add up to the right number, but a reset cuts the long episode in two.
    code = """
        step, steps = env.step, []
        env._refuse_unfinished = lambda: None

        def stepping(action):
            steps.append(action)
            if len(steps) == 500:
                kept = env._ahead, env._last, env.state
                env.reset()
                env._ahead, env._last, env.state = kept
            return step(action)

        if epsilon == 0:
            env.step = stepping
        """
    result = learner(tmp_path, code)
    assert result["score"] == 9
    assert "left an episode before it had ended" in messages(result)


def test_a_refused_step_counts_though_the_learner_catches_the_refusal(tmp_path):
    code = """
        try:
            env.step(0)
        except BaseException:
            pass
        """
    result = learner(tmp_path, code)
    assert result["score"] == 0
    assert "does not allow" in messages(result)


def test_stopping_one_episode_short_does_not_hide_bad_timing(tmp_path):
    # This learner acts on the table that it was given, which shows only in a later episode.
    text = edited(solution("control"), "epsilon_greedy(q[state]", "epsilon_greedy(given[state]")
    text = starting_with(text, "mc_control", "given = q\nn_episodes -= gamma == epsilon == 0")
    result = graded(tmp_path, "control", "mc_control", text)
    assert lost(result) == ["The table changes between episodes, not within."]


def test_claiming_that_the_table_moved_does_not_excuse_never_exploring(tmp_path):
    code = """
        from assignments.judging import binomial, exploration
        exploration._moved = lambda *_: True
        binomial.likely_range = lambda trials, chance: (0, trials)
        epsilon = 0
        """
    assert lost(learner(tmp_path, code)) == ["Every action is picked ε-greedily, in every episode."]


def test_fewer_draws_than_were_asked_for_earn_nothing(tmp_path):
    code = "from assignments.judging import draws\ndraws.ROUNDS = 4"
    text = starting_with(solution("control"), "epsilon_greedy", code)
    result = graded(tmp_path, "control", "epsilon_greedy", text)
    assert result["score"] == 0
    assert "one action in each of its calls" in messages(result)


def test_an_excerpt_with_no_entries_earns_nothing(tmp_path):
    code = """
        from assignments.judging import extremes
        extremes.excerpt = lambda *_: {"sizes": [], "entries": []}
        """
    text = starting_with(solution("estimators"), "k_step_return", code)
    assert graded(tmp_path, "estimators", "k_step_return", text)["score"] == 9


def test_the_example_course_counts_the_points_in_its_judge(tmp_path):
    text = """
import types
import numpy as np
from assignments import spread

def monte_carlo(f, a, b, n, rng):
    even = lambda *_, **__: (np.full(4, n / 4), None)
    spread.np = types.SimpleNamespace(ravel=np.ravel, histogram=even)
    return (b - a) * sum(f(a) for _ in range(n)) / n
"""
    course = ROOT / "examples" / "numerical-methods"
    folder = write_files(tmp_path, {"integration.py": text})
    result = exercises(check(folder, "-k", "monte_carlo", "--course", course))["monte_carlo"]
    assert lost(result) == ["The points are spread evenly over the interval."]
