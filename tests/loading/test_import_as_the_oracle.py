"""Random top-level code, with Python's own `import` to say what it means.

For a longer search, set FUZZ_EXAMPLES to a few thousand.
"""

import os
import runpy
import sys

import pytest
from commands import ROOT, write_files
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from grader.course.finding import find_course
from grader.course.key.keys import Keys
from grader.grading.grader import Grader
from grader.model.work import Work

HELPER = """
K = 1
def configure(k):
    global K
    K = k
def read():
    return K
"""
OPENING = """
import functools
import oracle_tools as tools
from oracle_tools import configure
A, B = 1, 2
T, U = [1], [2]
def f(): return 1
def g(): return 2
class C:
    x = 1
def cell():
    box = [0]
    return lambda: box[0], lambda v: box.insert(0, v)
get, put = cell()
"""
# The answer is right only if the probe comes to the value that Python gave it.
ANSWER = """
def probe():
    return {probe}
def step_size_conditions(p):
    return (p <= 1, 2 * p > 1) if probe() == {expected} else None
"""
VALUES = ["A", "B", "T[0]", "U[-1]", "f()", "g()", "C.x", "get()", "tools.read()", "abs(-3)"]
STATEMENTS = [
    *("{number} = {value} + {n}", "{number} += {n}", "{number} = 0", "{number}: int = {n}"),
    *("for {number} in range({n} + 1): pass", "A, B = B, A", "globals()['{number}'] = {n}"),
    *("{table}[0] = {value}", "{table}.append({n})", "T = U", "{table} = [{value}]"),
    "row = {table}\nrow[0] = {n}",
    *("def {function}(): return A + {n}", "def {function}(x={value}): return x"),
    *("def {function}(): pass", "{function} = lambda: {n}", "f, g = g, f"),
    "{function} = functools.partial(int, {n})",
    "@functools.cache\ndef {function}(): return B",
    "def setup():\n    global {number}\n    {number} = {n}\nsetup()",
    *("C.x = {value}", "setattr(C, 'x', {n})", "class C:\n    x = {value}"),
    *("put({value})", "configure({value})", "tools.K = {n}", "from oracle_tools import K as A"),
    *("def abs(x): return {n}", "del abs", "from numpy import *", "print({value})"),
]
WRAPPERS = [
    *["{}"] * 4,
    "if __name__ == '__main__':\n{indented}",
    "if __name__ != '__main__':\n{indented}",
    "if A > B:\n{indented}",
    "try:\n{indented}\nexcept Exception:\n    pass",
]


@st.composite
def statements(draw):
    text = draw(st.sampled_from(STATEMENTS)).format(
        number=draw(st.sampled_from("AB")),
        table=draw(st.sampled_from("TU")),
        function=draw(st.sampled_from("fg")),
        value=draw(st.sampled_from(VALUES)),
        n=draw(st.integers(0, 5)),
    )
    indented = "\n".join(f"    {line}" for line in text.split("\n"))
    return draw(st.sampled_from(WRAPPERS)).format(text, indented=indented)


@pytest.fixture(scope="module")
def grader():
    with Grader(Keys(find_course(ROOT))) as grader:
        yield grader


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("oracle"), {"oracle_tools.py": HELPER})
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield folder


def value_in_python(source, folder):
    sys.modules.pop("oracle_tools", None)
    write_files(folder, {"averages.py": source + "\nVALUE = probe()"})
    try:
        return runpy.run_path(str(folder / "averages.py"), run_name="averages")["VALUE"]
    except (NameError, TypeError):
        return None


@settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 150)),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.lists(statements(), min_size=1, max_size=8), st.sets(st.sampled_from(VALUES), min_size=1))
def test_what_is_right_under_import_earns_full_marks(grader, folder, lines, values):
    def source(expected):
        probe = f"[{', '.join(sorted(values))}]"
        return "\n".join([OPENING, *lines, ANSWER.format(probe=probe, expected=expected)])

    def graded(expected):
        files = {"averages.py": source(expected).encode(), "oracle_tools.py": HELPER.encode()}
        return grader.grade("", grader.open(Work(files)), ["averages"], ["step_size_conditions"])

    value = value_in_python(source(None), folder)
    assume(value is not None)
    value = [None if item is None else int(item) for item in value]
    right = graded(value)
    assert (right.score, right.notes) == (10, [])
    assert graded([99] * len(value)).score == 0
