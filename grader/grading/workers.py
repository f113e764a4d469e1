"""Grading a class in worker processes, a few students at a time, and again if a worker dies."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING

from grader.course.layout import PUBLIC_PACKAGE, Course
from grader.errors import GraderError
from grader.model.limits import MB
from grader.model.result import Result
from grader.model.work import Submission, Work
from grader.sandbox.host.runner import Runner

if TYPE_CHECKING:
    from grader.course.key.keys import Keys

JOBS_PER_WORKER = 4
MAX_BYTES_IN_FLIGHT = 64 * MB
MAX_FRUITLESS_STARTS = 10


@dataclass(frozen=True)
class Order:
    """What is the same for every student of a run."""

    course: Course
    assignments: tuple[str, ...]
    seed: str
    sandbox: bool

    def __repr__(self) -> str:
        return f"Order({self.course.settings.name})"  # keeps the seed out of logs


@dataclass
class Graded:
    result: Result
    listing: dict[str, str]


@lru_cache(maxsize=1)
def keys_for(order: Order) -> "Keys":
    from grader.course.key.keys import Keys

    keys = Keys(order.course, order.seed)
    for name in order.assignments:
        keys.scoring(name)
    return keys


_thread = threading.local()


def grade_student(order: Order, student: str, work: Work) -> Graded:
    from grader.grading.grader import Grader

    if getattr(_thread, "order", None) != order:
        if hasattr(_thread, "runner"):
            _thread.runner.close()
        _thread.runner = Runner(order.course, confine=order.sandbox, insist=order.sandbox)
        keys_for(order)
        # The keys have imported what their cases need. The rest loads in the child that wants it.
        needed = (name for name in sys.modules if name.startswith(f"{PUBLIC_PACKAGE}."))
        _thread.runner.prepare_for_a_class(list(needed))
        _thread.order = order
    grader = Grader(keys_for(order), _thread.runner)
    programs = grader.open(work)
    return Graded(grader.grade(student, programs, order.assignments), programs.listing())


@dataclass(eq=False)
class Job:
    submission: Submission
    work: Work
    inputs_hash: str

    @property
    def size(self) -> int:
        return sum(map(len, self.work.files.values()))


@dataclass
class Workers:
    executor: Executor
    count: int
    grade: Callable[[Order, str, Work], Graded] = grade_student


StartWorkers = Callable[[Order], AbstractContextManager[Workers]]


def local_workers(count: int | None) -> StartWorkers:
    @contextmanager
    def start(order: Order) -> Iterator[Workers]:
        from grader.pool import process_pool, usable_cores

        keys_for(order)  # once, for all the workers to inherit
        with process_pool(count) as pool:
            yield Workers(pool, count or usable_cores())

    return start


def dispatch(
    order: Order, jobs: Iterable[Job], start: StartWorkers
) -> Iterator[tuple[Job, Graded]]:
    """Each job with its outcome, as they finish. No worker starts unless there is a job."""
    upcoming = iter(jobs)
    unfinished = dict.fromkeys(job for job in [next(upcoming, None)] if job)
    fruitless = 0
    while unfinished:
        try:
            with start(order) as workers:
                for job, graded in _feed(
                    order, workers, chain(list(unfinished), upcoming), unfinished
                ):
                    fruitless = 0
                    yield job, graded
        except BrokenExecutor as error:
            fruitless += 1
            if fruitless == MAX_FRUITLESS_STARTS:
                raise GraderError(
                    "The grader's workers keep dying; the machine may be short of memory. Results "
                    "so far are kept: run the command again, with a smaller -j."
                ) from error


def _feed(
    order: Order, workers: Workers, jobs: Iterable[Job], unfinished: dict[Job, None]
) -> Iterator[tuple[Job, Graded]]:
    running: dict[Future[Graded], Job] = {}

    def collect() -> Iterator[tuple[Job, Graded]]:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            graded = future.result()
            job = running.pop(future)
            del unfinished[job]
            yield job, graded

    for job in jobs:
        unfinished[job] = None
        running[workers.executor.submit(workers.grade, order, job.submission.student, job.work)] = (
            job
        )
        while len(running) >= JOBS_PER_WORKER * workers.count or (
            len(running) >= workers.count
            and sum(job.size for job in running.values()) > MAX_BYTES_IN_FLIGHT
        ):
            yield from collect()
    while running:
        yield from collect()
