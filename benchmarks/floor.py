"""The submissions' own computing: their functions called on the cases, in this warm process."""

import importlib
import io
import pickle
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any

import numpy as np

from grader.course.key.cases import AssignmentKey
from grader.course.key.keys import Keys
from grader.methods.base import Breach


def call_seconds(functions: Mapping[str, Any], key: AssignmentKey) -> float:
    """The CPU time of every case's calls, with the drivers that make them and nothing else."""
    calls = [
        (case.method.drive, functions[name], pickle.loads(case.packed))
        for name, exercise in key.items()
        for case in exercise.cases()
    ]
    with np.errstate(all="ignore"):
        start = time.thread_time()
        for drive, function, arguments in calls:
            with suppress(Exception, Breach):
                drive(function, arguments)
        return time.thread_time() - start


def floor_seconds(folder: Path, assignments: Sequence[str], keys: Keys) -> float:
    """For a class with a folder for each student. The first is run once before, to warm up."""
    students = sorted(folder.iterdir())
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        return sum([_own_seconds(own, assignments, keys) for own in students[:1] + students][1:])


def _own_seconds(folder: Path, assignments: Sequence[str], keys: Keys) -> float:
    sys.path.insert(0, str(folder))
    try:
        return sum(
            call_seconds(vars(importlib.import_module(name)), keys.scoring(name))
            for name in assignments
        )
    finally:
        sys.path.remove(str(folder))
        for file in folder.glob("*.py"):
            sys.modules.pop(file.stem, None)
