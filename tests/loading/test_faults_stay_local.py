"""A fault costs only the function that holds or needs it, and the message says where it is."""

import pytest
from commands import check, edited, exercises, stub, write_files
from loading_samples import (
    FUNCTIONS,
    IMPORTS,
    RIGHT,
    grade_cases,
    line_of,
    needing,
    notebook,
    told,
)

# Each replaces text in one function. The error is on the line that is marked.
SLIPS = {
    "no colon after def": ('):\n    """', ')  # here\n    """'),
    "misspelt def": ("def ", "Def "),
    "unclosed bracket": ("    for ", "    x = (1,  # here\n    for "),
    "bracket closed twice": ("    for ", "    x = (1))  # here\n    for "),
    "no colon after if": ("    for ", "    if True  # here\n        pass\n    for "),
    "indented too far": ("    for ", "          x = 1  # here\n    for "),
    "indented too little": ("    return ", "   return 0  # here\n    return "),
    "return not indented": ("    return ", "return 0  # here\n#"),
    "line not indented": ("    for ", "x = 1\n    x = 2  # here\n    for "),
    "unterminated string": ("    for ", "    x = 'a  # here\n    for "),
    "unterminated docstring": ('."""', ".  # here"),
    "smart quotes": ("    for ", "    x = “a”  # here\n    for "),
    "no-break spaces": ("    for ", "\xa0\xa0\xa0\xa0x = 1  # here\n    for "),
    "Python 2 print": ("    for ", "    print 'a'  # here\n    for "),
    "merge conflict": ("    for ", "<<<<<<< here\n    x = 1\n=======\n>>>>>>> b\n    for "),
    "break outside a loop": ("    for ", "    break  # here\n    for "),
    "null byte": ('):\n    """', '):  # here\n    \0"""'),
}


def slipped(source, function, slip):
    old, new = SLIPS[slip]
    return edited(source, FUNCTIONS[function], FUNCTIONS[function].replace(old, new, 1))


PLACES = ("running_average", "step_size_conditions", "mc_values")
ONE_SLIP = {(slip, name): slipped(RIGHT, name, slip) for slip in SLIPS for name in PLACES}
TWO_SLIPS = {
    slip: slipped(slipped(RIGHT, "running_average", slip), "discounted_returns", slip)
    for slip in SLIPS
}
JUNK = [
    "x = [1,",
    "print 'a'",
    "x = 'a",
    '"""Notes',
    "for i in range(3)\n    print(i)",
    "if True:",
    "else:\n    pass",
    " x = 1",
    "<<<<<<< HEAD\nx = 1\n=======\nx = 2\n>>>>>>> theirs",
    "Question 2: it’s TD(0)",
    "def unused(:\n    return 1",
    "@",
    ")",
    "return 5",
]
IN_SCRATCH = {junk: f"\n{junk}\n".join(["", IMPORTS, *FUNCTIONS.values(), ""]) for junk in JUNK}
IN_SCRATCH["indented import"] = '"""Mine."""\n ' + RIGHT
IN_SCRATCH["backslash at the end"] = RIGHT + "x = 1 + \\"

