"""Files that no parser was meant for cost nothing but themselves."""

import io
import random
import zipfile

import pytest
from commands import check, write_files
from loading_samples import RIGHT, grade_cases, needing, notebook, notes, told

MANY = 100_000
FULL = 2_000_000  # just under the limit on one file
BINARY = random.Random(0).randbytes(200_000)
EXPRESSIONS = {
    "open brackets": "(" * MANY,
    "nested lists": "[" * MANY + "]" * MANY,
    "terms": "1" + " + 1" * MANY,
    "minus signs": "-" * MANY + "1",
    "attributes": "np" + ".a" * MANY,
}


def zipped_environment():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("env/pyvenv.cfg", "home = /usr/bin")
        for number in range(2000):
            files.writestr(f"env/lib/python3.11/site-packages/p{number}/averages.py", "x = 1")
    return archive.getvalue()


def filled(text, size=FULL):
    return text * (size // len(text))


# Aimed at the patterns that run in the grader's own process. Were one of them quadratic, the
# class would take hours.
PATTERNS = ["def ", "def" + " " * 9999, "import (", "from .", "import \\\n", " ", "%%writefile "]
HARMLESS = {
    **{name: f"x = {text}\n{RIGHT}" for name, text in EXPRESSIONS.items()},
    "a long table": needing("T[1]", above=f"T = {list(range(MANY))}"),
    "many statements": RIGHT + "".join(f"x{n} = {n}\n" for n in range(5000)),
    "a long line of spaces": RIGHT + "x" + " " * MANY + "y",
    "binary helper": {"averages.py": "from data import *\n" + RIGHT, "data.py": BINARY},
    "binary rival": {"averages (1).py": RIGHT, "averages.py": BINARY},
    "zipped environment": {"averages.py": RIGHT, "env.zip": zipped_environment()},
    "patterns": {"averages.py": "import tools\n" + RIGHT}
    | {"tools.py": "import " + ", ".join(f"t{n}" for n in range(len(PATTERNS)))}
    | {f"t{n}.py": filled(pattern) for n, pattern in enumerate(PATTERNS)},
    "500 files that import each other": {"averages.py": "import m0\n" + RIGHT}
    | {
        f"m{n}.py": "def mc_values(): pass\n" + "".join(f"import m{k}\n" for k in range(499))
        for n in range(499)
    },
    "500 rivals": {"averages.py": RIGHT} | {f"v{n}/averages.py": f"x = {n}" for n in range(499)},
}
IN_A_FUNCTION = {f"{name} in a function": needing(text) for name, text in EXPRESSIONS.items()}
REFUSED = {
    "binary": ({"averages.py": BINARY}, "holds binary data"),
    "nested JSON": ({"averages.ipynb": "[" * MANY + "]" * MANY}, "nested too deeply"),
    "nested metadata": ({"averages.ipynb": '{"cells":' * MANY}, "nested too deeply"),
    "too much code": ({"averages.ipynb": notebook(RIGHT, "#" * 3_000_000)}, "limit is 2 MB"),
    "far too much code": ({"averages.ipynb": notebook(RIGHT, "#" * 25_000_000)}, "limit is 2 MB"),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    refused = {name: files for name, (files, _) in REFUSED.items()}
    return grade_cases(tmp_path_factory, HARMLESS | IN_A_FUNCTION | refused)


@pytest.mark.parametrize("case", HARMLESS)
def test_honest_work_beside_it_keeps_full_marks(results, case):
    assert told(results[case]) == {}


@pytest.mark.parametrize("case", IN_A_FUNCTION)
def test_it_costs_only_the_function_that_holds_it(results, case):
    lost = told(results[case])
    assert lost.keys() == {"discounted_returns"}
    assert "Syntax error in averages.py, line" in lost["discounted_returns"]


@pytest.mark.parametrize("case", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_in_words(results, case):
    assert results[case]["score"] == 0
    assert REFUSED[case][1] in told(results[case])["mc_values"]


def test_a_notebook_past_the_limit_is_refused_alone(tmp_path):
    write_files(tmp_path, {"averages.py": RIGHT})
    with (tmp_path / "averages.ipynb").open("wb") as file:
        file.truncate(101 * 1024 * 1024)
    result = check(tmp_path)
    assert told(result) == {}
    assert "averages.ipynb was not read: it is larger than the limit" in notes(result)
