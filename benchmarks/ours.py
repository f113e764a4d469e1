"""`grader batch` as the benchmarks run it, and the scores that it leaves."""

import sys
from collections.abc import Sequence
from pathlib import Path

from measuring import GRADER, Command

from grader.model.result import Result

Scores = dict[str, dict[str, float]]  # by student, and then by check


def check_name(exercise: str, index: int) -> str:
    return f"test_{exercise}_{index}"


def batch_command(submissions: Path, out: Path, assignments: Sequence[str], jobs: int) -> Command:
    chosen = [word for name in assignments for word in ("-a", name)]
    return [GRADER, "batch", submissions, *chosen, "--out", out, "-j", jobs]


def results(out: Path) -> list[Result]:
    return [Result.from_json(file.read_bytes()) for file in sorted(out.glob("feedback/*.json"))]


def check_scores(result: Result) -> dict[str, float]:
    return {
        check_name(exercise.name, index): check.score
        for exercise in result.exercises()
        for index, check in enumerate(exercise.checks)
    }


def confirm_marks(graded: Sequence[Result], right: int) -> None:
    """End the benchmark unless the work was confined and just the right ones got full marks."""
    if unconfined := [each.student for each in graded if each.provenance.confinement == "none"]:
        sys.exit(f"The work of {unconfined[0]} ran unconfined, so the time would flatter us.")
    full = sum(
        all(check.status == "passed" for exercise in each.exercises() for check in exercise.checks)
        for each in graded
    )
    if full != right:
        sys.exit(f"{full} submissions earned full marks, but {right} are right.")
