"""What can be known of a course without running any of its code."""

import hashlib
import pkgutil
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from grader.errors import CourseError, UsageError, unknown
from grader.model.exercise import Exercise, definitions
from grader.model.limits import Limits
from grader.model.program import Rules
from grader.storage import Files, files_in

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

SETTINGS_FILE = "course.toml"
PUBLIC_PACKAGE = "assignments"
STAFF_PACKAGE = "reference"
KEYS_FOLDER = "keys"  # in a kit's public package: <assignment>.key, and <assignment>.txt of names
HANDOUTS = "handouts"


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    name: Annotated[str, Meta(pattern=r"^[A-Za-z0-9][\w.-]*$")]
    title: str = ""
    packages: tuple[str, ...] = ("numpy",)
    order: tuple[str, ...] = ()
    limits: Limits = Limits()


@dataclass(frozen=True)
class Course:
    root: Path
    settings: Settings

    def __getstate__(self) -> dict[str, object]:
        """What is cached may be large, and is not sent to other processes."""
        return {"root": self.root, "settings": self.settings}

    @property
    def title(self) -> str:
        return self.settings.title or self.settings.name

    @property
    def public(self) -> Path:
        return self.root / PUBLIC_PACKAGE

    @property
    def staff(self) -> Path:
        return self.root / STAFF_PACKAGE

    @cached_property
    def is_kit(self) -> bool:
        # Installing the whole course over a kit leaves the kit's keys behind.
        return (self.public / KEYS_FOLDER).is_dir() and not (self.staff / "__init__.py").is_file()

    @cached_property
    def assignments(self) -> dict[str, list[Exercise]]:
        """In teaching order, each with all that is public in its reference, checked or not."""
        found: dict[str, list[str]] = {}
        if self.is_kit:
            for path in (self.public / KEYS_FOLDER).glob("*.txt"):
                found[path.stem] = path.read_text("utf-8").split()
        else:
            for path in self.staff.glob("[!_.]*.py"):
                found[path.stem] = list(definitions(path.read_bytes(), top_level=True))
        return {
            name: [Exercise(name, each) for each in found[name] if not each.startswith("_")]
            for name in (*self.settings.order, *sorted(found))
            if name in found
        }

    @cached_property
    def exercises(self) -> list[Exercise]:
        return [exercise for own in self.assignments.values() for exercise in own]

    def defined_in(self, source: bytes, *, top_level: bool = False) -> list[Exercise]:
        """The exercises that a script or notebook seems to define."""
        names = definitions(source, top_level=top_level)
        return [exercise for exercise in self.exercises if exercise.name in names]

    @cached_property
    def version(self) -> str:
        """A hash of all in the course that can change a result, data files included."""
        return hashlib.sha256(msgspec.msgpack.encode(self._material())).hexdigest()[:16]

    def is_copy_of(self, other: "Course") -> bool:
        """Whether it grades as the other does. A student may have added files beside the stubs."""
        mine, theirs = self._material(), other._material()
        kept = (path for path in mine if path in theirs or path.startswith(STAFF_PACKAGE))
        return {path: mine[path] for path in kept} == theirs

    def rules(self, confine: bool) -> Rules:
        found = (module.name for module in pkgutil.iter_modules([str(self.public)]))
        return Rules(
            str(self.root),
            PUBLIC_PACKAGE,
            STAFF_PACKAGE,
            tuple(name for name in found if name not in self.assignments),
            self.settings.packages,
            frozenset(exercise.name for exercise in self.exercises),
            self.settings.limits,
            confine,
        )

    def select(self, assignments: Sequence[str], exercises: Sequence[str] = ()) -> list[str]:
        """The named assignments, in teaching order; with exercises, those that hold one."""
        spellings = {name.lower(): name for name in self.assignments}
        wanted = set()
        for typed in assignments:
            name = re.sub(r"\.(py|ipynb)$", "", typed.lower())
            if name not in spellings:
                raise unknown("assignment", typed, self.assignments)
            wanted.add(spellings[name])
        if exercises:
            scope = [each for each in self.exercises if each.assignment in wanted or not wanted]
            known = [each.name for each in scope]
            for name in exercises:
                if name not in known:
                    kind = f"{scope[0].assignment} exercise" if len(wanted) == 1 else "exercise"
                    raise unknown(kind, name, known)
            wanted = {each.assignment for each in scope if each.name in exercises}
        return [name for name in self.assignments if name in wanted]

    def require_staff(self, command: str) -> None:
        if self.is_kit:
            raise UsageError(
                f"`grader {command}` is for staff, and this is the student kit. Run `grader check`."
            )

    def _material(self) -> Files:
        stubs = "|".join(map(re.escape, self.assignments))
        idle = re.compile(
            rf"{PUBLIC_PACKAGE}/(({stubs})\.(py|ipynb)|{SETTINGS_FILE}|({HANDOUTS}|{KEYS_FOLDER})/.*)"
            rf"|{STAFF_PACKAGE}/solutions/.*"
        )
        files = {SETTINGS_FILE: msgspec.json.encode(self.settings)}
        for folder in filter(Path.is_dir, (self.public, self.staff)):
            files |= files_in(folder, f"{folder.name}/")
        # A checkout on Windows has other line ends.
        return {
            p: text.replace(b"\r\n", b"\n") for p, text in files.items() if not idle.fullmatch(p)
        }


def read_course(root: Path, settings_file: Path | None = None) -> Course:
    settings_file = settings_file or root / SETTINGS_FILE
    try:
        table = tomllib.loads(settings_file.read_text("utf-8-sig"))
        course = Course(root, msgspec.convert(table, Settings))
    except (OSError, ValueError, RecursionError, msgspec.ValidationError) as error:
        raise UsageError(f"{settings_file}: {error}. Put that right and try again.") from error
    if not course.assignments:
        raise CourseError(
            f"The course in {root} has no assignment: {course.staff} has no .py file."
        )
    return course
