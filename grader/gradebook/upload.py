"""The file that a platform imports: the instructor's own sheet, with the grades filled in."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from grader.gradebook.identity import squash, words
from grader.gradebook.layouts import GradeColumn
from grader.gradebook.policy import Policy
from grader.gradebook.roster import Roster
from grader.gradebook.sheet import defuse, from_number, tidy, to_number
from grader.gradebook.table import Row
from grader.gradebook.wording import listed

_NOT_TO_BE_GRADED = ("ex", "excused", "exempt", "na")
_HOW_TO_CHOOSE = 'Put column = "TITLE" in the policy'


def file_name(roster: Roster) -> str:
    platform = roster.layout.platform
    suffix = roster.sheet.path.suffix.lower()
    suffix = suffix if suffix in (".tsv", ".txt", ".xls") else ".csv"
    return f"roster-grades{suffix}" if platform == "plain" else f"{platform}-import{suffix}"


def filled_sheet(
    roster: Roster, rows: Mapping[str, Row], graded: Sequence[str], policy: Policy, notes: list[str]
) -> bytes | None:
    """The roster with grades in it, or None if no column can take them."""
    sheet, layout = roster.sheet, roster.layout
    plain = layout.platform == "plain"
    width = len(sheet.header)
    untouched = {*layout.staff_only, *([] if plain else layout.ids[:1])}
    table = [
        [cell if index in untouched else defuse(cell) for index, cell in enumerate(row[:width])]
        for row in sheet.rows
    ]
    header = sheet.header
    if plain:
        taken = {squash(title) for title in header} & {"score", "maxscore"}
        header = [*header, *(f"grader_{t}" if taken else t for t in ("score", "max_score"))]
        table = [[*row, "", ""] for row in table]
        targets = {GradeColumn(width, header[width], None): list(graded)}
    else:
        targets = _choose_columns(roster, graded, policy, notes)
    if not targets:
        return None

    mark = _decimal_mark(roster)
    unfilled: defaultdict[str, set[str]] = defaultdict(set)
    for column, names in targets.items():
        # One stray file makes an assignment count for the whole class, perhaps before it is due.
        present = sum(not _is_missing(row, names) for row in rows.values())
        stray = present * 2 < sum(not _is_missing(row, graded) for row in rows.values())
        replaced = set()
        for person in roster.people:
            row = rows.get(person.student or "")
            for index in person.rows:
                old = tidy(table[index][column.position])
                if why := _reason_to_leave(roster, row, names, old, stray):
                    unfilled[
                        f"{column.title!r} in {file_name(roster)} is left as it was {why}"
                    ].add(str(person))
                    continue
                assert row is not None
                score, maximum = _total(row, names, weighted=plain or len(names) > 1)
                if column.points and maximum:
                    score *= column.points / maximum
                new = (
                    [from_number(score), from_number(maximum)] if plain else [from_number(score, 2)]
                )
                if to_number(old) not in (None, float(new[0])):
                    replaced.add(str(person))
                cells = slice(column.position, column.position + len(new))
                table[index][cells] = [cell.replace(".", mark) for cell in new]
        if replaced:
            notes.append(
                f"{file_name(roster)} changes grades that {column.title!r} already has: "
                f"{listed(replaced)}."
            )
    notes += [f"{why}: {listed(people)}." for why, people in unfilled.items()]
    left_out = set() if plain else {*layout.left_out, layout.link}
    return sheet.form.encode(
        [cell for index, cell in enumerate(row) if index not in left_out]
        for row in [header, *table]
    )


def _is_missing(row: Row, names: Sequence[str]) -> bool:
    return all(row.marks[name].missing for name in names if name in row.marks)


def _total(row: Row, names: Sequence[str], *, weighted: bool) -> tuple[float, float]:
    """The score and the maximum of these assignments together."""
    score = maximum = 0.0
    for marks in (row.marks[name] for name in names if name in row.marks):
        weight = marks.weight if weighted else 1
        score += weight * (marks.score or 0)
        maximum += weight * marks.max_score
    return score, maximum


def _reason_to_leave(
    roster: Roster, row: Row | None, names: Sequence[str], old: str, stray: bool
) -> str | None:
    """Why a cell that holds `old` must not be filled in, if it must not."""
    if squash(old) in _NOT_TO_BE_GRADED:
        return "for those who are excused or not assigned"
    if row is None or row.score is None:
        return "for those who have no grade yet"
    if not _is_missing(row, names):
        return None
    if old and to_number(old) != 0:
        return "for those who have an entry there and no work here"
    if stray:
        return "for those without this work, since most of the download is for something else"
    if not roster.zeros_are_safe and not row.handed_in:
        return "for those who seem to have handed in nothing, since other work may be theirs"
    return None


def _decimal_mark(roster: Roster) -> str:
    """The mark that the sheet's grades use; failing those, the one that goes with its separator."""
    sheet = roster.sheet
    positions = {c.position + step for c in roster.layout.grades for step in (0, 1)}
    for position in sorted(positions & set(range(len(sheet.header)))):
        for cell in sheet.column(position):
            if number := re.fullmatch(r"\d+([.,])\d\d?", cell):
                return number[1]
    return "," if sheet.form.separator == ";" else "."


def _choose_columns(
    roster: Roster, graded: Sequence[str], policy: Policy, notes: list[str]
) -> dict[GradeColumn, list[str]]:
    """The assignments whose weighted sum goes into each column."""
    columns = roster.layout.grades
    path = roster.sheet.path
    if not columns:
        notes.append(f"{path} has no column that takes points, so there is no file to upload.")
        return {}
    targets: dict[GradeColumn, list[str]] = {}
    homeless = []
    for name in graded:
        wanted = policy.terms[name].column
        found = columns if roster.layout.platform == "moodle" else _titled(roster, wanted or name)
        if len(found) == 1:
            targets.setdefault(found[0], []).append(name)
        else:
            homeless.append(name)
    only = columns[0]
    if (
        homeless
        and len(columns) == 1
        and not targets
        and not any(policy.terms[name].column for name in graded)
        and not any(_titled(roster, name) for name in policy.terms)
        and not any(to_number(roster.cell(person, only.position)) for person in roster.people)
    ):
        notes.append(f"The grades go into {only.title!r}, the only grade column in {path}.")
        targets, homeless = {only: homeless}, []
    notes += [
        f"The grades for {name} are not in the file to upload: {path} has no column, or several, "
        f"called {policy.terms[name].column or name!r}. {_HOW_TO_CHOOSE}, under "
        f"[assignments.{name}]. The titles: {listed(column.title for column in columns)}."
        for name in homeless
    ]
    for column, names in targets.items():
        if len(names) > 1 and not all(policy.terms[name].column for name in names):
            notes.append(
                f"{column.title!r} holds the total of {', '.join(names)}. "
                "If it is for one of them, run again with -a and its name."
            )
        if not column.points:
            notes.append(f"{path} gives no points for {column.title!r}, so scores are not scaled.")
    return targets


def _titled(roster: Roster, title: str) -> list[GradeColumn]:
    """The columns with this title or header; failing those, the ones that have it as a word."""
    columns = roster.layout.grades
    exact = [
        column
        for column in columns
        if squash(title) in (squash(column.title), squash(roster.sheet.header[column.position]))
    ]
    phrase = f" {' '.join(words(title))} "
    return exact or [c for c in columns if phrase in f" {' '.join(words(c.title))} "]
