"""Which files may hold which assignment, told from names and a glance: nothing here is parsed."""

import re
from pathlib import PurePosixPath

from grader.course.layout import Course
from grader.work import Work

_DEFINITION = re.compile(rb"def[ \t]+(\w+)")


def stem(path: str) -> str:
    return PurePosixPath(path).name.partition(".")[0]


def is_notebook(path: str) -> bool:
    return ".ipynb" in PurePosixPath(path).name.lower()


def is_named(path: str, assignment: str) -> bool:
    return assignment.lower() in PurePosixPath(path).name.lower()


def is_exactly_named(path: str, assignment: str) -> bool:
    return (
        re.fullmatch(
            rf"{re.escape(assignment)}(\.(py|ipynb|txt|json))+", PurePosixPath(path).name, re.I
        )
        is not None
    )


def candidates(course: Course, work: Work) -> dict[str, list[str]]:
    """Each assignment that was handed in, in teaching order, with the files that may hold it."""
    found: dict[str, list[str]] = {name: [] for name in course.functions}
    for path in [work.chosen] if work.chosen else work.files:
        if path in work.files:
            for name in _assignments_in(course, path, work):
                found[name].append(path)
    return {name: paths for name, paths in found.items() if paths}


def _assignments_in(course: Course, path: str, work: Work) -> list[str]:
    defined = {name.decode() for name in _DEFINITION.findall(work.files[path])}
    counts = {name: len(defined.intersection(own)) for name, own in course.functions.items()}
    named = [
        name
        for name, count in counts.items()
        if is_exactly_named(path, name) or (is_named(path, name) and (count or is_notebook(path)))
    ]
    # A function or two copied from another assignment, as a helper, does not hand that one in.
    mostly = [name for name, count in counts.items() if 2 * count > len(course.functions[name])]
    if named or mostly:
        return list(dict.fromkeys(named + mostly))
    best = max(counts, key=counts.__getitem__)
    return [best] if counts[best] and (work.chosen or not _is_imported(path, work)) else []


def _is_imported(path: str, work: Work) -> bool:
    name = re.escape(stem(path).encode(errors="replace"))
    pattern = re.compile(rb"(?:from|import) [\w.]{0,80}\b" + name + rb"\b")
    return any(pattern.search(content) for other, content in work.files.items() if other != path)
