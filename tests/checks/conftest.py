import pytest
from commands import ROOT

from grader.course.finding import find_course
from grader.course.key.keys import Keys
from grader.grading.grader import Grader
from grader.model.work import Work


@pytest.fixture(scope="session")
def keys():
    return Keys(find_course(ROOT))


@pytest.fixture(scope="session")
def practice_key(keys):
    """Every exercise of the course, by name."""
    return {
        name: key for each in keys.course.assignments for name, key in keys.practice(each).items()
    }


@pytest.fixture(scope="module")
def grade(keys):
    """Grade one function, given as source, under the practice key."""
    with Grader(keys) as grader:

        def grade(exercise, source):
            (assignment,) = keys.course.select([], [exercise])
            work = Work({f"{assignment}.py": f"import numpy as np\n{source}".encode()})
            (result,) = grader.grade("", grader.open(work), [assignment], [exercise]).exercises()
            return result

        yield grade
