"""The committed stubs are the ones that `grader stubs` would write, and hold no answer."""

import pytest
from commands import ROOT, check, exercises

from grader.course.finding import find_course
from grader.course.key.building import Assignment
from grader.course.stubs import is_up_to_date

COURSE = find_course(ROOT)


@pytest.mark.parametrize("name", COURSE.assignments)
def test_a_stub_is_up_to_date(name):
    assert is_up_to_date(Assignment(COURSE, name))


def test_the_stubs_count_as_thirty_exercises_not_started():
    statuses = [exercise["status"] for exercise in exercises(check(COURSE.public)).values()]
    assert statuses == ["not_started"] * 30
