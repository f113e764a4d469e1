"""`grader batch`: a whole class, on the secret key."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import msgspec
from tqdm import tqdm

from grader.course.finding import find_course
from grader.course.layout import Course
from grader.course.seed import secret_seed, seed_id
from grader.errors import UsageError
from grader.gradebook.attention import Rank, listed
from grader.gradebook.book import Gradebook
from grader.gradebook.memory import Memory
from grader.grading.workers import Job, Order, StartWorkers, dispatch, local_workers, place_order
from grader.intake.candidates import candidates
from grader.model.result import Provenance, Result
from grader.model.work import Work, digest
from grader.platforms.download import Download, open_download
from grader.render.class_report import ClassReport
from grader.storage import write_whole
from grader.store import mixups
from grader.store.results_folder import ResultsFolder
from grader.version import __version__

MOST_OF_A_KIND = 5  # lines in the summary, where each student or row can add one
OTHER_CASES = (
    "The course and the seed are as before, but the cases or their answers are not: numpy may have "
    "changed, or a file that the checks read. Everyone was graded again on the new cases."
)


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
    folder = ResultsFolder(out)
    mixups.insist_on_one_course(folder, found)
    found.require_staff("batch")
    names = found.select(assignments)
    if submissions.is_dir() and submissions.resolve() == out.resolve():
        raise UsageError("The results need a folder of their own. Choose another with --out.")
    with open_download(submissions, found.settings.limits, skip=[out]) as download:
        names = names or _handed_in(found, download, submissions)
        order = place_order(found, names, secret_seed(found), sandbox)
        with folder.held(tell):
            if not new_seed:
                mixups.insist_on_one_seed(folder, order.seed)
            if Memory.load(out).will_use("roster", roster):
                students = {each.student for each in download.submissions}
                mixups.insist_on_the_whole_class(folder, submissions, students, names)
            book = Gradebook(
                out,
                download.platform,
                download.submissions,
                {name: _Points(found, name) for name in found.assignments},
                roster=roster,
                policy=policy,
                overrides=overrides,
            )
            run = _Run(order, download, folder, book)
            return run.complete(workers or local_workers(jobs), chosen=bool(assignments))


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
        self._has_other_cases = False
        tqdm.monitor_interval = 0  # no thread, as the workers are forked
        self._bar = tqdm(total=len(self._class), unit=" students", disable=None, leave=False)

    def complete(self, workers: StartWorkers, *, chosen: bool) -> BatchSummary:
        folder, summary = self._folder, self._summary
        self._set_aside()
        with self._bar:
            for job, graded in dispatch(self._order, self._changed(), workers):
                graded.result.provenance.inputs_hash = job.inputs_hash
                folder.store_code(job.submission.student, graded.listing)
                self._enter(graded.result, job)
                summary.graded += 1
        summary.files = [*self._book.write(folder.page, chosen=chosen), folder.report]
        attention = self._book.attention
        if self._has_other_cases:
            attention.add(OTHER_CASES, Rank.CLASS)
        for line in self._download.unassigned:
            attention.add(line, kind="nobody's file")
        write_whole(folder.report, self._report.html(attention.lines()))
        summary.overview = self._report.summary(attention.lines(MOST_OF_A_KIND), self._book.routine)
        summary.moved = dict(sorted(summary.moved.items()))
        return summary

    def _set_aside(self) -> None:
        folder, names, tell = self._folder, self._order.assignments, self._book.attention.add
        present = {each.student for each in self._download.submissions}
        gone = {s for s in folder.students() if s not in present and folder.has_work(s, names)}
        folder.set_aside_others({each.student for each in self._class} - gone, names)
        if folder.set_aside:
            tell(
                f"Earlier results for other students or assignments ({folder.set_aside:,}) "
                f"were moved to {folder.earlier}, with the old gradebook and files to upload.",
                Rank.CLASS,
            )
        if folder.damaged:
            self._book.routine.append(
                f"Results that could not be read ({folder.damaged:,}) were moved to "
                f"{folder.earlier}, and made again."
            )
        if gone:
            tell(
                f"Graded before, but not in this download: {listed(gone)}. "
                "If their work should count, run again on the full download.",
                Rank.CLASS,
            )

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
            self._has_other_cases |= _had_other_cases(stored.provenance, self._order)
            if stored.provenance.inputs_hash == job.inputs_hash and self._folder.has_code(student):
                self._enter(stored, job)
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
            order.fingerprints,
        )
        files = sorted((path, digest(content)) for path, content in work.files.items())
        return digest(msgspec.json.encode((grading, files, work.notes)))[:32]

    def _enter(self, raw: Result, job: Job) -> None:
        submission = job.submission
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
        from grader.course.key.building import Assignment

        checks = Assignment(self._course, self._name).checks
        return {name: sum(check.points for check in checks.get(name, ())) for name in self}

    def __getitem__(self, exercise: str) -> float:
        return self._points[exercise]

    def __iter__(self) -> Iterator[str]:
        return (exercise.name for exercise in self._course.assignments[self._name])

    def __len__(self) -> int:
        return len(self._course.assignments[self._name])


def _had_other_cases(stored: Provenance, order: Order) -> bool:
    before = stored.grader_version, stored.course_version, stored.seed_id
    if before != (__version__, order.course.version, seed_id(order.seed)):
        return False
    now = zip(order.assignments, order.fingerprints, strict=True)
    return any(stored.fingerprints.get(name, new) != new for name, new in now)


def _handed_in(course: Course, download: Download, place: Path) -> list[str]:
    names: set[str] = set()
    for submission in download.submissions:
        names.update(candidates(course, download.read(submission)))
        if len(names) == len(course.assignments):
            break
    if not names:
        expected = ", ".join(f"{name}.py" for name in course.assignments)
        raise UsageError(
            f"No one in {place} handed in work on {course.title} ({expected}). Check the path, "
            "name another course with --course, or name the assignment with -a to give everyone a "
            "result all the same."
        )
    return [name for name in course.assignments if name in names]
