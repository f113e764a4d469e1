"""What holds for any text. For a longer search, set FUZZ_EXAMPLES to a few thousand."""

import os
import re

import pytest
from commands import ROOT
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from loading_samples import FUNCTIONS, IMPORTS, RIGHT, notebook

from grader.course.finding import find_course
from grader.course.key.keys import Keys
from grader.grading.grader import Grader
from grader.model.work import Work

searching = settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 30)),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)

PIECES = [
    *"()[]{}:,.=@#%!?*\\'\"\n\t\f\r\0 “é",
    *('"""', "'''", "f'{", "    ", "\n    ", "\n  ", "def ", "class ", "import ", "from "),
    *(
        "if ",
        "else:",
        "try:",
        "lambda",
        "return ",
        "global ",
        "x",
        "1",
        "%%time",
        "%time ",
        "%run ",
    ),
]
junk = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)
words = st.sampled_from([*FUNCTIONS, "np", "sum", "max", "len", "returns", "gamma", "x"])
scratch = st.builds(
    str.format,
    st.sampled_from(
        [
            "{0} = 3",
            "{0} = [len(str({1}))]",
            "print({0}, {1})",
            "del {0}",
            "for {0} in range(3):\n    {1} = 0.5",
            "{0} = mc_values([], 2, 1)",
            "import not_installed as {0}",
            "if __name__ == '__main__':\n    {0} = int(input())",
            "# {0} isn't (done",
            "'''\ndef {0}(): return {1}\n'''",
            "{0} = ({1},",
            "print '{0}'",
            "!pip install {0}",
            "raise SystemExit({0})",
        ]
    ),
    words,
    words,
)


@pytest.fixture(scope="module")
def grade():
    course = find_course(ROOT)
    with Grader(Keys(course)) as grader:

        def statuses(files):
            work = Work({name: text.encode(errors="replace") for name, text in files.items()})
            [assignment] = grader.grade("student", grader.open(work), ["averages"]).assignments
            checks = (check for exercise in assignment.exercises for check in exercise.checks)
            assert not any("its own process" in check.message for check in checks)
            return {exercise.name: exercise.status for exercise in assignment.exercises}

        yield statuses


@st.composite
def mangled(draw, source, start=0):
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(min(start, len(source)), len(source)))
        source = source[:at] + draw(junk | st.just("")) + source[at + draw(st.integers(0, 3)) :]
    return source


def is_python(source):
    try:
        compile(source, "", "exec")
    except (SyntaxError, ValueError):
        return False
    return True


@searching
@given(
    st.dictionaries(
        st.sampled_from(["averages.py", "averages.ipynb", "x.py", "x/__init__.py", "__init__.py"]),
        st.text() | st.lists(junk).map("".join) | mangled(RIGHT) | mangled(notebook(RIGHT)),
    )
)
@pytest.mark.filterwarnings("ignore")
def test_no_text_crashes_or_hangs_the_loader(grade, files):
    statuses = grade(files)
    assert not {"grader_fault", "timeout"} & {*statuses.values()}


@searching
@given(st.data(), st.permutations(list(FUNCTIONS)))
@pytest.mark.filterwarnings("ignore")
def test_a_syntax_error_in_one_function_costs_no_other(grade, data, order):
    victim = data.draw(st.sampled_from(order))
    # From its name on, since a line that starts with junk may be the end of the function above.
    broken = data.draw(mangled(FUNCTIONS[victim], start=4).filter(lambda s: not is_python(s)))
    parts = [broken if name == victim else FUNCTIONS[name] for name in order]
    statuses = grade({"averages.py": "\n\n".join([IMPORTS, *parts])})
    assert {name for name in order if statuses[name] != "passed"} <= {victim}


@searching
@given(st.data(), st.lists(scratch, max_size=6), st.sampled_from(["G", "δ", "list"]), st.booleans())
def test_harmless_edits_never_change_a_score(grade, data, extra, local, as_notebook):
    renamed = [re.sub(r"\b(returns|estimates|answers)\b", local, f) for f in FUNCTIONS.values()]
    parts = data.draw(st.permutations([IMPORTS, *renamed, *extra]))
    files = (
        {"averages.ipynb": notebook(*parts)} if as_notebook else {"averages.py": "\n".join(parts)}
    )
    assert {*grade(files).values()} == {"passed"}
