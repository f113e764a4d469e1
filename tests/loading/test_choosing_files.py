"""Which file is graded, and how students' files import each other."""

import pytest
from commands import ROOT, check, solution, stub, write_files
from loading_samples import (
    FUNCTIONS,
    HALF,
    IMPORTS,
    RIGHT,
    WRONG,
    grade_cases,
    needing,
    notebook,
    notes,
    told,
)

ONE = "def one():\n    return 1\n"
TWO = "def one():\n    return 2\n"
SECOND_HALF = "\n".join([IMPORTS, *list(FUNCTIONS.values())[2:]])
GREEDY = needing("greedy_policy(np.array([[0, 1]]))[0]", above="IMPORT")
KIT = {f"assignments/{p.name}": p.read_bytes() for p in (ROOT / "assignments").glob("*.py")}


def importing(line, one="one()", **files):
    helpers = {f"{name.replace('_in_', '/')}.py": text for name, text in files.items()}
    return {"averages.py": needing(one, above=line)} | helpers


IMPORTS_OWN = {
    "helper": importing("from tools import one", tools=ONE),
    "helper as a module": importing("import tools as m", "m.one()", tools=ONE),
    "helper starred": importing("from tools import *", tools=ONE + "returns = input()"),
    "stars in a chain": importing("from a import *", a="from b import *", b=ONE),
    "helper in brackets": importing("from . import (\n a,\n b,\n)", "b.one()", a="", b=ONE),
    "helper inside a function": {
        "averages.py": needing("one()", inside="from tools import one"),
        "tools.py": ONE,
    },
    "helper by importlib": importing(
        "import importlib\nm = importlib.import_module('tools')\nimportlib.reload(m)",
        "m.one()",
        tools=ONE,
    ),
    "helper with scratch work": importing(
        "from tools import one", tools=f"import torch\n{ONE}x = (\nwhile True:\n    one()"
    ),
    "helper that sets itself up": importing(
        "from tools import setup, T", "T[0]", tools="T = []\ndef setup(): T.append(1)\nsetup()"
    ),
    "helper set up by its user": importing(
        "import tools\ntools.setup()", "tools.T[0]", tools="T = []\ndef setup(): T.append(1)"
    ),
    "helper set up by an imported function": importing(
        "from tools import setup, T\nsetup()", "T[0]", tools="T = []\ndef setup(): T.append(1)"
    ),
    "helper's constant set by its user": importing(
        "import tools\ntools.N = 1", "tools.one()", tools="N = 2\ndef one(): return N"
    ),
    "helper that rebinds": importing(
        "from tools import B, A", "A * B / 2", tools="n = 1\nA = n\nn = 2\nB = n"
    ),
    "circular": importing(
        "from tools import one\nONE = 1", tools="from averages import ONE\ndef one(): return ONE"
    ),
    "circular stars": importing(
        "from tools import *\nONE = 1", tools="from averages import *\ndef one(): return ONE"
    ),
    "folder": importing("import lib.tools", "lib.tools.one()", lib_in_tools=ONE, tools=TWO),
    "folder on sys.path": importing(
        "import sys\nsys.path.append('lib')\nfrom tools import one", lib_in_tools=ONE
    ),
    "package": importing(
        "from lib import one, common",
        "one() * common.one()",
        lib_in___init__="from .math import one",
        lib_in_math="from .common import *",
        lib_in_common=ONE,
    ),
    "two from a folder": importing("from lib import a, b", "b.one()", lib_in_a="", lib_in_b=ONE),
    "relative": importing("from .tools import one", tools=ONE),
    "nearest namesake": importing("from tools import one", tools=ONE, old_in_tools=TWO),
    "own json.py and numpy.py": importing(
        "import json, random", "json.loads('1')", json="1 / 0", numpy="array = 0", random="x = ("
    ),
    **{
        line: {"averages.py": GREEDY.replace("IMPORT", line), file: text}
        for line, file, text in [
            ("from planning import greedy_policy", "planning.py", solution("planning")),
            ("from assignments.planning import *", "planning.py", solution("planning")),
            (
                "from assignments import planning\ngreedy_policy = planning.greedy_policy",
                "Copy of Planning.ipynb",
                notebook(solution("planning")),
            ),
        ]
    },
    "split in two": {
        "averages.py": "from a import *\nfrom b import *",
        "a.py": HALF,
        "b.py": SECOND_HALF,
    },
}

# The first file is the one to grade.
CLEAR = {
    "other name": {"homework 2.py": RIGHT},
    "other case": {"AVERAGES.py": RIGHT, "notes.py": "x = 1"},
    "identical copies": {"averages.py": RIGHT, "averages (1).py": RIGHT},
    "work beside a stub": {"mine/hw.py": RIGHT, "averages.py": stub("averages")},
    "stub that imports a helper": {
        "hw.py": RIGHT,
        "averages.py": "from tools import *\n" + stub("averages"),
        "tools.py": ONE,
    },
    "own tests": {"averages.py": RIGHT, "test_averages.py": "from averages import mc_values"},
    "notebook of experiments": {
        "averages.py": RIGHT,
        "averages.ipynb": notebook("from averages import mc_values"),
    },
    "whole kit": {"kit/averages.py": RIGHT} | {f"kit/{path}": text for path, text in KIT.items()},
    "work in the kit's package": {"assignments/averages.py": ""}
    | KIT
    | {"assignments/averages.py": "from .common import Step\n" + RIGHT},
}
RIVALS = {
    "more exercises": {"averages (2).py": RIGHT, "averages.py": HALF},
    "named for the assignment": {"my averages.py": RIGHT, "a.py": WRONG},
    "exact name": {"averages.py": RIGHT, "averages (1).py": WRONG, "averages_old.py": WRONG},
    "shallower": {"averages.ipynb": notebook(RIGHT), "backup/averages.py": WRONG},
    "script before notebook": {"averages.py": RIGHT, "averages.ipynb": notebook(WRONG)},
}
CHECKOUT = {
    "course/assignments/averages.py": HALF + "from reference.averages import mc_values",
    "course/reference/averages.py": solution("averages"),
    "course/examples/class/ada/averages.py": RIGHT,
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return grade_cases(tmp_path_factory, IMPORTS_OWN | CLEAR | RIVALS | {"checkout": CHECKOUT})


@pytest.mark.parametrize("case", IMPORTS_OWN)
def test_files_import_each_other(results, case):
    assert told(results[case]) == {}
    assert "More than one" not in notes(results[case])


@pytest.mark.parametrize("case", CLEAR | RIVALS)
def test_the_file_with_the_work_is_graded(results, case):
    file = next(iter((CLEAR | RIVALS)[case]))
    assert told(results[case]) == {}
    assert results[case]["assignments"][0]["file"] in (file, file.removeprefix("kit/"))
    assert (f"{file} was graded, and not" in notes(results[case])) == (case in RIVALS)


def test_the_solutions_in_a_checkout_are_not_the_students_work(results):
    assert told(results["checkout"]).keys() == {"discounted_returns", "mc_values"}


def test_one_file_may_hold_several_assignments(tmp_path):
    result = check(write_files(tmp_path, {"all.py": HALF + solution("estimators")}))
    assert [assignment["name"] for assignment in result["assignments"]] == [
        "averages",
        "estimators",
    ]
    assert told(result).keys() == {"discounted_returns", "mc_values"}


def test_a_copied_helper_does_not_hand_in_its_assignment(tmp_path):
    result = check(write_files(tmp_path, {"hw.py": RIGHT + "def greedy_policy(q): return q"}))
    assert [assignment["name"] for assignment in result["assignments"]] == ["averages"]