SETUP = "def setup():\n    global ONE\n    ONE = 1 / 0\n"
NEEDED = {
    "broken helper": (needing("one()", "def one()\n    return 1"), "Syntax error", "def one"),
    "broken constant": (needing("ONE", "ONE = (1"), "Syntax error", "ONE = "),
    "broken import": (needing("m.cos(0)", "import\xa0math as m"), "U+00A0", "math as m"),
    "broken loop": (needing("T[0]", "T = [0]\nfor i in [0]\n  T[i] = 1"), "Syntax error", "for i"),
    "raising constant": (needing("ONE", "ONE = 1 / 0"), "ZeroDivisionError", "ONE = "),
    "endless constant": (needing("ONE", "ONE = sum(iter(int, 1))"), "time limit", "ONE = "),
    "crashing constant": (needing("ONE", "import os\nONE = os._exit(1)"), "ended", "ONE = "),
    "typed constant": (needing("ONE", "ONE = int(input())"), "input()", "ONE = "),
    "constant from a file": (needing("ONE", "ONE = open('a').read()"), "read a file", "ONE = "),
    "missing package": (needing("pd.one", "import pandas as pd"), "pandas is", "import pandas"),
    "raising setup()": (needing("ONE", SETUP + "setup()  # here"), "ZeroDivision", "# here"),
    "half-filled table": (needing("T[0]", "T = [0]\nT[0] = 1 / 0"), "ZeroDivision", "T[0] = "),
}
BROKEN_CELL = slipped(FUNCTIONS["mc_values"], "mc_values", "Python 2 print")
OTHER = {
    "cell": {"averages.ipynb": notebook(IMPORTS, *list(FUNCTIONS.values())[:3], BROKEN_CELL)},
    "helper file": {
        "averages.py": needing("one()", above="from tools import one"),
        "tools.py": "x = 1\ndef one()\n    return 1\n",
    },
    "starred helper file": {
        "averages.py": needing("one()", above="from tools import *"),
        "tools.py": "x = 1\ndef one()\n    return 1\n",
    },
    "below its stub": stub("averages") + slipped(RIGHT, "mc_values", "unclosed bracket"),
    "indented def": edited(RIGHT, "def mc_values", " def mc_values"),
    "stub with scratch": "from scipy import *\n" + stub("averages") + "print(mc_values())",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    needed = {name: source for name, (source, _, _) in NEEDED.items()}
    return grade_cases(tmp_path_factory, ONE_SLIP | TWO_SLIPS | IN_SCRATCH | needed | OTHER)


@pytest.mark.parametrize(("slip", "function"), ONE_SLIP)
def test_a_syntax_error_costs_one_function(results, slip, function):
    lost = told(results[slip, function])
    line = line_of("Def " if slip == "misspelt def" else " here", ONE_SLIP[slip, function])
    assert lost.keys() == {function}
    assert f"Syntax error in averages.py, line {line}:" in lost[function]
    assert exercises(results[slip, function])[function]["status"] == "error"


@pytest.mark.parametrize("slip", TWO_SLIPS)
def test_two_syntax_errors_cost_two_functions(results, slip):
    assert told(results[slip]).keys() == {"running_average", "discounted_returns"}


@pytest.mark.parametrize("junk", IN_SCRATCH)
def test_a_syntax_error_in_scratch_work_costs_nothing(results, junk):
    assert told(results[junk]) == {}


@pytest.mark.parametrize("case", NEEDED)
def test_a_fault_in_needed_code_costs_the_function_that_needs_it(results, case):
    source, cause, text = NEEDED[case]
    lost = told(results[case])
    assert lost.keys() == {"discounted_returns"}
    assert cause in lost["discounted_returns"]
    assert f"averages.py, line {line_of(text, source)}" in lost["discounted_returns"]


@pytest.mark.parametrize(
    ("case", "function", "place"),
    [
        ("cell", "mc_values", "averages.ipynb, cell 5, line 4:"),
        ("helper file", "discounted_returns", "tools.py, line 2:"),
        ("starred helper file", "discounted_returns", "tools.py, line 2:"),
        ("below its stub", "mc_values", "was never closed"),
        ("indented def", "mc_values", f"line {line_of('def mc_values', RIGHT)}:"),
    ],
)
def test_the_message_gives_the_place(results, case, function, place):
    lost = told(results[case])
    assert lost.keys() == {function}
    assert place in lost[function]


def test_scratch_work_does_not_start_an_exercise(results):
    assert {e["status"] for e in exercises(results["stub with scratch"]).values()} == {
        "not_started"
    }


def test_check_agrees(tmp_path, results):
    work = write_files(tmp_path, {"averages.py": TWO_SLIPS["unterminated docstring"]})
    assert told(check(work)) == told(results["unterminated docstring"])
