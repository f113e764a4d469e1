"""Drives the gradebook as `grader batch` does, with made-up results."""

import csv
import io

import pytest

from grader.gradebook.book import Gradebook
from grader.model.result import AssignmentResult, CheckResult, ExerciseResult, Provenance, Result

COURSE = {"prediction": {"td_zero": 4, "td_lambda": 6}, "control": {"sarsa": 10}}


def make_result(student, shares, graded, work_hash):
    """A result with a share of every exercise: None for no work, "fault" for a grader fault."""
    assignments = []
    for name in graded:
        share = shares.get(name) if isinstance(shares, dict) else shares
        status = {None: "not_started", "fault": "grader_fault", 1: "passed"}.get(share, "failed")
        earned = 0 if share in (None, "fault") else share
        exercises = [
            ExerciseResult(
                name=exercise,
                status=status,
                score=points * earned,
                max_score=points,
                checks=[
                    CheckResult(title="t", status=status, score=points * earned, max_score=points)
                ],
            )
            for exercise, points in COURSE[name].items()
        ]
        assignments.append(
            AssignmentResult(
                name=name,
                score=10 * earned,
                max_score=10,
                file=None if share is None else f"{name}.py",
                work_hash=work_hash,
                exercises=exercises,
            )
        )
    provenance = Provenance(
        grader_version="0",
        course="c",
        course_version="0",
        key="secret",
        seed_id="s",
        confinement="none",
    )
    return Result(
        student=student,
        score=sum(assignment.score for assignment in assignments),
        max_score=10 * len(graded),
        assignments=assignments,
        provenance=provenance,
    )


class Desk:
    """An instructor's folder. `run` takes each file as its content or its path."""

    def __init__(self, folder):
        self.folder = folder
        self.out = folder / "results"
        self.results = {}

    def run(
        self,
        platform,
        work,
        *,
        graded=("prediction",),
        work_hash="first",
        stored=False,
        chosen=False,
        **files,
    ):
        paths = dict.fromkeys(("roster", "policy", "overrides"))
        for option, content in files.items():
            paths[option] = content
            if isinstance(content, str | bytes):
                paths[option] = self.folder / f"{option}.{'toml' if option == 'policy' else 'csv'}"
                paths[option].write_bytes(content.encode() if isinstance(content, str) else content)
        self.book = Gradebook(self.out, platform, list(work), COURSE, **paths)
        for submission in [*work, *self.book.absent]:
            student = submission.student
            fresh = make_result(student, work.get(submission), graded, work_hash)
            result = Result.from_json(self.results[student].to_json()) if stored else fresh
            self.results[student] = self.book.adjust(result, submission)
            self.book.add(self.results[student], submission)
        self.written = [path.name for path in self.book.write(self.page, chosen=chosen)]
        self.attention = "\n".join(self.book.attention.lines())
        self.routine = "\n".join(self.book.routine)
        with (self.out / "gradebook.csv").open(encoding="utf-8", newline="") as file:
            self.rows = {row["student"]: row for row in csv.DictReader(file)}
        return {student: row["score"] for student, row in self.rows.items()}

    def page(self, student):
        path = self.folder / "pages" / f"{student}.html"
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"<p>{student}</p>", encoding="utf-8")
        return path

    def column(self, name, title, separator=",", encoding="utf-8-sig"):
        text = (self.out / name).read_bytes().decode(encoding)
        rows = csv.DictReader(io.StringIO(text, newline=""), delimiter=separator)
        return [row[title] for row in rows]


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)
