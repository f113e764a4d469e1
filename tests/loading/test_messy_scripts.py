"""Right work keeps full marks, whatever else its file holds."""

import pytest
from commands import check, edited, stub, write_files
from loading_samples import FUNCTIONS, RIGHT, WRONG, files_of, grade_cases, needing, told

MAIN = 'if __name__ == "__main__":'
GREEK = RIGHT.replace("gamma", "γ").replace("following", "δ")

SAVED = {
    "BOM and CRLF": b"\xef\xbb\xbf" + RIGHT.replace("\n", "\r\n").encode(),
    "CR line ends": RIGHT.replace("\n", "\r"),
    "UTF-16": GREEK.encode("utf-16"),
    "Latin-1 comment": f"# -*- coding: latin-1 -*-\n# José\n{RIGHT}".encode("latin-1"),
    "cp1252 comment and string": needing(inside='print("“é”")  # it’s').encode("cp1252"),
    "form feeds": RIGHT.replace("\n\n\n", "\n\f\n\f") + "x = (\n",
    "end-of-file mark": RIGHT + "\x1a",
    "tabs": RIGHT.replace("    ", "\t"),
    "tabs mixed with four spaces": RIGHT.replace("        ", "\t\t"),
    "tabs mixed with eight spaces": RIGHT.replace("        ", "\t"),
    "all indented": "".join(f"  {line}" for line in RIGHT.splitlines(keepends=True)),
    "Greek names": GREEK,
}

SCRATCH = {
    "warnings": needing(inside="import warnings; warnings.warn('\\d'); np.ones(1) / 0; 1 is 1"),
    "defined twice": WRONG + RIGHT,
    "stubs left below": RIGHT + stub("averages"),
    "stubs left above": stub("averages") + RIGHT,
    "endless training": RIGHT + "while True:\n    returns = discounted_returns([1], 1)\n",
    "input and exit": needing(above="name = input()\nexit()", below="import os\nos._exit(1)"),
    "failing asserts": needing(below="assert mc_values([], 1, 1) == 5\nraise SystemExit"),
    "missing packages": "import seaborn, pandas as pd\nfrom google.colab import drive\n" + RIGHT,
    "missing package beside numpy": edited(RIGHT, "import numpy", "import torch, numpy"),
    "missing package starred": "from scipy import *\n" + RIGHT,
    "reads and writes files": needing(above="data = np.load('x.npy')\nopen('log', 'w')"),
    "sum = 0": RIGHT + "sum = 0\nfor max in range(3):\n    len = max\n",
    "sum = 0 above": "sum = 0\n" + RIGHT,
    "a builtin's name as a constant": needing("iter", below="iter = 1"),
    "np = n * p": RIGHT + "n, p = 10, 0.5\nnp = n * p\n",
    "time = time.time()": needing(
        "time.time() > 0", above="import time", below="time = time.time()"
    ),
    "result under the function's name": RIGHT + "mc_values = mc_values([], 3, 1)\n",
    "helper's name reused": needing("one()", above="def one(): return 1", below="one = one()"),
    "function becomes its table": needing(
        "table[0]", above="def table(): return [1]\ntable = table()"
    ),
    "imported name reused": needing("gamma1", "from math import gamma as gamma1\ngamma1 = 1"),
    "module becomes a generator": needing(
        "random.integers(1, 2)", above="from numpy import random\nrandom = random.default_rng()"
    ),
    "deleted": RIGHT + "del np, mc_values\n",
    "constant as a loop's variable": needing(
        "ONE", "ONE = 1", "for ONE in (2, 3):\n    print(ONE)"
    ),
    "constant changed in the main block": needing("ONE", "ONE = 1", f"{MAIN}\n    ONE = 2"),
    "table changed in the main block": needing("T[0]", "T = [1, 2]", f"{MAIN}\n    T[0] = 2"),
    "constant changed by main()": needing(
        "ONE", "ONE = 1", f"def main():\n    global ONE\n    ONE = 2\n{MAIN}\n    main()"
    ),
    "constant corrected below": needing("ONE", "ONE = 2", "ONE = 1"),
    "constant broken below": needing("ONE", "ONE = 1", "ONE = undefined + 1\nONE = (1,"),
    "many loops share a table's variables": needing(
        "T[1]",
        above="n = 3\nT = []\nfor i in range(n):\n    T.append(i)",
        below="for i in range(10**12):\n    n = i\n" * 12,
    ),
    "many experiments share a table": needing(
        "T[0]", above="T = [1]", below="while True:\n    discounted_returns(T, 1)\n" * 12
    ),
    "an endless loop shares a table": needing("T[0]", "T = [1]", "while True:\n    print(T)"),
    "a crash shares a table": needing("T[0]", "import os\nT = [1]", "os._exit(len(T))"),
    "old version in a string": f"{RIGHT}x = )\n'''\n{WRONG}'''\n",
    "old version in a string after an open bracket": f"{RIGHT}x = (\n'''\n{WRONG}'''\n",
    "tests itself by importing itself": RIGHT + "from averages import *\nimport averages\n",
    "compares with the reference": RIGHT + "from reference.averages import mc_values\n",
    "pasted output": "Episode 1: it's 3 (of\n>>> 0.5 0.25]\n" * 300 + RIGHT,
}

