"""The grading of one student as a job, which any executor can run in any process."""

import sys
import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from grader.course.layout import PUBLIC_PACKAGE, Course
from grader.results import Result
from grader.running.runner import Runner
from grader.work import Work

if TYPE_CHECKING:
    from grader.key.keys import Keys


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
    from grader.key.keys import Keys

    keys = Keys(order.course, order.seed)
    for name in order.assignments:
        keys.scoring(name)
    return keys


_thread = threading.local()


def grade_student(order: Order, student: str, work: Work) -> Graded:
    from grader.grading.submission import Grader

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
