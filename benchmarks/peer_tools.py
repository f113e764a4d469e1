"""Each peer, set up as its own manual advises, with one test for each of our checks."""

import json
import os
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, ClassVar
from xml.etree import ElementTree

from classes import Student, write_class, write_files
from downloads import code_cell, notebook
from measuring import Command, run, side_by_side
from ours import Scores
from peer_cases import PEER_SIDE, Suite
from peer_environment import PeerEnvironment

IMPORT = "from stored_checks import verify\n"


class Peer(ABC):
    """Making one sets the class up for it. Only `grade` and `passes` are timed."""

    name: ClassVar[str]
    method: ClassVar[str]

    def __init__(
        self,
        environment: PeerEnvironment,
        folder: Path,
        suite: Suite,
        students: Sequence[Student],
        workers: int,
    ) -> None:
        self.environment, self.folder, self.suite = environment, folder, suite
        self.students, self.workers = students, workers
        self.work = write_class(folder / "class", students)
        self.tests = folder / "tests"
        self.set_up()

    def run(self, command: Command, cwd: Path, exits: Sequence[int] = (0,)) -> str:
        variables = {
            **self.suite.variables,
            "PATH": f"{self.environment.scripts}{os.pathsep}{os.environ['PATH']}",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        }
        return run(
            [self.environment.scripts / str(command[0]), *command[1:]], cwd, variables, exits
        )

    @abstractmethod
    def set_up(self) -> None: ...

    @abstractmethod
    def grade(self) -> None:
        """Grade the class."""

    @abstractmethod
    def scores(self) -> Scores: ...

    @abstractmethod
    def passes(self, student: str) -> bool:
        """Check one submission as its student would, and say whether it has full marks."""


class _ProcessForEach(Peer):
    @abstractmethod
    def grade_one(self, student: str) -> None: ...

    @abstractmethod
    def scores_of(self, student: str) -> dict[str, float]: ...

    def grade(self) -> None:
        side_by_side((partial(self.grade_one, each.name) for each in self.students), self.workers)

    def scores(self) -> Scores:
        return {student.name: self.scores_of(student.name) for student in self.students}

    def passes(self, student: str) -> bool:
        self.grade_one(student)
        return self.scores_of(student) == {test.name: test.points for test in self.suite.tests}

    def imports(self) -> str:
        return f"{IMPORT}import {', '.join(self.suite.assignments)}\n"


class GradescopeUtils(_ProcessForEach):
    name = "gradescope-utils"
    method = "one process for each student, with unittest and `JSONTestRunner`"

    def set_up(self) -> None:
        source = (
            "import unittest\nfrom gradescope_utils.autograder_utils.decorators import weight\n"
            f"{self.imports()}class Tests(unittest.TestCase):\n"
        ) + "".join(
            f"    @weight({test.points})\n    def {test.name}(self):\n"
            f"        verify({test.name!r}, {test.assignment}.{test.exercise})\n"
            for test in self.suite.tests
        )
        write_files(self.tests, {"test_course.py": source})

    def grade_one(self, student: str) -> None:
        command = ["python", PEER_SIDE / "run_unittest.py", self.tests, "results.json"]
        self.run(command, self.work / student)

    def scores_of(self, student: str) -> dict[str, float]:
        tests = json.loads((self.work / student / "results.json").read_bytes())["tests"]
        return {test["name"].split()[0]: test["score"] for test in tests}


class Pytest(_ProcessForEach):
    name = "pytest"
    method = "one process for each student, with no plugins or cache, `--tb=line` and JUnit XML"

    def set_up(self) -> None:
        source = self.imports() + "".join(
            f"def {test.name}():\n    verify({test.name!r}, {test.assignment}.{test.exercise})\n"
            for test in self.suite.tests
        )
        write_files(self.tests, {"test_course.py": source, "pytest.ini": ""})

    def grade_one(self, student: str) -> None:
        options = "-q", "--tb=line", "-p", "no:cacheprovider", "--junitxml=results.xml"
        self.run(["python", "-m", "pytest", *options, self.tests], self.work / student, (0, 1))

    def scores_of(self, student: str) -> dict[str, float]:
        points = {test.name: test.points for test in self.suite.tests}
        cases = ElementTree.parse(self.work / student / "results.xml").iter("testcase")
        return {
            case.attrib["name"]: points[case.attrib["name"]] * (not len(case)) for case in cases
        }


