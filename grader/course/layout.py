"""Finding a course, and what can be known of it without running any of its code."""

import hashlib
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
from grader.model.limits import Limits

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

SETTINGS_FILE = "course.toml"
PUBLIC_PACKAGE = "assignments"
STAFF_PACKAGE = "reference"
KEYS_FOLDER = "keys"  # in a kit's public package: <assignment>.key, and <assignment>.txt of names

# A course that is installed lies beside the grader.
INSTALLED_ROOT = Path(__file__).resolve().parents[2]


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
    def functions(self) -> dict[str, list[str]]:
        """Each assignment, in teaching order, with the names by which its files are recognised."""
        if self.is_kit:
            lists = (self.public / KEYS_FOLDER).glob("*.txt")
            found = {path.stem: path.read_text("utf-8").split() for path in lists}
        else:
            found = {
                path.stem: re.findall(r"^def ([^\W_]\w*)", path.read_text("utf-8-sig"), re.M)
                for path in self.staff.glob("[!_.]*.py")
            }
        return {
            name: found[name] for name in (*self.settings.order, *sorted(found)) if name in found
        }

    @cached_property
    def version(self) -> str:
        """A hash of all in the course that can change a result."""
        digest = hashlib.sha256(msgspec.json.encode(self.settings))
        stubs = {self.public / f"{name}.py" for name in self.functions}
        for path in sorted([*self.public.rglob("*.py"), *self.staff.rglob("*.py")]):
            if path not in stubs and self.staff / "solutions" not in path.parents:
                digest.update(path.relative_to(self.root).as_posix().encode())
                digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
        return digest.hexdigest()[:16]

    def select(self, assignments: Sequence[str], exercises: Sequence[str] = ()) -> list[str]:
        """The named assignments, in teaching order; with exercises, those that hold one."""
        spellings = {name.lower(): name for name in self.functions}
        wanted = set()
        for typed in assignments:
            name = re.sub(r"\.(py|ipynb)$", "", typed.lower())
            if name not in spellings:
                raise unknown("assignment", typed, self.functions)
            wanted.add(spellings[name])
        if exercises:
            scope = [name for name in self.functions if name in wanted or not wanted]
            known = [exercise for name in scope for exercise in self.functions[name]]
            for exercise in exercises:
                if exercise not in known:
                    raise unknown(
                        f"{scope[0]} exercise" if len(scope) == 1 else "exercise", exercise, known
                    )
            wanted = {name for name in scope if set(self.functions[name]) & set(exercises)}
        return [name for name in self.functions if name in wanted]

    def require_staff(self, command: str) -> None:
        if self.is_kit:
            raise UsageError(
                f"`grader {command}` is for staff, and this is the student kit. Run `grader check`."
            )


def find_course(named: Path | None = None, work: Path | None = None) -> Course:
    """The named course, else the nearest from the current folder up, else the installed one.

    A course is code that runs unconfined, so none is taken from the folder `work`.
    """
    if named is not None:
        folder = named.parent if named.name == SETTINGS_FILE else named
        if not (folder / SETTINGS_FILE).is_file():
            raise UsageError(
                f"There is no {SETTINGS_FILE} in {named}. Give --course the folder that holds it."
            )
        return _read(folder.resolve(), folder / SETTINGS_FILE)
    here = Path.cwd().resolve()
    for folder in (here, *here.parents):
        in_work = work is not None and folder.is_relative_to(work.resolve())
        if not in_work and (folder / SETTINGS_FILE).is_file() and (folder / STAFF_PACKAGE).is_dir():
            return _read(folder, folder / SETTINGS_FILE)
    return installed_course()


def installed_course() -> Course:
    for settings in (
        INSTALLED_ROOT / PUBLIC_PACKAGE / SETTINGS_FILE,
        INSTALLED_ROOT / SETTINGS_FILE,
    ):
        if settings.is_file():
            return _read(INSTALLED_ROOT, settings)
    raise UsageError("No course is installed. Name its folder with --course.")


def _read(root: Path, settings_file: Path) -> Course:
    try:
        table = tomllib.loads(settings_file.read_text("utf-8-sig"))
        course = Course(root, msgspec.convert(table, Settings))
    except (OSError, ValueError, RecursionError, msgspec.ValidationError) as error:
        raise UsageError(f"{settings_file}: {error}. Put that right and try again.") from error
    if not course.functions:
        raise CourseError(
            f"The course in {root} has no assignment: {course.staff} has no .py file."
        )
    return course
