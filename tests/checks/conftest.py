import pytest
from commands import ROOT

from grader.course.key.keys import Keys
from grader.course.layout import find_course
from grader.grading.grader import Grader
from grader.model.work import Work
from grader.sandbox.host.runner import Runner


@pytest.fixture(scope="session")
def keys():
    return Keys(find_course(ROOT))


@pytest.fixture(scope="session")
def practice_key(keys):
    """Every exercise of the course, by name."""
    return {
        name: key for each in keys.course.functions for name, key in keys.practice(each).items()
    }


@pytest.fixture(scope="module")
def grade(keys):
    """Grade one function, given as source, under the practice key."""
    with Runner(keys.course) as runner:
        grader = Grader(keys, runner)

        def grade(exercise, source):
            (assignment,) = keys.course.select([], [exercise])
            work = Work({f"{assignment}.py": f"import numpy as np\n{source}".encode()})
            (result,) = grader.grade("", grader.open(work), [assignment], [exercise]).exercises()
            return result

        yield grade