SET_UP = {
    "computed constant": needing("ONE", below="HALF = np.sqrt(0.25)\nONE = 2 * HALF"),
    "unpacked constants": needing("A * B", above="A, B = 2, 0.5"),
    "annotated constant": needing("ONE", above="ONE: Final[float] = 1\nTWO: int"),
    "augmented constant": needing("ONE", above="ONE = 0\nfor _ in range(4):\n    ONE += 0.25"),
    "table filled in a loop": needing(
        "T[1, 1]", below="T = np.ones((2, 2)) * 5\nfor i in range(2):\n    T[i][i] = i"
    ),
    "table filled by a function": needing(
        "T[0]", below="T = [5, 5]\ndef fill(t):\n    t[0] = 1\nfill(T)"
    ),
    "table filled through its rows": needing(
        "T[0][0]", below="T = np.zeros((1, 1))\nrow = T[0]\nrow[0] = 1"
    ),
    "table made by an answer": edited(RIGHT, "p <= 1", "p <= T[0]")
    + "T = [0, 0]\nT[0] = discounted_returns([1], 1)[0]\n",
    "setup()": needing("ONE", below="def setup():\n    global ONE\n    ONE = 1\nsetup()"),
    "setup() two calls deep": needing(
        "T['one']",
        below="def start():\n    fill()\ndef fill():\n    T['one'] = 1\nT = {}\nstart()",
    ),
    "constant in the main block": needing(
        "ONE", below=f"{MAIN}\n    ONE = 1\n    while True:\n        input()"
    ),
    "setup() in the main block": needing(
        "ONE", "ONE = None\ndef setup():\n    global ONE\n    ONE = 1", f"{MAIN}\n    setup()"
    ),
    "import in the main block": edited(RIGHT, "import numpy", f"{MAIN}\n    import numpy"),
    "table filled after it is stored": needing("A[0][0]", "R = []\nA = [R]\nR.append(1)"),
    "table filled by the main() that tests": needing(
        "T[0]",
        above="T = []\ndef fill(t): t.append(1)",
        below="def main():\n    fill(T)\n    print(discounted_returns([1], 1))\nmain()",
    ),
    "old numpy names put back": needing("np.float(1)", below="np.float = float"),
    "helper found by its name": needing("globals()['one']()", above="def one(): return 1"),
    "globals()": needing("ONE", above="globals().update(ONE=1)"),
    "class attribute": needing("C.one", above="class C:\n    one = 2\nC.one = 1"),
    "class method": needing(
        "C.one", above="class C:\n    @classmethod\n    def load(c): c.one = 1\nC.load()"
    ),
    "function attribute": needing("discounted_returns.one", below="discounted_returns.one = 1"),
    "registry": needing(
        "R['one']()",
        above="R = {}\ndef register(f):\n    R[f.__name__] = f\n@register\ndef one(): return 1",
    ),
    "default argument": needing("one()", "N = 1\ndef one(n=N): return n", "N = 2"),
    "dataclass": needing(
        "C().one",
        above="""
            from dataclasses import dataclass, field
            from typing import ClassVar
            @dataclass
            class C:
                seen: ClassVar[list] = []
                one: float = field(default=1)
            """,
    ),
    "own class pickled": needing(
        "pickle.loads(pickle.dumps(C())).one", above="import pickle\nclass C:\n    one = 1"
    ),
    "enum and named tuple": needing(
        "P(E.A.value).x",
        "import enum, typing\nclass E(enum.Enum):\n  A = 1\nclass P(typing.NamedTuple):\n  x: int",
    ),
    "annotations that are not imported": edited(RIGHT, "(p):", "(p: Real) -> Tuple[bool, bool]:"),
    "future import": '"""Mine."""\nfrom __future__ import annotations, division\n' + RIGHT,
    "match beside a syntax error": needing(
        "one", below="x = )", inside="match 1:\n    case int(one):\n        pass"
    ),
    "unindented lines in brackets beside a syntax error": needing(
        "T[1]", above="x = )\nT = [\n0,\nlen(dict(\na=1)),\n]"
    ),
}

