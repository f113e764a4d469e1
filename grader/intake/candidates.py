"""Which files may hold which assignment, told from names and a glance: nothing here is parsed.

This runs in the grader's own process, so each file is searched once, in linear time.
"""

import re
from collections import Counter
from functools import cache
from pathlib import PurePosixPath

from grader.course.layout import PUBLIC_PACKAGE, STAFF_PACKAGE, Course
from grader.model.exercise import Exercise
from grader.model.work import Work

_IMPORT = re.compile(rb"(?:from|import) ([\w.]{1,200})")
# The folders of a course's checkout that hold no student's work.
_COURSE_FOLDERS = (STAFF_PACKAGE, "grader", "tests", "examples", "benchmarks", "student_template")


def stem(path: str) -> str:
    return PurePosixPath(path).stem


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def is_named(path: str, assignment: str) -> bool:
    return assignment.lower() in stem(path).lower()


def is_exactly_named(path: str, assignment: str) -> bool:
    return assignment.lower() == stem(path).lower().removesuffix(".ipynb")


def own_files(work: Work) -> list[str]:
    """The paths, less the course's own where a whole checkout was handed in."""
    public, staff = (
        {f"/{path}".rpartition(f"/{name}/")[0] for path in work.files if f"/{name}/" in f"/{path}"}
        for name in (PUBLIC_PACKAGE, STAFF_PACKAGE)
    )
    given = tuple(f"{root}/{folder}/" for root in public & staff for folder in _COURSE_FOLDERS)
    return [path for path in work.files if not f"/{path}".startswith(given)]


def candidates(course: Course, work: Work) -> dict[str, list[str]]:
    """Each assignment that was handed in, in teaching order, with the files that may hold it."""
    paths = [path for path in own_files(work) if work.chosen in (None, path)]
    found: dict[str, list[str]] = {name: [] for name in course.assignments}
    helpers = cache(lambda: _imported(work, paths))
    for path in paths:
        sure, likely = _assignments_in(course, path, work.files[path])
        for name in sure + likely if likely and stem(path) not in helpers() else sure:
            found[name].append(path)
    return {name: paths for name, paths in found.items() if paths}


def _assignments_in(course: Course, path: str, content: bytes) -> tuple[list[str], list[str]]:
    """Those that the file holds, and those that it holds unless it is another file's helper."""
    content = content.replace(b"\0", b"")  # enough for a glance at UTF-16
    defined = Counter(exercise.assignment for exercise in course.defined_in(content))
    counts = {name: defined[name] for name in course.assignments}
    named = [
        name
        for name, own in course.assignments.items()
        if is_exactly_named(path, name)
        or (is_named(path, name) and (is_notebook(path) or _mentions(content, own)))
    ]
    # A function or two copied from another assignment, as a helper, does not hand that one in.
    mostly = [name for name, count in counts.items() if 2 * count > len(course.assignments[name])]
    sure = list(dict.fromkeys(named + mostly))
    enough = min(2, max(counts.values())) or 1
    likely = [name for name, count in counts.items() if count >= enough and name not in sure]
    return sure, [] if named else likely


def _mentions(content: bytes, exercises: list[Exercise]) -> bool:
    return any(exercise.name.encode() in content for exercise in exercises)


def _imported(work: Work, paths: list[str]) -> set[str]:
    """The stems of the files that another one imports."""
    stems = {stem(path).encode(errors="replace"): stem(path) for path in paths}
    return {
        stems[name]
        for path in paths
        for match in _IMPORT.finditer(work.files[path])
        if (name := match[1].rpartition(b".")[2]) in stems and stems[name] != stem(path)
    }
