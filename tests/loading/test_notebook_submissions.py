"""Notebooks are read as students leave them, without a kernel."""

import json

import pytest
from commands import check, stub, write_files
from loading_samples import (
    FUNCTIONS,
    IMPORTS,
    RIGHT,
    WRONG,
    grade_cases,
    needing,
    notebook,
    notes,
    told,
)

CELLS = [IMPORTS, *FUNCTIONS.values()]
PLAIN = notebook(*CELLS)


def code(source, **fields):
    return {"cell_type": "code", "source": source, **fields}


def old_format(version, keepends):
    cells = [{"cell_type": "code", "input": cell.splitlines(keepends)} for cell in CELLS]
    return json.dumps({"metadata": {}, "nbformat": version, "worksheets": [{"cells": cells}]})


def much_output():
    picture = {"output_type": "display_data", "data": {"image/png": "A" * 30_000_000}}
    log = {"output_type": "stream", "name": "stdout", "text": ["episode 1 ✓\n"] * 200_000}
    return notebook(*CELLS, code("train()", outputs=[picture, log]))


NOTEBOOKS = {
    "no cell ids": PLAIN,
    "duplicate cell ids": notebook(*(code(cell, id="same") for cell in CELLS)),
    "stripped metadata": json.dumps({"cells": [code(cell) for cell in CELLS]}),
    "another kernel": notebook(*CELLS, metadata={"kernelspec": {"name": "conda-env-rl-py"}}),
    "format 3": old_format(3, keepends=True),
    "format 2": old_format(2, keepends=False),
    "BOM": b"\xef\xbb\xbf" + PLAIN.encode(),
    "UTF-16": PLAIN.encode("utf-16"),
    "CRLF in cells": notebook(*(cell.replace("\n", "\r\n") for cell in CELLS)),
    "magics": notebook(
        "%matplotlib inline\n!pip install tqdm \\\n  seaborn\n%pip install a\n" + IMPORTS,
        "np.array?\n??np.sum\nnames = !ls\n%timeit np.ones(3)\npip install numpy\nls -l",
        "for i in range(3):\n    !echo {i}\n" + FUNCTIONS["mc_values"],
        *CELLS[1:4],
    ),
    "other languages": notebook(*CELLS, "%%bash\nnp=3\nmc_values=1", "\n%%html\n" + WRONG),
    "answers in timed cells": notebook(
        "%%capture out\n" + IMPORTS, *(f"# Mine\n%%time\n{cell}" for cell in CELLS[1:])
    ),
    "answers written to a file": notebook("%%writefile averages.py\n" + RIGHT, "import averages"),
    "a helper written to a file": notebook(
        "%%writefile tools.py\ndef one():\n    return 1", needing("tools.one()", "import tools")
    ),
    "Colab": notebook(
        "from google.colab import drive, files\ndrive.mount('/content/drive')\n%cd /content",
        "import sys\nsys.path.append('/content/drive')\nuploaded = files.upload()",
        *CELLS,
    ),
    "broken scratch cells": notebook(
        "x = (", *CELLS, "'''", "def f(:", "  print(1)\nprint(2)", "await train()", "1 / 0", ""
    ),
    "indented cells": notebook(
        " " + IMPORTS + "x = 1", *(" " + c[:-1].replace("\n", "\n ") for c in CELLS[1:])
    ),
    "cells in any order": notebook(
        "T[0] = HALF * 2",
        "HALF = np.sqrt(QUARTER)",
        needing("T[0]").removeprefix("\n" + IMPORTS),
        "T = np.zeros(1)",
        "QUARTER = 0.25",
        IMPORTS,
    ),
    "code in text cells": notebook(
        *CELLS, {"cell_type": "markdown", "source": WRONG}, {"cell_type": "raw", "source": WRONG}
    ),
    "tens of megabytes of output": much_output(),
}
CASES = {name: {"averages.ipynb": text} for name, text in NOTEBOOKS.items()} | {
    "renamed copy": {"Copy of Averages (1).ipynb": PLAIN},
    "untitled": {"Untitled3.ipynb": PLAIN},
    "saved as text": {"averages.ipynb.txt": PLAIN},
    "renamed to .py": {"averages.py": PLAIN},
    "beside an untouched stub": {"averages.py": stub("averages"), "Untitled.ipynb": PLAIN},
    "stale checkpoint": {
        "averages.ipynb": PLAIN,
        ".ipynb_checkpoints/averages-checkpoint.ipynb": notebook(WRONG),
    },
    "%run": {"averages.ipynb": notebook("%run tools.py", needing("ONE")), "tools.py": "ONE = 1"},
    "imports its answers over its stubs": {
        "averages.ipynb": notebook("from mine import *", stub("averages")),
        "mine.py": RIGHT,
    },
    "imports the stubs over its answers": {
        "averages.ipynb": notebook(
            *CELLS, "from averages import *\nfrom averages import mc_values"
        ),
        "averages.py": stub("averages"),
    },
}
DAMAGED = {
    "cut off": {"averages.ipynb": PLAIN[:-200]},
    "cut off beside a stub": {"averages.ipynb": PLAIN[:-200], "averages.py": stub("averages")},
    "empty": {"averages.ipynb": ""},
}
STRANGE = {
    "web page": {"averages.ipynb": "<!DOCTYPE html>"},
    "list": {"averages.ipynb": "[1]"},
    "cells that are numbers": {"averages.ipynb": '{"cells": [1]}'},
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return grade_cases(tmp_path_factory, CASES | DAMAGED | STRANGE)


@pytest.mark.parametrize("case", CASES)
def test_right_work_keeps_full_marks(results, case):
    assert told(results[case]) == {}
    assert "More than one" not in notes(results[case])


@pytest.mark.parametrize("case", DAMAGED | STRANGE)
def test_a_file_that_is_no_whole_notebook_is_named_as_such(results, case):
    reason = "is cut off" if case in DAMAGED else "is not a notebook"
    assert f"averages.ipynb {reason}" in told(results[case])["mc_values"]


def test_an_exception_is_traced_to_its_cell_and_line(tmp_path):
    cells = [*CELLS[:4], "%%time\n\ndef mc_values(*_):\n    return 1 / 0"]
    result = check(write_files(tmp_path, {"averages.ipynb": notebook(*cells)}))
    assert told(result).keys() == {"mc_values"}
    assert "averages.ipynb, cell 5, line 4, in mc_values" in json.dumps(result)
