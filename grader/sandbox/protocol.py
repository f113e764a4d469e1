"""What passes between the grader and the process that runs a student's code.

Requests are pickled, as the grader is trusted. Replies are JSON of the types below and of limited
size, as the student's code can forge any of them. None of them is a verdict.
"""

import io
import struct
import sys
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from grader.model.limits import Limits

HEADER = struct.Struct("!I")  # each message's length

# Parts of the standard library that do something when they are imported.
_PROGRAMS = {"antigravity", "idlelib", "turtledemo"}


def framed(message: bytes) -> bytes:
    return HEADER.pack(len(message)) + message


class Cell(NamedTuple):
    """A notebook's code cell, counted from 1 among all its cells, or a whole .py file (0)."""

    number: int
    text: str

    @staticmethod
    def of(number: int, content: bytes) -> "Cell":
        return Cell(number, io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", "replace").read())


@dataclass
class Program:
    """A student's code for one assignment."""

    main: str  # the file that holds the answers
    files: dict[str, list[Cell]]
    modules: dict[str, str]  # the dotted names by which files can be imported


@dataclass(frozen=True)
class Rules:
    """What holds for every submission to a course."""

    course_root: str
    public_package: str
    staff_package: str
    public_modules: tuple[str, ...]  # those of the public package that are not stubs
    packages: tuple[str, ...]
    limits: Limits
    confine: bool

    def allows(self, module: str) -> bool:
        """Whether the module is the standard library's, a listed package's or the course's."""
        top, *rest = module.split(".")
        if "__main__" in rest:
            return False
        if top == self.public_package:
            return not rest or rest[0] in self.public_modules
        return top in self.packages or (top in sys.stdlib_module_names and top not in _PROGRAMS)


@dataclass
class Trial:
    """One exercise on some cases. Each call is a pickled method and pickled arguments."""

    exercise: str
    parameters: tuple[str, ...]
    calls: list[tuple[bytes, bytes]]


@dataclass
class RunTrials:
    """Answered by one `Observation` for each call."""

    program: Program
    trials: list[Trial]
    careful: bool  # reply after each call, rather than after each trial
    hurried: bool  # give each reply only a short time
    detailed: bool  # keep prints and remarks
    abandoned: dict[str, "Stop"] = field(default_factory=dict)  # steps that ended a process


@dataclass
class ReadNotebook:
    """Answered by an `Observation` whose value is the code cells."""

    content: bytes


@dataclass
class Survey:
    """Answered by an `Observation` whose value lists the names that hold more than a stub."""

    file: str
    cells: list[Cell]
    abandoned: dict[str, "Stop"] = field(default_factory=dict)


Request = RunTrials | ReadNotebook | Survey

StopKind = Literal[
    "not_started",
    "syntax",
    "signature",
    "raised",
    "breach",  # of a driver's rule
    "unusable",  # the result is not plain data
    "blocked",
    "memory",
    "timeout",
    "crash",
    "skipped",
]


class Stop(Struct, frozen=True):
    kind: StopKind
    message: str = ""
    tag: str = ""  # the exception's type, or the rule that was breached
    traceback: str = ""


class Stopped(Exception):
    """Carries a stop that is already put into words."""

    def __init__(self, stop: Stop) -> None:
        super().__init__(stop.message)
        self.stop = stop


class Observation(Struct, tag=True, omit_defaults=True):
    value: Any = None
    stop: Stop | None = None
    output: str = ""
    remark: str = ""  # a syntax error nearby, which may be why the value is wrong


class Ready(Struct, tag=True):
    """Sent before any of the student's work is read, so that it cannot be forged."""

    confinement: str


class Needs(Struct, tag=True):
    """A module that may be used is not loaded, and no file can be opened: start again with it."""

    module: str


class Entering(Struct, tag=True):
    """A step of loading begins (or, with no name, ends). If it ends the process, it is left out."""

    step: str = ""


class Stuck(Struct, tag=True):
    """Where the code is, when asked just before it is stopped."""

    traceback: str


Reply = Observation | Ready | Needs | Entering | Stuck
