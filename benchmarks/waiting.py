"""What every row of waits.py has to work with."""

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from classes import Classes, Student, write_files
from measuring import Command, medians, run

from grader.course.key.keys import Keys

ONE = ("prediction",)

Rows = Iterator[tuple[str, str, str]]  # the work, its time, and its goal or a remark


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path, keys: Keys) -> None:
        self.options, self.keys = options, keys
        self.classes = Classes(keys)
        self.assignments = tuple(keys.course.assignments)
        self._scratch = scratch

    def folder(self, student: Student | None = None) -> Path:
        """A new one, with this student's work in it."""
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        return write_files(folder, student.files if student else {})

    def student(self, assignments: Sequence[str] = ONE, wrong: bool = False) -> Student:
        """The reference, perhaps with one mistake."""
        return next(self.classes.make(1, assignments, wrong, mistakes=[1], style="reference"))

    def median(self, command: Command, cwd: Path, status: int = 0) -> float:
        task = {"": lambda: run(command, cwd, exits=[status])}
        return medians(task, self.options.repeats)[""]
