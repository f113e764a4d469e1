"""Stopping a `batch` whose course, seed or download does not belong with the stored results."""

from collections.abc import Collection
from pathlib import Path

from grader.course.layout import Course
from grader.course.seed import seed_id
from grader.errors import UsageError
from grader.store.results_folder import ResultsFolder


def insist_on_one_course(folder: ResultsFolder, course: Course) -> None:
    stored = folder.any_stored()
    if stored and stored.provenance.course != course.settings.name:
        raise UsageError(
            f"{folder.path} was graded for the course {stored.provenance.course!r}, but this run "
            f"found {course.settings.name!r} in {course.root}. Name the course's folder with "
            "--course, or choose another --out."
        )


def insist_on_one_seed(folder: ResultsFolder, seed: str) -> None:
    stored = folder.any_stored()
    if stored and stored.provenance.seed_id != seed_id(seed):
        raise UsageError(
            f"{folder.path} was graded under another secret seed ({stored.provenance.seed_id}; "
            f"yours is {seed_id(seed)}), so scores could move. Get that seed with `grader seed`, "
            "or pass --new-seed to grade everyone again under yours."
        )


def insist_on_the_whole_class(
    folder: ResultsFolder, download: Path, students: set[str], assignments: Collection[str]
) -> None:
    """With a roster, whoever is not among the download's `students` has handed in nothing."""
    stored = set(folder.students())
    gone = sum(folder.has_work(student, assignments) for student in stored - students)
    if not gone:
        return
    kept = sum(folder.has_work(student, assignments) for student in stored & students)
    if gone > kept:
        raise UsageError(
            f"{download} lacks {gone:,} of the {gone + kept:,} students whose work is graded in "
            f"{folder.path}, and they would count as having handed in nothing. Use the full "
            "download, with any new files put into it, or choose another --out."
        )
