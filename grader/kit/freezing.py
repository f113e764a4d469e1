"""Working out the practice keys in full, one exercise to a core."""

from collections.abc import Sequence
from concurrent.futures import Executor

from tqdm import tqdm

from grader.course.importing import blaming_author
from grader.course.key.building import PRACTICE_SEED, Assignment
from grader.course.key.storing import StoredExercise, freeze
from grader.steady import steadily


def frozen_keys(
    assignments: Sequence[Assignment], pool: Executor
) -> dict[str, list[StoredExercise]]:
    jobs = [
        (assignment.name, pool.submit(steadily, _frozen, assignment, exercise))
        for assignment in assignments
        for exercise in assignment.checks
    ]
    keys: dict[str, list[StoredExercise]] = {assignment.name: [] for assignment in assignments}
    # disable=None hides the bar unless it goes to a terminal.
    for name, job in tqdm(jobs, "Working out answers", unit="exercise", leave=False, disable=None):
        keys[name].append(job.result())
    return keys


def _frozen(assignment: Assignment, exercise: str) -> StoredExercise:
    key = assignment.key(PRACTICE_SEED)
    with blaming_author(assignment.course):
        return freeze(key[exercise])
