"""The file that a platform imports: the instructor's own sheet, with the grades filled in."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from grader.gradebook.attention import Attention, Rank
from grader.gradebook.identity import squash, words
from grader.gradebook.layouts import GradeColumn
from grader.gradebook.policy import Policy
from grader.gradebook.roster import Person, Roster
from grader.gradebook.sheet import defuse, from_number, tidy, to_number
from grader.gradebook.table import Row
from grader.gradebook.wording import listed

Targets = dict[GradeColumn, list[str]]  # the assignments whose weighted sum goes into each column

_NOT_TO_BE_GRADED = ("ex", "excused", "exempt", "na")
_HOW_TO_CHOOSE = 'Put column = "TITLE" in the policy'


def file_name(roster: Roster) -> str:
    platform = roster.layout.platform
    suffix = roster.sheet.path.suffix.lower()
    suffix = suffix if suffix in (".tsv", ".txt", ".xls") else ".csv"
    return f"roster-grades{suffix}" if platform == "plain" else f"{platform}-import{suffix}"


def find_targets(
    roster: Roster, graded: Sequence[str], rare: Collection[str], policy: Policy, notes: Attention
) -> Targets:
    """Where the grades go. A `rare` assignment joins a total only if the policy puts it there."""
    plain = roster.layout.platform == "plain"
    if plain:
        found = {GradeColumn(len(roster.sheet.header), _added_titles(roster)[0], None): [*graded]}
    else:
        found = _choose_columns(roster, graded, policy, notes)
    for column, names in found.items():
        stray = [name for name in names if name in rare and not policy.terms[name].column]
        if 0 < len(stray) < len(names):
            names[:] = [name for name in names if name not in stray]
            notes.add(
                f"{column.title!r} in {file_name(roster)} leaves out {', '.join(stray)}, which "
                "most have not started. To count it, name each assignment with -a.",
                Rank.CLASS,
            )
        if plain:
            continue
        if len(names) > 1 and not all(policy.terms[name].column for name in names):
            notes.add(
                f"{column.title!r} holds the total of {', '.join(names)}. "
                "If it is for one of them, run again with -a and its name.",
                Rank.CLASS,
            )
        if not column.points:
            notes.add(
                f"{roster.sheet.path} gives no points for {column.title!r}, so scores are not "
                "scaled.",
                Rank.CLASS,
            )
    return found


def is_excused(roster: Roster, person: Person, columns: Collection[GradeColumn]) -> bool:
    return (
        roster.layout.platform != "plain"
        and bool(columns)
        and all(squash(roster.cell(person, c.position)) in _NOT_TO_BE_GRADED for c in columns)
    )


def filled_sheet(
    roster: Roster, rows: Mapping[str, Row], columns: Targets, notes: Attention
) -> bytes:
    """The roster with grades in it."""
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
        header = [*header, *_added_titles(roster)]
        table = [[*row, "", ""] for row in table]

    mark = _decimal_mark(roster)
    unfilled: defaultdict[tuple[str, Rank], set[str]] = defaultdict(set)
    for column, names in columns.items():
        # Such a download is a part of the class, or the assignment is not due yet.
        missing = [
            _is_missing(rows[person.student], names)
            for person in roster.people
            if person.student
            and person.student in rows
            and not is_excused(roster, person, [column])
        ]
        most_lack_it = 2 * sum(missing) > len(missing)
        replaced = set()
        for person in roster.people:
            row = rows.get(person.student or "")
            for index in person.rows:
                old = tidy(table[index][column.position])
                if reason := _reason_to_leave(roster, row, names, old, most_lack_it):
                    why, rank = reason
                    what = f"{column.title!r} in {file_name(roster)} is left as it was {why}"
                    unfilled[what, rank].add(str(person))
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
            notes.add(
                f"{file_name(roster)} changes grades that {column.title!r} already has: "
                f"{listed(replaced)}.",
                Rank.CLASS,
            )
    for (what, rank), people in unfilled.items():
        notes.add(f"{what}: {listed(people)}.", rank)
    left_out = set() if plain else {*layout.left_out, layout.link}
    return sheet.form.encode(
        [cell for index, cell in enumerate(row) if index not in left_out]
        for row in [header, *table]
    )


def _added_titles(roster: Roster) -> list[str]:
    taken = {squash(title) for title in roster.sheet.header} & {"score", "maxscore"}
    return [f"grader_{title}" if taken else title for title in ("score", "max_score")]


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
    roster: Roster, row: Row | None, names: Sequence[str], old: str, most_lack_it: bool
) -> tuple[str, Rank] | None:
    """Why a cell that holds `old` must not be filled in, if it must not."""
    if squash(old) in _NOT_TO_BE_GRADED:
        return "for those who are excused or not assigned", Rank.OTHER
    if row is None or row.score is None:
        return "for those who have no grade yet", Rank.GRADES
    if not _is_missing(row, names):
        return None
    if most_lack_it:
        why = "since most of the roster has not handed it in or not started it"
        return f"for those without this work, {why}", Rank.CLASS
    if old and to_number(old) != 0:
        return "for those who have an entry there and no work here", Rank.GRADES
    if not roster.zeros_are_safe and not row.handed_in:
        why = "since other work may be theirs"
        return f"for those who seem to have handed in nothing, {why}", Rank.GRADES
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
    roster: Roster, graded: Sequence[str], policy: Policy, notes: Attention
) -> Targets:
    columns = roster.layout.grades
    path = roster.sheet.path
    if not columns:
        notes.add(
            f"{path} has no column that takes points, so there is no file to upload.", Rank.CLASS
        )
        return {}
    targets: Targets = {}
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
        notes.add(
            f"The grades go into {only.title!r}, the only grade column in {path}.", Rank.CLASS
        )
        targets, homeless = {only: homeless}, []
    for name in homeless:
        notes.add(
            f"The grades for {name} are not in the file to upload: {path} has no column, or "
            f"several, called {policy.terms[name].column or name!r}. {_HOW_TO_CHOOSE}, under "
            f"[assignments.{name}]. The titles: {listed(column.title for column in columns)}.",
            Rank.CLASS,
        )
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
