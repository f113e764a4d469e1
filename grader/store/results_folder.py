"""The folder that `batch` writes: one run at a time, whole files only, and nothing thrown away."""

import os
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from itertools import count
from pathlib import Path

import filelock
import msgspec

from grader.errors import UsageError
from grader.gradebook.memory import Memory
from grader.gradebook.table import FILE_NAME as GRADEBOOK
from grader.model.result import Result
from grader.render.pages import code_page, student_page
from grader.storage import PARTIAL_SUFFIX, write_whole


class ResultsFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.report = path / "report.html"
        self.set_aside = 0
        self.damaged = 0  # also set aside, but made again in full
        self._feedback = path / "feedback"
        self._code = path / "code"

    @contextmanager
    def held(self, tell: Callable[[str], None]) -> Iterator[None]:
        lock = filelock.FileLock(self.path / ".lock")
        with ExitStack() as stack:
            try:
                for folder in (self._feedback, self._code):
                    folder.mkdir(parents=True, exist_ok=True)
                try:
                    stack.enter_context(lock.acquire(blocking=False))
                except filelock.Timeout:
                    tell(f"Waiting for another run that is writing to {self.path}.")
                    stack.enter_context(lock)
                for folder in (self.path, self._feedback, self._code):
                    for leftover in folder.glob(f".*{PARTIAL_SUFFIX}"):
                        leftover.unlink()
            except OSError as error:
                raise UsageError(
                    f"Cannot write to {self.path}: {error.strerror}. Choose another with --out."
                ) from error
            yield

    def students(self) -> list[str]:
        names = os.listdir(self._feedback)  # noqa: PTH208, as a class may have 100,000
        return sorted(name.removesuffix(".json") for name in names if name.endswith(".json"))

    def page(self, student: str) -> Path:
        return self._feedback / f"{student}.html"

    def stored(self, student: str) -> Result | None:
        try:
            return Result.from_json(self._json(student).read_bytes())
        except (OSError, ValueError, msgspec.MsgspecError, RecursionError):
            return None

    def any_stored(self) -> Result | None:
        try:
            return next(filter(None, map(self.stored, self.students())), None)
        except OSError:  # no run has made the folder yet
            return None

    def has_work(self, student: str, assignments: Collection[str]) -> bool:
        result = self.stored(student)
        return result is not None and any(
            old.file is not None and old.name in assignments for old in result.assignments
        )

    def has_code(self, student: str) -> bool:
        return self._code_page(student).is_file()

    def store_code(self, student: str, listing: dict[str, str]) -> None:
        write_whole(self._code_page(student), code_page(student, listing))

    def store(self, result: Result) -> None:
        """The JSON comes last: once it is there, the student is done."""
        _update(self.page(result.student), student_page(result).encode())
        _update(self._json(result.student), result.to_json())

    def set_aside_others(self, students: Collection[str], assignments: Collection[str]) -> None:
        """Move to `earlier` the results that this run would drop or cut short."""
        for student in self.students():
            result = self.stored(student) if student in students else None
            if result is None or any(old.name not in assignments for old in result.assignments):
                if result is None and student in students:
                    self.damaged += 1
                else:
                    self.set_aside += 1
                for file in (self.page(student), self._code_page(student), self._json(student)):
                    with suppress(FileNotFoundError):
                        file.replace(self.earlier / file.relative_to(self.path))

    @cached_property
    def earlier(self) -> Path:
        numbered = (self.path / "earlier" / str(number) for number in count(1))
        folder = next(folder for folder in numbered if not folder.exists())
        for part in (self._feedback, self._code):
            (folder / part.name).mkdir(parents=True)
        for name in (GRADEBOOK, *Memory.load(self.path).exports):
            with suppress(FileNotFoundError):
                shutil.copy(self.path / Path(name).name, folder)
        return folder

    def _json(self, student: str) -> Path:
        return self._feedback / f"{student}.json"

    def _code_page(self, student: str) -> Path:
        return self._code / f"{student}.html"


def _update(path: Path, content: bytes) -> None:
    with suppress(OSError):
        if path.read_bytes() == content:
            return
    write_whole(path, content)
