"""Which of a course's public files go to students, and which are held back."""

import re
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

from grader.course.layout import (
    HANDOUTS,
    KEYS_FOLDER,
    PUBLIC_PACKAGE,
    SETTINGS_FILE,
    STAFF_PACKAGE,
    Course,
)
from grader.errors import CourseError
from grader.kit.imports import imported_by, reachable
from grader.storage import Files, files_in

FIGURES = "figures"


def public_package(course: Course, used: Iterable[str]) -> tuple[Files, list[str]]:
    """The package's files by their installed path, and the stray files that may hold answers.

    Staff try their answers out in this folder. So stubs are never copied from it, and a file that
    defines an exercise goes out only if the modules in `used` need it.
    """
    files = {
        f"{PUBLIC_PACKAGE}/{path}": content
        for path, content in files_in(course.public).items()
        if not path.startswith((f"{HANDOUTS}/", f"{KEYS_FOLDER}/"))
        and re.sub(r"\.(py|ipynb)$", "", path) not in course.assignments
    }
    needed = reachable([*used, f"{PUBLIC_PACKAGE}.{FIGURES}"], files)
    strays = [
        path
        for path, content in files.items()
        if path not in needed and course.defined_in(content, top_level=True)
    ]
    files = {path: content for path, content in files.items() if path not in strays}
    for path, content in files.items():
        if path.endswith(".py") and STAFF_PACKAGE in top_level_imports(path, content):
            raise CourseError(
                f"{path} imports {STAFF_PACKAGE}, which students do not get. Move what it needs "
                f"into {PUBLIC_PACKAGE}/."
            )
    settings = f"{PUBLIC_PACKAGE}/{SETTINGS_FILE}"
    if (course.root / SETTINGS_FILE).is_file():  # an installed course has it in the package
        files[settings] = (course.root / SETTINGS_FILE).read_bytes()
    return files, strays


def has_figures(public: Files) -> bool:
    return any(re.match(rf"{PUBLIC_PACKAGE}/{FIGURES}(\.py$|/)", path) for path in public)


def top_level_imports(path: str, source: bytes) -> set[str]:
    return {name.partition(".")[0] for name in imported_by(path, source)}


def handouts(course: Course, released: Collection[str]) -> Files:
    """The files of handouts/, less those that belong to an assignment that is still to come.

    A file belongs to the assignment that it is named for, else to those whose handouts mention it.
    """
    folder = course.public / HANDOUTS
    files = files_in(folder) if folder.is_dir() else {}

    def is_due(path: str) -> bool:
        if named := [name for name in course.assignments if name.lower() in path.lower()]:
            return max(named, key=len) in released
        file = PurePosixPath(path).name.encode()
        users = {name for name in course.assignments if file in files.get(f"{name}.md", b"")}
        return not users or not users.isdisjoint(released)

    return {f"{HANDOUTS}/{path}": content for path, content in files.items() if is_due(path)}
