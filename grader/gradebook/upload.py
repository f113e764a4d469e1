"""Which grade goes into which cell of the file to upload, and which cells are left alone."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from grader.gradebook.attention import Attention, Rank, listed
from grader.gradebook.policy import Policy
from grader.gradebook.roster import Person, Roster
from grader.gradebook.table import Row
from grader.intake.identity import squash, words
from grader.intake.sheet import to_number
from grader.platforms.layout import GradeColumn
from grader.platforms.upload import Upload

Targets = dict[GradeColumn, list[str]]  # the assignments whose weighted sum goes into each column

_NOT_TO_BE_GRADED = ("ex", "excused", "exempt", "na")
_HOW_TO_CHOOSE = 'Put column = "TITLE" in the policy'


def find_targets(
    roster: Roster, graded: Sequence[str], rare: Collection[str], policy: Policy, notes: Attention
) -> Targets:
    """Where the grades go. Assignments that few started (`rare`) join a total only by policy."""
    found = _choose_columns(roster, graded, policy, notes)
    for column, names in found.items():
        stray = [name for name in names if name in rare and not policy.terms[name].column]
        if 0 < len(stray) < len(names):
            names[:] = [name for name in names if name not in stray]
            notes.add(
                f"{column.title!r} in {roster.upload_name} leaves out {', '.join(stray)}, which "
                "most have not started. To count it, name each assignment with -a.",
                Rank.CLASS,
            )
        if roster.layout.added:  # the sheet shows the maximum, so nothing is scaled or hidden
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
        not roster.layout.added
        and bool(columns)
        and all(squash(roster.cell(person, c.position)) in _NOT_TO_BE_GRADED for c in columns)
    )


def filled_sheet(
    roster: Roster, rows: Mapping[str, Row], columns: Targets, notes: Attention
) -> bytes:
    """The roster with grades in it."""
    upload = Upload(roster.sheet, roster.layout)
    unfilled: defaultdict[tuple[str, Rank], set[str]] = defaultdict(set)
    for column, names in columns.items():
        missing = [
            _is_missing(rows[person.student], names)
            for person in roster.people
            if person.student
            and person.student in rows
            and not is_excused(roster, person, [column])
        ]
        # If most lack it, the download may be one section's, or the work may not be due yet.
        most_lack_it = 2 * sum(missing) > len(missing)
        replaced = set()
        for person in roster.people:
            row = rows.get(person.student or "")
            for index in person.rows:
                old = upload.cell(index, column)
                if reason := _reason_to_leave(roster, row, names, old, most_lack_it):
                    why, rank = reason
                    what = f"{column.title!r} in {roster.upload_name} is left as it was {why}"
                    unfilled[what, rank].add(str(person))
                    continue
                assert row is not None
                weighted = bool(roster.layout.added) or len(names) > 1
                upload.enter(index, column, *_total(row, names, weighted=weighted))
                if to_number(old) not in (None, to_number(upload.cell(index, column))):
                    replaced.add(str(person))
        if replaced:
            notes.add(
                f"{roster.upload_name} changes grades that {column.title!r} already has: "
                f"{listed(replaced)}.",
                Rank.CLASS,
            )
    for (what, rank), people in unfilled.items():
        notes.add(f"{what}: {listed(people)}.", rank)
    return upload.encode()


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
    unplaced = []
    for name in graded:
        wanted = policy.terms[name].column
        found = columns if roster.layout.takes_total else _titled(roster, wanted or name)
        if len(found) == 1:
            targets.setdefault(found[0], []).append(name)
        else:
            unplaced.append(name)
    only = columns[0]
    if (
        unplaced
        and len(columns) == 1
        and not targets
        and not any(policy.terms[name].column for name in graded)
        and not any(_titled(roster, name) for name in policy.terms)
        and not any(to_number(roster.cell(person, only.position)) for person in roster.people)
    ):
        notes.add(
            f"The grades go into {only.title!r}, the only grade column in {path}.", Rank.CLASS
        )
        targets, unplaced = {only: unplaced}, []
    for name in unplaced:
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
