"""Which platform a roster comes from, and what each of its columns holds."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path

from msgspec import Struct

from grader.errors import UsageError
from grader.gradebook.identity import squash
from grader.gradebook.sheet import Rows, Sheet, read_sheet, tidy, to_number
from grader.model.work import Platform

LINK_HEADER = "Handed in as"

# Headers are compared without case, accents, spaces or punctuation.
_HEADERS = {
    "id": r"(student|user|sis|sisuser|sislogin|login|net|orgdefined|integration|canvas|participant)"
    r"?(id|identifier)(number)?|sid|uid|student(number|no)?|user(name)?|login|(e?mail)(add?ress?e?)?"
    r"|matrikel(nummer|nr)|matricula|matricola|benutzername|courriel|correo(electronico)?",
    "name": r"(full|student|display|vollstandiger)?name|nomcomplet|nombrecompleto|naam|nome",
    "first": r"(first|given|fore|vor)name|first|prenom|nombre|voornaam",
    "last": r"(last|family|sur|nach)name|last|nom|apellidos?|achternaam|cognome",
    "group": r"(group|team)(name)?|gruppe|groupe|grupo|equipe",
    "link": squash(LINK_HEADER),
}
_CANVAS_ITEM = re.compile(r"(.*) \(\d+\)")
_BLACKBOARD_ITEM = re.compile(r"(.*?) ?\[([^\[]*?)(\d[\d.,]*)([^\[\]]*)\] ?\|\d+")
_BRIGHTSPACE_ITEM = re.compile(r"(.*) Points Grade(?: <.*?MaxPoints: ?([\d.,]+).*>| <.*>)?", re.I)
_PARTICIPANT = re.compile(r"(\D+)(\d+)")
_MOMENT = re.compile(r"-?|(?=.*\d{4}).*\d[:.h]\d\d.*")


class GradeColumn(Struct, frozen=True):
    position: int
    title: str
    points: float | None  # None where the sheet does not say


class Layout(Struct, kw_only=True):
    """Columns by position, counted from 0."""

    platform: Platform
    ids: list[int]  # the one that the platform's import goes by comes first
    names: list[int]  # to be joined by spaces
    groups: list[int] = []  # where a group's name may stand
    link: int | None = None  # the instructor's own word on whose work is whose
    submitted_at: int | None = None
    grades: list[GradeColumn] = []
    staff_only: list[int] = []  # text that no student can have written
    left_out: list[int] = []  # not wanted by the platform's import
    not_people: list[int] = []  # rows


def read_roster(path: Path, is_known: Callable[[str], bool]) -> tuple[Sheet, Layout]:
    """Read a roster. `is_known` says whether someone in the download goes by an id or name."""
    advice = "Give the platform's gradebook, or a CSV with a column named id, username or email."
    sheet = read_sheet(path, lambda rows: _find_header(rows, is_known), advice)
    layout = _canvas(sheet) or _blackboard(sheet) or _brightspace(sheet) or _moodle(sheet)
    if layout is None and sheet.header:
        layout = _plain(sheet, is_known)
    if layout is None or not sheet.rows:
        raise UsageError(f"{path} lists no students. {advice}")
    layout.groups += _headed(sheet, "group")
    layout.link = next(iter(_headed(sheet, "link")), None)
    return sheet, layout


def _role(header: str) -> str | None:
    key = squash(header)
    return next((role for role, pattern in _HEADERS.items() if re.fullmatch(pattern, key)), None)


def _headed(sheet: Sheet, role: str) -> list[int]:
    return [index for index, header in enumerate(sheet.header) if _role(header) == role]


def _position(sheet: Sheet, *headers: str) -> int | None:
    keys = [squash(header) for header in sheet.header]
    return next((keys.index(header) for header in headers if header in keys), None)


def _names(sheet: Sheet) -> list[int]:
    first, last, whole = (_headed(sheet, role)[:1] for role in ("first", "last", "name"))
    return first + (last or whole) if first else whole or last


def _find_header(rows: Rows, is_known: Callable[[str], bool]) -> int | None:
    """The row with most headers that we know; in another language, the first full row."""
    filled = [sum(1 for cell in row if cell.strip()) for row in rows]
    usual = Counter(count for count in filled if count).most_common(1)
    full = [index for index, count in enumerate(filled) if usual and count >= usual[0][0]]
    roles = [sum(1 for cell in row if _role(cell)) for row in rows]
    best = max(range(len(rows)), key=lambda index: (roles[index], filled[index]))
    if roles[best] and (roles[best] > 1 or best in full or filled[best] * 2 > max(filled)):
        return best
    return full[0] if full and (max(filled) > 1 or any(map(is_known, chain(*rows)))) else None


def _canvas(sheet: Sheet) -> Layout | None:
    key, section = _position(sheet, "id"), _position(sheet, "section")
    student = _position(sheet, "student")
    names = _names(sheet) if student is None else [student]
    if key is None or section is None or not names:
        return None
    blank = [index for index, cell in enumerate(sheet.column(key)) if not cell]
    points = next(
        (row for row in sheet.rows[:3] if "pointspossible" in map(squash, row)),
        None,
    )
    items = {
        index: _CANVAS_ITEM.fullmatch(tidy(header)) for index, header in enumerate(sheet.header)
    }
    if points is None and not any(items.values()):
        return None
    points = points or [""] * len(sheet.header)
    # The made-up student of Student View has a name in the course's language, and a hash to log in.
    test = [
        index
        for index, row in enumerate(sheet.rows)
        if tidy(" ".join(row[column] for column in names)) in ("Student, Test", "Test Student")
        or (row is sheet.rows[-1] and any(re.fullmatch("[0-9a-f]{40}", cell) for cell in row))
    ]
    return Layout(
        platform="canvas",
        ids=[key, *(index for index in _headed(sheet, "id") if index not in (key, student))],
        names=names,
        grades=[
            GradeColumn(
                index, item[1] if item else tidy(sheet.header[index]), to_number(points[index])
            )
            for index, item in items.items()
            if item or to_number(points[index])
        ],
        not_people=blank + test,
    )


def _blackboard(sheet: Sheet) -> Layout | None:
    items = [_BLACKBOARD_ITEM.fullmatch(tidy(header)) for header in sheet.header]
    if not any(items):
        return None
    key = _position(sheet, "username", "benutzername")
    if key is None:
        key = min(2, len(items) - 1)  # after the last and first names, in any language
    return Layout(
        platform="blackboard",
        ids=[key, *(index for index in _headed(sheet, "id") if index != key)],
        names=_names(sheet) or ([1, 0] if key == 2 else []),
        grades=[
            GradeColumn(index, item[1], to_number(item[3]))
            for index, item in enumerate(items)
            # Totals, and columns that do not take points, cannot be filled in.
            if item and not re.search("up to|Percentage|Letter|Text|Complete", item[2] + item[4])
        ],
    )


def _brightspace(sheet: Sheet) -> Layout | None:
    items = [_BRIGHTSPACE_ITEM.fullmatch(tidy(header)) for header in sheet.header]
    key = _position(sheet, "orgdefinedid", "username")
    if key is None or not (any(items) or _position(sheet, "endoflineindicator")):
        return None
    others = [index for index in _headed(sheet, "id") if index != key]
    return Layout(
        platform="brightspace",
        ids=[key, *others],
        names=_names(sheet),
        grades=[
            GradeColumn(index, item[1], to_number(item[2] or ""))
            for index, item in enumerate(items)
            if item
        ],
        left_out=_names(sheet) + [i for i in others if "mail" in squash(sheet.header[i])],
    )


def participant_id(cell: str) -> str:
    """The number in Moodle's "Participant 31"."""
    match = _PARTICIPANT.fullmatch(cell)
    return match[2] if match else ""


