"""What every view says of a result, so that the terminal and the pages use the same words."""

from dataclasses import dataclass
from datetime import datetime

from grader.model.result import AssignmentResult, Example, ExerciseResult, Lateness, Result, Status

STATUS_WORDS: dict[Status, str] = {
    "passed": "passed",
    "failed": "failed",
    "error": "error",
    "timeout": "timed out",
    "blocked": "blocked",
    "skipped": "not run",
    "not_started": "not started",
    "grader_fault": "not graded",
}

FAULT = (
    "The grader itself failed here. That is not your doing, and it is not a zero: tell the staff."
)
NOT_A_GRADE = "This is not a grade yet, since the grader failed on part of the work."
PRACTICE = "These are practice cases. Staff grade the same ideas on other numbers."
SECRET = "The cases shown are practice cases. The score comes from the same ideas on other numbers."
NUMBERS_PART = "The numbers first part at"


@dataclass
class Problem:
    """Checks that did not pass and share one message, which is said once."""

    checks: list[tuple[Status, str]]  # each one's status and title
    message: str
    example: Example | None = None


def problems(exercise: ExerciseResult) -> list[Problem]:
    """What went wrong in an exercise. One with an example comes last, to stand beside it."""
    found: list[Problem] = []
    for check in exercise.checks:
        if check.status in ("passed", "not_started", "skipped"):
            continue
        for problem in found:
            if problem.message == check.message and (
                not (check.example and problem.example) or check.example == problem.example
            ):
                problem.checks.append((check.status, check.title))
                problem.example = problem.example or check.example
                break
        else:
            found.append(Problem([(check.status, check.title)], check.message, check.example))
    if len(found) == 1 < len(exercise.checks) and not any(
        check.status in ("passed", "failed") for check in exercise.checks
    ):
        # A crash in every check is about none of their ideas, so their titles would mislead.
        found[0].checks = [(exercise.status, f"all {len(exercise.checks)} checks")]
    elif skipped := [check for check in exercise.checks if check.status == "skipped"]:
        found.append(Problem([("skipped", check.title) for check in skipped], skipped[0].message))
    return sorted(found, key=lambda problem: problem.example is not None)


def points(score: float) -> str:
    return f"{score:.2f}".rstrip("0").rstrip(".")


def score(part: Result | AssignmentResult | ExerciseResult) -> str:
    """Such as 7.5/10. Work that the grader failed on has no score to show."""
    ungraded = isinstance(part, ExerciseResult) and part.awaits_grade
    return f"{'?' if ungraded else points(part.score)}/{points(part.max_score)}"


def verdict(exercise: ExerciseResult) -> str:
    if exercise.status == "failed" and any(check.status == "passed" for check in exercise.checks):
        return "partly right"
    return STATUS_WORDS[exercise.status]


def is_untouched(exercise: ExerciseResult) -> bool:
    """Whether there is nothing to say of an exercise but its name."""
    return exercise.status == "not_started" and exercise.override is None


def not_started(assignment: AssignmentResult) -> str:
    """The untouched exercises. One that is not even a stub may have been misspelled."""
    return ", ".join(
        exercise.name + " (no such function)" * any(check.message for check in exercise.checks)
        for exercise in assignment.exercises
        if is_untouched(exercise)
    )


def needs_detail(exercise: ExerciseResult) -> bool:
    return exercise.status not in ("passed", "not_started") or exercise.override is not None


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def override(exercise: ExerciseResult) -> str:
    change = exercise.override
    if change is None:
        return ""
    if change.score is None:
        return f"Staff comment: {change.comment}"
    earned = points(sum(check.score for check in exercise.checks))
    was = "" if exercise.status == "grader_fault" else f" (the checks gave {earned})"
    changed = " The work has changed since." if change.work_changed else ""
    return f"Staff set this score to {points(change.score)}{was}.{changed} {change.comment}".strip()


def lateness(assignment: AssignmentResult) -> str:
    record = assignment.lateness
    if record is None:
        return ""
    if record.status == "on_time":
        return f"On time: {_dates(record)}."
    if record.status == "unknown":
        return f"It is not known whether this was on time ({_dates(record)}). No penalty."
    if not record.penalty:
        return f"Late: {_dates(record)}. No penalty."
    return (
        f"Late: {_dates(record)}. The score is {points(record.score_before_penalty)} before the "
        f"{points(100 * record.penalty)}% penalty, and {points(assignment.score)} after it."
    )


def weight(assignment: AssignmentResult) -> str:
    return "" if assignment.weight == 1 else f"Its weight in the total is {assignment.weight:g}."


def has_full_marks(result: Result) -> bool:
    return result.score >= result.max_score > 0 and not result.has_fault


def hand_in(result: Result) -> str:
    graded = [assignment.file for assignment in result.assignments if assignment.file]
    files = dict.fromkeys([*graded, *result.provenance.files])
    if graded:
        return f"Hand in: {', '.join(files)}"
    wanted = ", ".join(f"{assignment.name}.py" for assignment in result.assignments)
    return f"Hand in: {wanted} (not found here)"


def _dates(record: Lateness) -> str:
    due = f"due {_moment(record.deadline)}"
    if record.submitted_at is None:
        return due
    handed_in = record.submitted_at
    if handed_in.tzinfo and record.deadline.tzinfo:
        handed_in = handed_in.astimezone(record.deadline.tzinfo)
    return f"handed in {_moment(handed_in)}, {due}"


def _moment(moment: datetime) -> str:
    # Seconds matter to someone who is late by less than a minute.
    clock = f"{moment:%H:%M:%S}" if moment.second else f"{moment:%H:%M}"
    return f"{moment.day} {moment:%b %Y} {clock} {moment:%Z}".strip()
