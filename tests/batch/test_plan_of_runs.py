"""How many children a submission costs, and that sharing one changes no score."""

import pytest
from commands import ROOT, edited, solution, starting_with

from grader.course.finding import find_course
from grader.course.key.keys import Keys
from grader.grading.grader import Grader
from grader.model.work import Work

FILES = {name: solution(name) for name in ("averages", "estimators")}
WRONG = edited(FILES["averages"], "gamma * following", "following")
SPOILING = "vars(np)['zeros'] = None\nreturn []"


@pytest.fixture(scope="module", params=["practice", "5eed" * 16], ids=["check", "batch"])
def grade(request):
    """Gives the exercises that lost points, and the number of children."""
    with Grader(Keys(find_course(ROOT), request.param)) as grader:
        runner, children = grader.planner.runner, []
        start = runner.start
        runner.start = lambda modules: children.append(modules) or start(modules)

        def grade(**changed):
            work = Work({f"{name}.py": text.encode() for name, text in (FILES | changed).items()})
            children.clear()
            result = grader.grade("", grader.open(work), list(FILES))
            return {e.name for e in result.exercises() if e.status != "passed"}, len(children)

        grade()  # so that the modules which the cases need are loaded
        yield grade


def test_right_work_takes_one_child_for_all_its_assignments(grade):
    assert grade() == (set(), 1)


def test_failed_exercises_share_one_more(grade):
    empty = starting_with(FILES["estimators"], "lambda_weights", "return []")
    lost, children = grade(averages=WRONG, estimators=empty)
    assert lost >= {"discounted_returns", "lambda_weights"}
    assert children == 2


def test_training_runs_beside_right_work_cost_no_child(grade):
    training = "while True:\n    values = mc_values([], 3, 1)\n"
    assert grade(averages=FILES["averages"] + training) == (set(), 1)


@pytest.mark.parametrize("culprit", ["running_average", "mc_values"])
def test_an_exercise_that_spoils_its_child_costs_no_other(grade, culprit):
    lost, _ = grade(averages=starting_with(FILES["averages"], culprit, SPOILING))
    assert lost == {culprit}
