"""gradebook.csv: one row for each result."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

from grader.intake.sheet import Form, defuse, from_number
from grader.model.result import AssignmentResult, ExerciseResult, Lateness

FILE_NAME = "gradebook.csv"


def _is_untouched(exercise: ExerciseResult) -> bool:
    scored = exercise.override is not None and exercise.override.score is not None
    return exercise.status == "not_started" and not scored


class Marks(Struct, frozen=True):
    """The numbers of one assignment. None stands for a score that the grader failed to give."""

    score: float | None
    max_score: float
    weight: float
    lateness: Lateness | None
    exercises: dict[str, float | None]
    missing: bool  # no exercise was started, and no score was set in its place

    @staticmethod
    def of(assignment: AssignmentResult) -> "Marks":
        scores = {e.name: None if e.awaits_grade else e.score for e in assignment.exercises}
        score = None if None in scores.values() else assignment.score
        missing = all(_is_untouched(exercise) for exercise in assignment.exercises)
        return Marks(
            score, assignment.max_score, assignment.weight, assignment.lateness, scores, missing
        )


class Row(Struct, kw_only=True):
    """All that the exports need of one result."""

    student: str
    name: str
    ids: tuple[str, ...]
    prefix: str
    handed_in: bool
    score: float | None
    max_score: float
    marks: dict[str, Marks]
    status: list[str]


def gradebook_csv(rows: Iterable[Row], exercises: Mapping[str, Iterable[str]]) -> bytes:
    """The table, with a column for each of `exercises`, by assignment."""
    ordered = sorted(rows, key=lambda row: row.student)
    timed = {name for row in ordered for name, marks in row.marks.items() if marks.lateness}
    header = ["student", "score", "max_score", "name", "ids", "status"]
    for name in exercises:
        header.append(name)
        if name in timed:
            header += [
                f"{name}_{part}"
                for part in ("before_penalty", "lateness", "penalty_percent", "submitted_at")
            ]
    header += [f"{name}.{exercise}" for name in exercises for exercise in exercises[name]]

    def cells(row: Row) -> Iterator[str]:
        yield from (defuse(row.student), _number(row.score), _number(row.max_score))
        yield from (defuse(row.name), defuse(" ".join(row.ids)), "; ".join(row.status))
        for name in exercises:
            marks = row.marks.get(name)
            yield _number(marks.score if marks else None)
            if name in timed:
                yield from _lateness(marks)
        for name in exercises:
            scores = row.marks[name].exercises if name in row.marks else {}
            yield from (_number(scores.get(exercise)) for exercise in exercises[name])

    return Form().encode([header]) + Form().encode(list(cells(row)) for row in ordered)


def _number(number: float | None) -> str:
    return "" if number is None else from_number(number)


def _lateness(marks: Marks | None) -> list[str]:
    if marks is None or marks.lateness is None:
        return [_number(marks.score if marks else None), "", "", ""]
    lateness = marks.lateness
    return [
        _number(None if marks.score is None else lateness.score_before_penalty),
        lateness.status,
        _number(lateness.penalty * 100),
        lateness.submitted_at.isoformat(" ", "seconds") if lateness.submitted_at else "",
    ]
