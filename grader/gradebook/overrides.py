"""An instructor's scores and comments for single exercises, from a file that they edit."""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from msgspec import Struct

from grader.errors import UsageError, unknown
from grader.intake.identity import loose_id, squash
from grader.intake.sheet import Rows, Sheet, from_number, read_sheet, tidy, to_number

Exercises = Mapping[str, Mapping[str, float]]

HEADER = b"student,exercise,score,comment,reason\r\n"

_COLUMNS = {
    "student": "student|(student)?id|user(name)?|email",
    "assignment": "assignment",
    "exercise": "exercise",
    "score": "(new)?score|points|grade|marks?",
    "comment": "comments?|feedback",
    "reason": "reasons?",
}


class Entry(Struct, frozen=True, kw_only=True):
    """One row of an overrides file."""

    place: str  # the file and row
    typed: str  # the student, as the row has it
    student: str | None  # None if there is no such student
    assignment: str
    exercise: str
    score: float | None
    comment: str
    reason: str

    @property
    def fingerprint(self) -> str:
        """Changes when the row is edited, but not when a spreadsheet saves it again."""
        parts = loose_id(self.typed), self.assignment, self.exercise, self.score
        text = ascii((*parts, tidy(self.comment), self.reason))
        return hashlib.sha256(text.encode()).hexdigest()[:24]


def read_overrides(
    path: Path, exercises: Exercises, find_student: Callable[[str], str | None]
) -> Iterator[Entry]:
    """The rows of one file. `find_student` raises ValueError if a text fits several students."""
    sheet = read_sheet(path, _find_header, f"Its first row should be: {HEADER.decode().strip()}")
    columns = _columns(sheet)
    for index, row in enumerate(sheet.rows):
        cells = dict.fromkeys(_COLUMNS, "") | {key: row[i] for key, i in columns.items()}
        comment = "\n".join(map(tidy, cells["comment"].splitlines())).strip()
        cells = {key: tidy(cell) for key, cell in cells.items()}
        if not any(cells.values()):
            continue
        try:
            cells["exercise"] = cells["exercise"] or cells["assignment"]
            for key in ("student", "exercise"):
                if not cells[key]:
                    raise ValueError(f"the {key} is missing. Fill it in, or delete the row.")
            assignment, exercise = _exercise(cells["assignment"], cells["exercise"], exercises)
            score = _score(cells["score"], exercises[assignment][exercise])
            if score is None and not comment:
                raise ValueError("there is no score and no comment. Give one, or delete the row.")
            following = row[columns["score"] + 1 :][:1] if "score" in columns else []
            if sheet.form.separator == "," and "".join([cells["score"], *following]).isdigit():
                _refuse_split_decimal(cells["score"], "".join(following))
            student = find_student(cells["student"])
        except (ValueError, UsageError) as error:
            raise sheet.error(index, str(error)) from None
        yield Entry(
            place=f"{path}, row {sheet.numbers[index]}",
            typed=cells["student"],
            student=student,
            assignment=assignment,
            exercise=exercise,
            score=score,
            comment=comment,
            reason=cells["reason"],
        )


def _meaning(header: str) -> str | None:
    key = squash(header)
    return next((name for name, pattern in _COLUMNS.items() if re.fullmatch(pattern, key)), None)


def _find_header(rows: Rows) -> int | None:
    return next(
        (i for i, row in enumerate(rows) if {"student", "exercise"} <= set(map(_meaning, row))),
        None,
    )


def _columns(sheet: Sheet) -> dict[str, int]:
    from difflib import get_close_matches

    columns: dict[str, int] = {}
    for index, header in enumerate(sheet.header):
        meaning = _meaning(header)
        if meaning in columns and meaning != "student":
            raise UsageError(f"{sheet.path}: two columns give the {meaning}. Keep one.")
        if meaning and (meaning not in columns or squash(header) == "student"):
            columns[meaning] = index
    for header in sheet.header:
        missing = [name for name in _COLUMNS if name not in columns]
        if not _meaning(header) and (close := get_close_matches(squash(header), missing, 1, 0.75)):
            raise UsageError(f"{sheet.path}: is the column {header!r} meant to be {close[0]!r}?")
    return columns


def _exercise(assignment: str, typed: str, exercises: Exercises) -> tuple[str, str]:
    """The exercise that a row means: "td_lambda", or "prediction.td_lambda"."""
    pairs = [(name, exercise) for name in exercises for exercise in exercises[name]]
    if assignment:
        pairs = [pair for pair in pairs if squash(pair[0]) == squash(assignment)]
        if not pairs:
            raise unknown("assignment", assignment, exercises)
    found = [pair for pair in pairs if squash(typed) in (squash(pair[1]), squash("".join(pair)))]
    if not found:
        for name in exercises:
            if squash(typed) == squash(name):
                raise ValueError(
                    f"{name} is an assignment, and overrides are per exercise. Give a row to each "
                    f"one that is to change: {', '.join(exercises[name])}."
                )
        raise unknown("exercise", typed, (exercise for _, exercise in pairs))
    if len(found) > 1:
        options = " or ".join(".".join(pair) for pair in found)
        raise ValueError(f"several exercises are called {typed!r}. Write {options}.")
    return found[0]


def _score(cell: str, maximum: float) -> float | None:
    if not cell:
        return None
    score = to_number(cell)
    if cell.endswith("%") and (percent := to_number(cell[:-1])) is not None:
        score = round(maximum * percent / 100, 6)
    if score is None or not 0 <= score <= round(maximum, 6):
        raise ValueError(
            f"the score {cell!r} is not a number from 0 to {from_number(maximum)}, "
            "which is what the exercise is worth."
        )
    return score


def _refuse_split_decimal(whole: str, fraction: str) -> None:
    if whole and 0 < len(fraction) <= 2:
        raise ValueError(
            f"the score {whole} is followed by a cell {fraction}. "
            f"If that is one number, write {whole}.{fraction}; if not, add a word to the cell."
        )
