"""A check's title is shown to students as a fact, so its cases must bear it out."""

import numpy as np
import pytest
from pytest import approx

from assignments.common import Decaying
from assignments.lecture import S1, S2, S3, S4, S5
from grader.course.key.building import PRACTICE_SEED, Assignment
from reference import prediction
from reference.averages import running_average

TRUE_VALUES = [2.9, 3.9, 1.9, 1, 10, 0]


def answers(exercise, title):
    """The arguments and the expected answer of each case of the check with `title` in its own."""
    (check,) = (check for check in exercise.checks if title in check.title)
    return [(case.arguments, case.observation(exercise.reference).value) for case in check.cases]


def expected_in_the_lecture(exercise):
    return [expected for _, expected in answers(exercise, "lecture")]


def test_the_lecture_process_has_its_true_values(practice_key):
    assert expected_in_the_lecture(practice_key["mrp_values"]) == [approx(TRUE_VALUES)]


def test_the_lecture_schedules_meet_their_conditions(practice_key):
    cases = answers(practice_key["step_size_conditions"], "lecture")
    assert {p: tuple(expected) for (p,), expected in cases} == {
        2: (False, True),
        1: (True, True),
        2 / 3: (True, True),
        1 / 2: (True, False),
    }


def test_monte_carlo_gives_the_lecture_values_after_three_and_four_episodes(practice_key):
    cases = answers(practice_key["mc_values"], "lecture")
    by_count = {len(episodes): expected[S1] for (episodes, *_), expected in cases}
    assert (by_count[3], by_count[4]) == approx((5, 4.25))


def test_td_one_gives_the_lecture_value_under_each_step_size(practice_key):
    expected = expected_in_the_lecture(practice_key["td_one"])
    assert [values[S2] for values in expected] == approx([12, 2.4])


def test_maximum_likelihood_gives_the_lecture_model_and_values(practice_key):
    ((transitions, _),) = expected_in_the_lecture(practice_key["ml_model"])
    (values,) = expected_in_the_lecture(practice_key["ml_values"])
    assert (transitions[S3][S4], transitions[S3][S5]) == approx((0.6, 0.4))
    assert (values[S3], values[S2]) == approx((4.6, 6.6))


@pytest.fixture(scope="module")
def drawn(keys):
    """Two assignments' keys, under many seeds."""
    seeds = [PRACTICE_SEED, *map(str, range(15))]
    return {
        name: [Assignment(keys.course, name).key(seed) for seed in seeds]
        for name in ("averages", "prediction")
    }


def test_the_running_average_closes_in_or_stalls_as_its_schedule_says(drawn):
    for key in drawn["averages"]:
        errors = {
            alpha.power: abs(running_average(samples, alpha, start)[-1] - samples.mean())
            for (samples, alpha, start), _ in answers(key["running_average"], "closes in")
        }
        assert errors[1] == approx(0, abs=1e-9)
        assert errors[2 / 3] < 0.6
        assert errors[2] > 1.2


def error(values):
    """State s5 is left out, as it is seen too seldom to learn much."""
    return np.abs(np.subtract(values, TRUE_VALUES))[:S5].mean()


@pytest.mark.parametrize("exercise", ["td_zero", "td_zero_online", "td_one", "td_lambda"])
def test_td_closes_in_or_stalls_as_its_schedule_says(drawn, exercise):
    for key in drawn["prediction"]:
        runs = {case[2]: (case, end) for case, end in answers(key[exercise], "close in")}

        (_, start, *_), end = runs[Decaying(2 / 3)]
        assert error(start) > 10
        assert error(end) < 2

        (episodes, start, *rest), end = runs[Decaying(2)]
        halfway = getattr(prediction, exercise)(episodes[: len(episodes) // 2], start, *rest)
        assert error(end) > 4
        assert error(end) == approx(error(halfway), rel=0.05)
