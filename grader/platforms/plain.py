"""No platform: a folder, an archive or a single file for each student, and any class list."""

import re
from collections import Counter
from collections.abc import Callable

from grader.intake.identity import squash
from grader.intake.names import role, stem
from grader.intake.sheet import Sheet
from grader.intake.tree import Entry, Folder, Refused
from grader.model.work import Submission
from grader.platforms.claim import Claim
from grader.platforms.layout import GradeColumn, Layout, headed, name_columns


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
    namesakes: Counter[str] = Counter()  # two folders' names can differ only in Unicode form
    for entry in entries:
        if (student := student_of(entry)) in students:
            twin = namesakes[student] if isinstance(entry, Folder) else 0
            namesakes[student] += isinstance(entry, Folder)
            owner = Submission(student=student)
            found.append(Claim(entry=entry, owner=owner, handed_in=entry, whole=True, twin=twin))
    return found


def student_of(entry: Entry) -> str:
    return entry.name if isinstance(entry, Folder) else stem(entry.name)


def layout(sheet: Sheet, is_known: Callable[[str], bool]) -> Layout:
    """Any list of people. Gradescope's files are such lists: it takes no grades back."""
    ids, names = headed(sheet, "id"), name_columns(sheet)
    if not any(is_known(cell) for index in ids + names for cell in sheet.column(index)):
        # No header led to anyone, so take the column that names most of the download's students.
        hits = [len(set(filter(is_known, sheet.column(i)))) for i in range(len(sheet.header))]
        hits = [count + is_known(header) for count, header in zip(hits, sheet.header, strict=True)]
        if max(hits):
            found = hits.index(max(hits))
            first = sheet.header[found]
            if not ids + names and (is_known(first) or re.search(r"[\d@]", first)):
                # The list has no header: its first row is a student.
                sheet.rows.insert(0, sheet.header)
                sheet.numbers.insert(0, sheet.header_number)
                sheet.header = ["id" if index == found else "" for index in range(len(hits))]
            ids.insert(0, found)
    # A column such as "Student" holds ids in one roster and names in the next.
    spaced = [i for i in ids if sum(" " in c for c in sheet.column(i)) * 2 > len(sheet.rows)]
    summaries = [
        index
        for index, row in enumerate(sheet.rows)
        for first in [next(cell for cell in row if cell.strip())]
        if re.fullmatch("(grand)?totals?|summe|gesamt|average|mean", squash(first))
        and not is_known(first)
    ]
    is_taken = {"score", "maxscore"} & set(map(squash, sheet.header))
    added = ["grader_score", "grader_max_score"] if is_taken else ["score", "max_score"]
    return Layout(
        platform="plain",
        ids=[index for index in ids if index not in spaced],
        names=names or spaced[:1],
        grades=[GradeColumn(len(sheet.header), added[0], None)],
        added=added,
        takes_total=True,
        not_people=summaries,
    )
