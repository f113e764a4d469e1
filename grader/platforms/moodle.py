"""Moodle: its download, its grading worksheet, and the zip from which it hands out feedback.

The download holds folders or flat files named <name>_<participant id>_assignsubmission_<plugin>.
"""

import mmap
import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import cast
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from msgspec.structs import replace

from grader.errors import UsageError
from grader.intake.identity import squash
from grader.intake.sheet import Sheet, tidy, to_number
from grader.intake.tree import Entry
from grader.model.work import Submission
from grader.platforms.claim import GROUP_WORD, Claim
from grader.platforms.layout import GradeColumn, Layout, headed, name_columns, position_of
from grader.storage import write_whole

FEEDBACK_ZIP = "moodle-feedback.zip"

_NAME = re.compile(
    r"(?P<prefix>(?P<key>(?P<name>.*?)(?:_(?P<id>[0-9]+))?)"
    r"_assignsubmission_(?P<plugin>[a-z0-9]+))(?:_(?P<file>.*))?"
)
_GROUP = re.compile(rf"\b{GROUP_WORD}(?![^\W\d])|^[0-9]+$", re.I)
_PARTICIPANT = re.compile(r"(\D+)(\d+)")
_MOMENT = re.compile(r"-?|(?=.*\d{4}).*\d[:.h]\d\d.*")


def claims(entries: list[Entry]) -> list[Claim]:
    matches = [(match, entry) for entry in entries if (match := _NAME.fullmatch(entry.name))]
    matches.sort(key=lambda pair: pair[0]["plugin"] != "file")  # feedback goes to the first folder
    return [
        Claim(
            entry=entry,
            owner=_owner(match),
            handed_in=replace(entry, name=match["file"] or entry.name),
            whole=not match["file"],
        )
        for match, entry in matches
    ]


def _owner(match: re.Match[str]) -> Submission:
    is_group = match["id"] is None or _GROUP.search(match["name"])
    return Submission(
        student=match["key"],
        name=match["name"],
        ids=() if is_group else (match["id"],),
        group=match["name"] if is_group else "",
        prefix=match["prefix"] if match["file"] else match.string,
    )


def _participant_id(cell: str) -> str:
    """The number in Moodle's "Participant 31"."""
    match = _PARTICIPANT.fullmatch(cell)
    return match[2] if match else ""


def layout(sheet: Sheet) -> Layout | None:
    """Headers are in the instructor's language, so columns are also known by order and content."""
    if not sheet.rows:
        return None
    key = position_of(sheet, "identifier") or 0
    people = [index for index, cell in enumerate(sheet.column(key)) if _participant_id(cell)]
    columns = [[tidy(sheet.rows[row][i]) for row in people] for i in range(len(sheet.header))]
    words_for_participant = {cell.rstrip("0123456789") for cell in columns[key]}
    if len(words_for_participant) != 1 or len(people) < len(sheet.rows) - 2:
        return None
    maximum = position_of(sheet, "maximumgrade", "scale") or next(
        (i for i in range(len(columns) - 1, 1, -1) if _is_maximum(columns[i], columns[i - 1])), 0
    )
    moments = [
        index
        for index in range(maximum + 1, len(columns))
        if any(columns[index]) and all(map(_MOMENT.fullmatch, columns[index]))
    ]
    if not maximum or not (moments or position_of(sheet, "identifier") == key):
        return None
    grade = position_of(sheet, "grade") or maximum - 1
    points = to_number(columns[maximum][0])
    names = name_columns(sheet)
    # An anonymous worksheet has the status where others have the name.
    varied = len(set(columns[1])) * 2 > len(people)
    if not names and grade > 2 and squash(sheet.header[1]) != "status" and varied:
        names = [1]
    about = [index for index in range(key + 1, grade) if index not in names]
    ids = [key, *headed(sheet, "id"), *(index for index in about if "@" in columns[index][0])]
    return Layout(
        platform="moodle",
        ids=list(dict.fromkeys(ids)),
        read_id=_participant_id,
        names=names,
        groups=about,
        # Of two columns of dates, the first is the submission's and the last is the grade's.
        submitted_at=position_of(sheet, "lastmodifiedsubmission")
        or (moments[0] if len(moments) > 1 else None),
        grades=[GradeColumn(grade, tidy(sheet.header[grade]), points)] if points else [],
        takes_total=True,  # a worksheet belongs to one of Moodle's assignments
        staff_only=list(range(moments[-1], len(columns))) if len(moments) > 1 and not key else [],
        not_people=sorted(set(range(len(sheet.rows))) - set(people)),
    )


def _is_maximum(cells: Sequence[str], grades: Sequence[str]) -> bool:
    numbers = {to_number(cell) for cell in cells}
    is_constant = len(numbers) == 1 and all(numbers)
    return is_constant and all(not cell or to_number(cell) is not None for cell in grades)


def write_feedback_zip(path: Path, pages: Mapping[str, Path]) -> None:
    """Zip each page under Moodle's folder name for its submission, holding only one in memory."""
    try:
        with tempfile.TemporaryFile(dir=path.parent) as spool:
            with ZipFile(spool, "w") as archive:
                for folder, page in sorted(pages.items()):
                    entry = ZipInfo(f"{folder.rstrip('/')}/feedback.html")
                    entry.external_attr = 0o644 << 16
                    archive.writestr(entry, page.read_bytes(), ZIP_DEFLATED, compresslevel=1)
            spool.flush()
            with mmap.mmap(spool.fileno(), 0, access=mmap.ACCESS_READ) as content:
                write_whole(path, cast(bytes, content))
    except OSError as error:
        raise UsageError(
            f"Cannot write {path}: {error}. Put that right, and run the command again."
        ) from error