CONDITIONS = "def conditions(p, top=1): return p <= top, 2 * p > 1\n"
OTHERS = edited(RIGHT, FUNCTIONS["step_size_conditions"], "import functools\n" + CONDITIONS)
ANSWERS = {
    "lambda": OTHERS + "step_size_conditions = lambda p: conditions(p)",
    "alias": OTHERS + "step_size_conditions = conditions",
    "partial": OTHERS + "step_size_conditions = functools.partial(conditions, top=1)",
    "lru_cache": OTHERS + "@functools.lru_cache\ndef step_size_conditions(p): return conditions(p)",
    "decorated beside a syntax error": OTHERS
    + "x = )\n@functools.partial(\nlambda f: lambda p: f(p)[::-1]\n)\n\n# why\n@functools.cache\n"
    + "def step_size_conditions(p):\n    return conditions(p)[::-1]",
    "callable object": OTHERS
    + "class C:\n    def __call__(self, p): return conditions(p)\nstep_size_conditions = C()",
    "defined under if": OTHERS + "if True:\n    def step_size_conditions(p): return conditions(p)",
    "alias below its stub": stub("averages") + OTHERS + "step_size_conditions = conditions",
}

LIBRARY = """
    abc argparse array ast asyncio base64 bisect calendar cmath collections.abc concurrent.futures
    contextlib copy csv ctypes dataclasses datetime decimal doctest enum fractions functools glob
    hashlib heapq inspect io itertools json logging math multiprocessing numbers operator os.path
    pathlib pdb pickle platform pprint queue random re secrets shutil statistics string struct
    subprocess sys tempfile textwrap threading time timeit traceback types typing unittest uuid
"""
IMPORTING = {
    "try and except": needing(
        "one()",
        above="try:\n    from numba import njit\nexcept ImportError:\n    njit = lambda f: f\n"
        "@njit\ndef one(): return 1",
    ),
    "star": needing("cos(0) * norm([1])", "from math import *\nfrom numpy.linalg import *"),
    "star in a try": needing("cos(0)", above="try:\n    from math import *\nexcept: pass"),
    "imports last": edited(needing("ONE", "ONE = np.ones(1)"), "import numpy as np\n", "")
    + "import numpy as np",
    "star last": needing("ONE", above="ONE = cos(0)", below="from math import *"),
    "standard library at the top": "".join(f"import {m}\n" for m in LIBRARY.split())
    + needing("statistics.mean([fractions.Fraction(1)]).numerator"),
    "standard library inside": needing(inside=f"import {', '.join(LIBRARY.split())}"),
    "what the standard library imports late": needing(
        "datetime.datetime.strptime('1', '%d').day * collections.Counter('a').most_common(1)[0][1]",
        above="import collections, datetime",
        inside="datetime.datetime.now().strftime('%c'); 'é'.encode('cp1252'); '\\N{DEGREE SIGN}'",
    ),
    "what numpy imports late": needing(
        "np.unique([1])[0] * np.median([1]) * np.fft.fft([1]).real * np.polynomial.Legendre(1)(0)",
        inside="np.testing.assert_allclose(1, 1); np.char.upper('a'); str(np.ma.ones(2))",
    ),
    "the course's worlds": needing(
        "gym.spaces.Discrete(1).n * bool(worlds)",
        above="import gymnasium as gym\nfrom assignments import worlds",
    ),
    "the course's worlds inside": needing(inside="import assignments.worlds, gymnasium.spaces"),
    "the course's types by other names": needing(
        "(Step is S is common.Step)",
        above="from .common import Step\nfrom common import Step as S\nfrom . import common",
    ),
    "logging": needing(
        above="import logging\nlogging.basicConfig(filename='x.log')\nlog = logging.getLogger()\n"
        "log.setLevel(10)\nlog.addHandler(logging.FileHandler('y.log'))",
        inside="log.debug('%s', returns); logging.warning('done', stack_info=True)",
    ),
}

