"""`grader check`: one's own work, on the practice key."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from grader.course.layout import Course, find_course, installed_course
from grader.errors import UsageError
from grader.intake.candidates import candidates
from grader.intake.files import read_path
from grader.model.result import Result
from grader.model.work import Work
from grader.sandbox.host.runner import Runner

if TYPE_CHECKING:
    from grader.grading.grader import Grader
    from grader.intake.programs import Programs


def locate(path: Path | None, course_folder: Path | None) -> tuple[Course, Path]:
    """The course, and the work that `check` grades."""
    if path is not None:
        return find_course(course_folder, work=path if path.is_dir() else path.parent), path
    here = Path.cwd()
    course = find_course(course_folder)
    if course.root != here.resolve():
        return course, here
    # A folder with answers at its top is a student's, even if it looks like a course as well.
    names = {*course.functions, *installed_course().functions}
    if any(file.stem.lower() in names for file in here.glob("*.*")):
        return find_course(course_folder, work=here), here
    return course, course.public


class Checker:
    """Keeps the runner and the key warm, to check one place any number of times."""

    def __init__(
        self,
        course: Course,
        path: Path,
        assignments: Sequence[str] = (),
        exercises: Sequence[str] = (),
    ) -> None:
        self.course, self.path = course, path
        self._assignments = self.course.select(assignments, exercises)
        self._exercises = tuple(exercises)
        self._runner = Runner(self.course)
        self._grader: Grader | None = None

    def __enter__(self) -> "Checker":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._runner.close()

    @property
    def grader(self) -> "Grader":
        if self._grader is None:
            # Imported late, so that numpy loads here and in the runner at the same time.
            from grader.course.key.keys import Keys
            from grader.grading.grader import Grader

            self._grader = Grader(Keys(self.course), self._runner)
        return self._grader

    @property
    def folder(self) -> Path:
        return self.path.resolve() if self.path.is_dir() else self.path.resolve().parent

    def read(self) -> Work:
        # One's own folder is meant to hold handouts, figures and the like. An archive is not.
        limits = self.course.settings.limits
        return read_path(self.path, limits, note_other_files=not self.path.is_dir())

    def check(self) -> Result:
        return self.grade(self.read())

    def grade(self, work: Work) -> Result:
        names = self.assignments_in(work)
        return self.grade_some(self.grader.open(work), names, self._exercises)

    def assignments_in(self, work: Work) -> list[str]:
        """The assignments to grade. The runner starts to load what their files need."""
        found = candidates(self.course, work)
        names = self._assignments or list(found)
        if not any(name in found for name in names):
            raise UsageError(self._nothing_found(work))
        self._runner.anticipate({p: work.files[p] for name in names for p in found.get(name, ())})
        return names

    def grade_some(
        self, programs: "Programs", assignments: Sequence[str], exercises: Collection[str]
    ) -> Result:
        for name in exercises:
            if not any(name in self.grader.keys.practice(each) for each in assignments):
                raise UsageError(f"{name} is a helper of the reference, not an exercise.")
        return self.grader.grade(_storable(self.folder.name), programs, assignments, exercises)

    def _nothing_found(self, work: Work) -> str:
        expected = ", ".join(f"{name}.py" for name in self._assignments or self.course.functions)
        refusals = [note.message for note in work.notes if note.kind == "unreadable"]
        advice = " ".join([*refusals[:1], f"Give the file or folder that holds it ({expected})."])
        subject = " or ".join(self._assignments) or self.course.title
        return f"There is no work on {subject} in {self.path}. {advice}"


def _storable(name: str) -> str:
    return name.encode(errors="replace").decode()