def _moodle(sheet: Sheet) -> Layout | None:
    """Headers are in the instructor's language, so columns are also known by order and content."""
    if not sheet.rows:
        return None
    key = _position(sheet, "identifier") or 0
    people = [index for index, cell in enumerate(sheet.column(key)) if participant_id(cell)]
    columns = [[tidy(sheet.rows[row][i]) for row in people] for i in range(len(sheet.header))]
    words_for_participant = {cell.rstrip("0123456789") for cell in columns[key]}
    if len(words_for_participant) != 1 or len(people) < len(sheet.rows) - 2:
        return None
    maximum = _position(sheet, "maximumgrade", "scale") or next(
        (i for i in range(len(columns) - 1, 1, -1) if _is_maximum(columns[i], columns[i - 1])), 0
    )
    moments = [
        index
        for index in range(maximum + 1, len(columns))
        if any(columns[index]) and all(map(_MOMENT.fullmatch, columns[index]))
    ]
    if not maximum or not (moments or _position(sheet, "identifier") == key):
        return None
    grade = _position(sheet, "grade") or maximum - 1
    points = to_number(columns[maximum][0])
    names = _names(sheet)
    # An anonymous worksheet has the status where others have the name.
    varied = len(set(columns[1])) * 2 > len(people)
    if not names and grade > 2 and squash(sheet.header[1]) != "status" and varied:
        names = [1]
    about = [index for index in range(key + 1, grade) if index not in names]
    ids = [key, *_headed(sheet, "id"), *(index for index in about if "@" in columns[index][0])]
    return Layout(
        platform="moodle",
        ids=list(dict.fromkeys(ids)),
        names=names,
        groups=about,
        # The last date is that of the grade.
        submitted_at=_position(sheet, "lastmodifiedsubmission")
        or (moments[0] if len(moments) > 1 else None),
        grades=[GradeColumn(grade, tidy(sheet.header[grade]), points)] if points else [],
        staff_only=list(range(moments[-1], len(columns))) if len(moments) > 1 and not key else [],
        not_people=sorted(set(range(len(sheet.rows))) - set(people)),
    )


def _is_maximum(cells: Sequence[str], grades: Sequence[str]) -> bool:
    numbers = {to_number(cell) for cell in cells}
    is_constant = len(numbers) == 1 and all(numbers)
    return is_constant and all(not cell or to_number(cell) is not None for cell in grades)


def _plain(sheet: Sheet, is_known: Callable[[str], bool]) -> Layout:
    """Any list of people. Gradescope's files are such lists: it takes no grades back."""
    ids, names = _headed(sheet, "id"), _names(sheet)
    if not any(is_known(cell) for index in ids + names for cell in sheet.column(index)):
        hits = [len(set(filter(is_known, sheet.column(i)))) for i in range(len(sheet.header))]
        hits = [count + is_known(header) for count, header in zip(hits, sheet.header, strict=True)]
        if max(hits):
            found = hits.index(max(hits))
            first = sheet.header[found]
            if not ids + names and (is_known(first) or re.search(r"[\d@]", first)):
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
    return Layout(
        platform="plain",
        ids=[index for index in ids if index not in spaced],
        names=names or spaced[:1],
        not_people=summaries,
    )
