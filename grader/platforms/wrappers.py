"""Whether the only folder in a download is wrapped around the class, or is a class of one."""

import re
from collections import Counter

from grader.intake.clutter import contents
from grader.intake.names import stem
from grader.intake.tree import Entry, Folder, Unreadable
from grader.platforms.plain import is_code, is_container, student_of
from grader.platforms.recognise import recognise

MOST_WRAPPERS = 4
_SAMPLE = 20  # folders that are looked into for files of the same name

_CLASS_NAME = re.compile(
    r"(?<![a-z])(?:submissions|subs|students|class|download|export|gradebook|section|wrapper)(?![a-z])",
    re.I,
)
_PART_OF_WORK = re.compile(
    r"(?:src|source|code|lib|test|doc|data|notebook|script|util|helper|fig|figure|image|img|plot"
    r"|result|output|report|build|dist|env|venv|old|new|backup|final|draft|copy|work|project|repo"
    r"|solution|answer|assignment|homework|hw|lab|exercise|ex|part|task|problem|week|v|version"
    r"|attempt)s?[ _-]?[0-9]{0,2}",
    re.I,
)


def sole_container(entries: list[Entry]) -> Entry | None:
    """The only folder or archive. Of an archive and its unpacked copy, the copy."""
    containers = [entry for entry in entries if is_container(entry)]
    if len({student_of(entry) for entry in containers}) != 1:
        return None
    return max(containers, key=lambda entry: isinstance(entry, Folder))


def is_wrapper(name: str, entries: list[Entry], parent: str, depth: int = 0) -> bool:
    """Whether the folder `name`, which holds `entries` and lies in `parent`, holds the class."""
    if recognise(entries)[0] != "plain":
        return True
    people = [entry for entry in entries if _could_be_a_student(entry)]
    loose = sum(map(is_code, entries))
    named_for_class = _CLASS_NAME.search(name) is not None
    could_be_class = depth == 0 and not _CLASS_NAME.search(parent)
    if not people:
        return named_for_class and loose > 1 and could_be_class
    if named_for_class:
        return True
    if loose:
        return len(people) > 2 and _look_alike(people)
    if name == parent or _PART_OF_WORK.fullmatch(name):
        return depth == 0 or len(people) > 1
    if len(people) > 1:
        with_code = (entry for entry in people if _code_names(entry))
        return _look_alike(people) or (could_be_class and len(list(with_code)) > 1)
    only = people[0]
    return depth < MOST_WRAPPERS and is_wrapper(only.name, _inside(only), name, depth + 1)


def _could_be_a_student(entry: Entry) -> bool:
    """Not src/ or hw2/, nor a folder named after the file in it, as in control/control.py."""
    if not is_container(entry) or _PART_OF_WORK.fullmatch(student_of(entry)):
        return False
    files = {stem(inner.name).lower() for inner in _inside(entry) if is_code(inner)}
    return entry.name.lower() not in files


def _look_alike(people: list[Entry]) -> bool:
    """Classmates hand in files of the same name, or an archive each, or are simply many."""
    if len(people) > _SAMPLE or sum(not isinstance(entry, Folder) for entry in people) > 1:
        return True
    names = Counter(name for entry in people for name in _code_names(entry))
    return any(count > 1 for name, count in names.items() if name != "__init__")


def _code_names(entry: Entry, levels: int = 3) -> set[str]:
    if is_code(entry):
        return {stem(entry.name).lower()}
    inside = _inside(entry) if levels else []
    return {name for inner in inside[:_SAMPLE] for name in _code_names(inner, levels - 1)}


def _inside(entry: Entry) -> list[Entry]:
    try:
        return contents(entry) if isinstance(entry, Folder) else []
    except Unreadable:
        return []
