"""One of our keys, stored for the peers' tests to read through peer_side/stored_checks.py."""

import pickle
import shutil
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from measuring import ROOT
from ours import check_name

from assignments.judging.rounding import Rounded
from grader.course.key.cases import AssignmentKey, Case, ExerciseKey
from grader.methods.base import Method

PEER_SIDE = ROOT / "benchmarks" / "peer_side"


@dataclass(frozen=True)
class Test:
    name: str
    assignment: str
    exercise: str
    points: float
    borrows: bool  # whether it needs our drivers and judges


@dataclass(frozen=True)
class Suite:
    tests: list[Test]
    cases: int
    variables: dict[str, str]  # the environment in which its tests run

    @property
    def assignments(self) -> list[str]:
        return list(dict.fromkeys(test.assignment for test in self.tests))


def store_suite(folder: Path, keys: Mapping[str, AssignmentKey]) -> Suite:
    tests, checks = [], {}
    for assignment, key in keys.items():
        for exercise in key.values():
            for index, check in enumerate(exercise.checks):
                name = check_name(exercise.name, index)
                checks[name] = [_stored(assignment, exercise, case) for case in check.cases]
                borrows = any(kind != "numbers" for kind, *_ in checks[name])
                tests.append(Test(name, assignment, exercise.name, check.points, borrows))
    # Copied and not installed, which keeps our pytest plugin out of the peers' environment.
    for package in ("grader", "assignments", "reference"):
        shutil.copytree(ROOT / package, folder / package)
    shutil.copy(PEER_SIDE / "stored_checks.py", folder)
    (folder / "checks.pickle").write_bytes(pickle.dumps(checks))
    variables = {"PYTHONPATH": str(folder), "STORED_CHECKS": str(folder / "checks.pickle")}
    return Suite(tests, sum(map(len, checks.values())), variables)


def _stored(assignment: str, exercise: ExerciseKey, case: Case) -> tuple[Any, ...]:
    method, right = case.method, case.oracle(exercise.reference)
    if type(method).drive in (Method.drive, Rounded.drive) and type(method).judge is Method.judge:
        return "numbers", case.packed, _in_parts(right()), method.tolerance
    questions = method.questions(case.arguments)
    answers = {question: right(question) for question in (None, *questions)}
    reference = f"reference.{assignment}", exercise.name
    return "judged", *case.call, answers, reference, zlib.crc32(case.packed)


def _in_parts(value: Any) -> Any:
    """A tuple where the value holds arrays of several shapes."""
    uneven = isinstance(value, list) and len({np.shape(part) for part in value}) > 1
    return tuple(value) if uneven else value
