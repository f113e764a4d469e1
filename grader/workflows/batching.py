"""`grader batch`: a whole class, on the secret key."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import msgspec
from tqdm import tqdm

from grader.course.layout import Course, find_course
from grader.course.seed import secret_seed, seed_id
from grader.errors import UsageError
from grader.gradebook.book import Gradebook
from grader.grading.candidates import candidates
from grader.intake.download import Download, open_download
from grader.render.class_report import ClassReport
from grader.results import Result
from grader.storage import write_whole
from grader.version import __version__
from grader.work import Submission, Work, digest
from grader.workflows.dispatch import Job, StartWorkers, dispatch, local_workers
from grader.workflows.jobs import Order
from grader.workflows.results_folder import ResultsFolder


@dataclass
class BatchSummary:
    graded: int = 0
    unchanged: int = 0  # students whose stored result still held
    faults: int = 0  # students who have no grade, through a fault of the grader
    moved: dict[str, tuple[float, float]] = field(default_factory=dict)  # old and new scores
    overview: str = ""
    files: list[Path] = field(default_factory=list)


def grade_class(
    submissions: Path,
    out: Path = Path("results"),
    *,
    assignments: Sequence[str] = (),
    jobs: int | None = None,
    sandbox: bool = True,
    roster: Path | None = None,
    policy: Path | None = None,
    overrides: Path | None = None,
    new_seed: bool = False,
    course: Path | None = None,
    workers: StartWorkers | None = None,
    tell: Callable[[str], None] = lambda _: None,
) -> BatchSummary:
    found = find_course(course, work=submissions)
    found.require_staff("batch")
    names = found.select(assignments)
    if submissions.is_dir() and submissions.resolve() == out.resolve():
        raise UsageError("The results need a folder of their own. Choose another with --out.")
    with open_download(submissions, found.settings.limits, skip=[out]) as download:
        names = names or _handed_in(found, download, submissions)
        order = Order(found, tuple(names), secret_seed(found), sandbox)
        folder = ResultsFolder(out)
        with folder.held(tell):
            if not new_seed:
                _insist_on_one_seed(folder, order.seed)
            book = Gradebook(
                out,
                download.platform,
                download.submissions,
                {name: _Points(found, name) for name in found.functions},
                roster=roster,
                policy=policy,
                overrides=overrides,
            )
            return _Run(order, download, folder, book).complete(workers or local_workers(jobs))


class _Run:
    def __init__(
        self, order: Order, download: Download, folder: ResultsFolder, book: Gradebook
    ) -> None:
        self._order = order
        self._download = download
        self._folder = folder
        self._book = book
        self._class = [*download.submissions, *book.absent]
        self._report = ClassReport(order.course.title)
        self._summary = BatchSummary()
        self._old_scores: dict[str, float] = {}
        tqdm.monitor_interval = 0  # no thread, as the workers are forked
        self._bar = tqdm(total=len(self._class), unit=" students", disable=None, leave=False)

    def complete(self, workers: StartWorkers) -> BatchSummary:
        folder, summary = self._folder, self._summary
        folder.set_aside_others({each.student for each in self._class}, self._order.assignments)
        with self._bar:
            for job, graded in dispatch(self._order, self._changed(), workers):
                graded.result.provenance.inputs_hash = job.inputs_hash
                folder.store_code(job.submission.student, graded.listing)
                self._enter(graded.result, job.submission)
                summary.graded += 1
        summary.files = [*self._book.write(folder.page), folder.report]
        attention = [*self._download.unassigned, *self._book.attention]
        if folder.set_aside:
            attention.append(
                f"Earlier results for other students or assignments ({folder.set_aside}) were "
                f"moved to {folder.earlier}."
            )
        write_whole(folder.report, self._report.html(attention))
        summary.overview = self._report.summary(attention)
        summary.moved = dict(sorted(summary.moved.items()))
        return summary

    def _changed(self) -> Iterator[Job]:
        """The work that needs grading. The rest is entered from its stored result on the way."""
        absent = {submission.student for submission in self._book.absent}
        for submission in self._class:
            student = submission.student
            work = Work() if student in absent else self._download.read(submission)
            job = Job(submission, work, self._inputs_hash(work))
            stored = self._folder.stored(student)
            if stored is None or stored.has_fault:
                yield job
                continue
            self._old_scores[student] = stored.score
            if stored.provenance.inputs_hash == job.inputs_hash and self._folder.has_code(student):
                self._enter(stored, submission)
                self._summary.unchanged += 1
            else:
                yield job

    def _inputs_hash(self, work: Work) -> str:
        order = self._order
        grading = (
            __version__,
            order.course.version,
            order.assignments,
            seed_id(order.seed),
            order.sandbox,
        )
        files = sorted((path, digest(content)) for path, content in work.files.items())
        return digest(msgspec.json.encode((grading, files, work.notes)))[:32]

    def _enter(self, raw: Result, submission: Submission) -> None:
        result = self._book.adjust(raw, submission)
        self._folder.store(result)
        self._book.add(result, submission)
        self._report.add(result)
        self._summary.faults += result.has_fault
        old_score = self._old_scores.pop(result.student, result.score)
        if old_score != result.score and not result.has_fault:
            self._summary.moved[result.student] = (old_score, result.score)
        self._bar.update()


class _Points(Mapping[str, float]):
    """An assignment's exercises, whose checks are imported only if their points are asked for."""

    def __init__(self, course: Course, name: str) -> None:
        self._course = course
        self._name = name

    @cached_property
    def _points(self) -> dict[str, float]:
        from grader.key.building import Assignment

        checks = Assignment(self._course, self._name).checks
        return {name: sum(check.points for check in checks.get(name, ())) for name in self}

    def __getitem__(self, exercise: str) -> float:
        return self._points[exercise]

    def __iter__(self) -> Iterator[str]:
        return iter(self._course.functions[self._name])

    def __len__(self) -> int:
        return len(self._course.functions[self._name])


def _handed_in(course: Course, download: Download, place: Path) -> list[str]:
    names: set[str] = set()
    for submission in download.submissions:
        names.update(candidates(course, download.read(submission)))
        if len(names) == len(course.functions):
            break
    if not names:
        expected = ", ".join(f"{name}.py" for name in course.functions)
        raise UsageError(
            f"No one in {place} handed in work on {course.title} ({expected}). Check the path, or "
            "name the assignment with -a to give everyone a result all the same."
        )
    return [name for name in course.functions if name in names]


def _insist_on_one_seed(folder: ResultsFolder, seed: str) -> None:
    stored = next(filter(None, map(folder.stored, folder.students())), None)
    if stored and stored.provenance.seed_id != seed_id(seed):
        raise UsageError(
            f"{folder.path} was graded under another secret seed ({stored.provenance.seed_id}; "
            f"yours is {seed_id(seed)}), so scores could move. Get that seed with `grader seed`, "
            "or pass --new-seed to grade everyone again under yours."
        )