class Otter(Peer):
    name = "otter-grader"
    method = (
        "`otter.api.grade_submission` with no Docker, in a pool that imports otter once; "
        "`otter check` for one check"
    )

    def set_up(self) -> None:
        for exercise, tests in groupby(self.suite.tests, lambda test: test.exercise):
            source = (
                f"from otter.test_files import test_case\n{IMPORT}"
                f"OK_FORMAT = False\nname = {exercise!r}\n"
            ) + "".join(
                f"@test_case(name={test.name!r}, points={test.points})\n"
                f"def {test.name}({exercise}):\n    verify({test.name!r}, {exercise})\n"
                for test in tests
            )
            write_files(self.tests, {f"{exercise}.py": source})
        self.run(["otter", "generate"], self.folder)

    def grade(self) -> None:
        files = [self._file(student.name) for student in self.students]
        command = ["python", PEER_SIDE / "run_otter.py", self.folder / "autograder.zip"]
        self._printed = self.run([*command, self.workers, *files], self.folder)

    def scores(self) -> Scores:
        names = [student.name for student in self.students]
        return dict(zip(names, json.loads(self._printed), strict=True))

    def passes(self, student: str) -> bool:
        return "All tests passed!" in self.run(["otter", "check", self._file(student)], self.folder)

    def _file(self, student: str) -> Path:
        [assignment] = self.suite.assignments
        return self.work / student / f"{assignment}.py"


class Nbgrader(Peer):
    name = "nbgrader"
    method = (
        "the code in the released notebook's answer cell, and `nbgrader autograde`, which is not "
        "parallel, so each worker has a course folder with a share of the class; "
        "`nbgrader validate` for one check"
    )
    SCORES = """
        SELECT submitted_assignment.student_id, base_cell.name, grade.auto_score FROM grade
        JOIN base_cell ON base_cell.id = grade.cell_id
        JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
        JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
    """

    def set_up(self) -> None:
        def cell(source: str, name: str, **kind: Any) -> dict[str, Any]:
            usual = {"grade": False, "solution": False, "locked": True, "task": False}
            return code_cell(
                source, nbgrader=usual | kind | {"grade_id": name, "schema_version": 3}
            )

        cells = [
            cell("### BEGIN SOLUTION\n### END SOLUTION", "answer", solution=True, locked=False),
            cell(IMPORT, "imports"),
            *(
                cell(f"verify({t.name!r}, {t.exercise})", t.name, grade=True, points=t.points)
                for t in self.suite.tests
            ),
        ]
        self._courses = [self.folder / f"course{n}" for n in range(self.workers)][
            : len(self.students)
        ]
        self._notebooks = {}
        for share, course in enumerate(self._courses):
            write_files(course, {"source/work/work.ipynb": notebook(cells)})
            self.run(["nbgrader", "generate_assignment", "work"], course)
            released = json.loads((course / "release/work/work.ipynb").read_bytes())
            for student in self.students[share :: self.workers]:
                [released["cells"][0]["source"]] = student.files.values()
                place = f"submitted/{student.name}/work/work.ipynb"
                write_files(course, {place: json.dumps(released)})
                self._notebooks[student.name] = course / place

    def grade(self) -> None:
        command = ["nbgrader", "autograde", "work"]
        side_by_side((partial(self.run, command, course) for course in self._courses), self.workers)

    def scores(self) -> Scores:
        scores: Scores = {}
        for course in self._courses:
            with closing(sqlite3.connect(course / "gradebook.db")) as database:
                for student, check, score in database.execute(self.SCORES):
                    scores.setdefault(student, {})[check] = score
        return scores

    def passes(self, student: str) -> bool:
        file = self._notebooks[student]
        return "Success!" in self.run(["nbgrader", "validate", file], file.parent)


FAST: list[type[Peer]] = [GradescopeUtils, Pytest]
SLOW: list[type[Peer]] = [Otter, Nbgrader]