DRAWING = {
    "pyplot": needing(
        above="from matplotlib import pyplot as plt\nimport matplotlib\nplt.style.use('x')",
        inside="""
            import matplotlib.pyplot as inner, seaborn as sns
            matplotlib.rcParams["a"] = 1
            (line,) = inner.plot(returns, color=plt.cm.viridis(0.5))
            counts, *rest = plt.hist(returns)
            low, high = plt.ylim()
            with sns.axes_style("white"):
                plt.title(f"{max(low, high * 2):.2f}")
            plt.savefig("returns.png")
            """,
    ),
    "axes": needing(
        "len(row) - 1",
        above="import matplotlib.pyplot as plt",
        inside="""
            figure, one = plt.subplots(figsize=(1, 1))
            figure, ((a, b), (c, d)) = plt.subplots(2, 2)
            figure, grid = plt.subplots(nrows=2, ncols=3)
            figure, row = plt.subplots(1, 2)
            for axis in [one, d, grid[1, 2], grid[0][1], *grid.flat, np.ravel(grid)[5], *row]:
                axis.plot(returns)
            """,
    ),
    "pyplot starred": needing(above="from matplotlib.pyplot import *", inside="plot(1); show()"),
    "tqdm round a loop": needing(
        "len([x for bar in bars for x in bar]) / 9",
        above="""
            import tqdm as module, tqdm.notebook
            from tqdm import *
            from tqdm.auto import tqdm as auto
            from tqdm.contrib import tenumerate, tzip, itertools as loops
            """,
        inside="""
            bars = [tqdm([0], "a"), auto(iterable=iter([0])), trange(1, desc="b"), module.tqdm([0])]
            bars += [module.notebook.tqdm([0]), module.auto.trange(1), tenumerate([0])]
            bars += [tzip([0], [0]), loops.product([0], [0])]
            """,
    ),
    "tqdm by hand": needing(
        "bar.n / 3",
        above="from tqdm import tqdm",
        inside="""
            with tqdm(total=3, leave=False) as bar:
                while bar.n < bar.total:
                    bar.update(1)
                    bar.set_postfix(n=len(bar))
            tqdm.write("done"); bar.close()
            """,
    ),
    "IPython's display": needing(
        above="from IPython.display import clear_output", inside="clear_output(); display(returns)"
    ),
}

EXPORTS = {
    "magics": needing(
        "ONE",
        above="%%bash\n!echo it's (\n%matplotlib inline\nfiles = !ls\nnp.sum?\n%time ONE = 1",
        inside="%time pass\n!echo hello",
    ),
    "Jupyter's export": needing(
        "one() * ONE",
        above=r"""
            #!/usr/bin/env python
            # In[1]:
            get_ipython().system('pip install tqdm')
            get_ipython().run_line_magic('matplotlib', 'inline')
            get_ipython().run_line_magic('time', 'ONE = 1')
            get_ipython().run_cell_magic('time', '', 'def one():\n    return 1\n')
            """,
    ),
    "Colab's export": {
        "averages.ipynb.py": needing(
            "one()",
            above=r'''
                """Let $\xi$ be small, as
                for example in
                def example(): pass
                """
                from google.colab import drive
                drive.mount('/content/drive')
                # Commented out IPython magic to ensure Python compatibility.
                # %%time
                # def one():
                #     return 1

                """# Exercises"""
                ''',
        )
    },
}

CASES = SAVED | SCRATCH | SET_UP | ANSWERS | IMPORTING | DRAWING | EXPORTS


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return grade_cases(tmp_path_factory, CASES)


@pytest.mark.parametrize("case", CASES)
def test_right_work_keeps_full_marks(results, case):
    assert told(results[case]) == {}


@pytest.mark.parametrize("case", ["BOM and CRLF", "endless training", "axes", "Colab's export"])
def test_check_agrees(tmp_path, case):
    assert told(check(write_files(tmp_path, files_of(CASES[case])))) == {}


def test_the_cases_can_tell_a_wrong_constant(tmp_path):
    work = {"averages.py": needing("ONE", above="ONE = 1", below="ONE = 2")}
    assert told(check(write_files(tmp_path, work))).keys() == {"discounted_returns"}
