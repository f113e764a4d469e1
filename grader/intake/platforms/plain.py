"""No platform: a folder, an archive or a single file for each student."""

from collections import Counter

from grader.intake.names import role, stem
from grader.intake.platforms.claim import Claim
from grader.intake.tree import Entry, Folder, Refused
from grader.model.work import Submission


def is_container(entry: Entry) -> bool:
    """Whether the entry could hold a student's files. A link may stand for a folder."""
    if isinstance(entry, Folder):
        return not entry.name.startswith(".")
    is_archive = role(entry.name) in ("archive", "unsupported archive")
    return "/" not in entry.name and (
        is_archive or (isinstance(entry, Refused) and "." not in entry.name)
    )


def is_code(entry: Entry) -> bool:
    is_source = role(entry.name) in ("script", "notebook")
    return is_source and not isinstance(entry, Folder) and "/" not in entry.name


def claims(entries: list[Entry]) -> list[Claim]:
    students = {student_of(entry) for entry in entries if is_container(entry)}
    loose = {student_of(entry) for entry in entries if is_code(entry)}
    # Beside students' folders, or all alone, a loose file is more likely the instructor's own.
    has_folders = any(isinstance(entry, Folder) and is_container(entry) for entry in entries)
    if not has_folders and len(students | loose) > 1:
        students |= loose
    found = []
    namesakes: Counter[str] = Counter()  # folders whose accents alone are stored differently
    for entry in entries:
        if (student := student_of(entry)) in students:
            twin = namesakes[student] if isinstance(entry, Folder) else 0
            namesakes[student] += isinstance(entry, Folder)
            owner = Submission(student=student)
            found.append(Claim(entry=entry, owner=owner, handed_in=entry, whole=True, twin=twin))
    return found


def student_of(entry: Entry) -> str:
    return entry.name if isinstance(entry, Folder) else stem(entry.name)
