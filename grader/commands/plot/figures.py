"""`grader plot`: the course's figures, drawn with one's own functions."""

import math
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from grader.commands.plot.drawing import FIGURES_MODULE, Order
from grader.course.importing import import_from
from grader.course.layout import PUBLIC_PACKAGE, Course
from grader.errors import CourseError, UsageError, unknown
from grader.figures import Figure, figures_of
from grader.grading.checker import Checker
from grader.model.result import ExerciseResult
from grader.sandbox.host.processes import Piped
from grader.sandbox.host.runner import MAX_ABANDONED, STARTING_SECONDS, rules_for
from grader.sandbox.host.session import Ended, Session
from grader.sandbox.protocol import Entering, Observation, Program, Stop


class Plotted(NamedTuple):
    name: str
    state: Literal["drawn", "waiting", "failed"]
    words: str


def plot_figures(checker: Checker, names: Sequence[str], out: Path) -> Iterator[Plotted]:
    """Draw the named figures, or all. The checks run first, to tell what is fit to be run."""
    figures = _chosen(checker.course, names)
    if find_spec("matplotlib") is None:
        raise UsageError("Figures need matplotlib (the `plot` extra). Run: pip install matplotlib")
    work = checker.read()
    checker.assignments_in(work)
    programs = checker.grader.open(work)
    homes = {name: home for home, own in checker.course.functions.items() for name in own}
    needed = {name for figure in figures for name in figure.needs if name in homes}
    found = [home for home in programs.candidates if any(homes[name] == home for name in needed)]
    graded = checker.grader.grade("", programs, found, needed)
    results = {exercise.name: exercise for exercise in graded.exercises()}

    with _Easel(checker.course) as easel:
        for figure in figures:
            if obstacle := _obstacle(figure, results, homes):
                yield obstacle
                continue
            files = {name: programs.chosen(homes[name]) or "" for name in figure.needs}
            path = _prepared(out) / f"{figure.name}.png"
            stop = easel.draw(figure, {n: programs.program(f) for n, f in files.items()}, path)
            if stop:
                yield _failed(figure, stop.message, stop.traceback)
            else:
                doubts = [_doubt(name) for name in figure.needs if results[name].status != "passed"]
                yield Plotted(figure.name, "drawn", "\n".join([f"wrote {path}", *doubts]))


def _chosen(course: Course, names: Sequence[str]) -> list[Figure]:
    known: dict[str, Figure] = {}
    if any((course.public / file).exists() for file in ("figures.py", "figures/__init__.py")):
        known = {figure.name: figure for figure in figures_of(import_from(course, FIGURES_MODULE))}
    if not known:
        raise UsageError(f"{course.title} has no figures (in {PUBLIC_PACKAGE}/figures.py).")
    for name in names:
        if name not in known:
            if Path(name).suffix in (".py", ".ipynb"):
                raise UsageError(f"{name} is not a figure. To use that file, say: --path {name}")
            raise unknown("figure", name, known)
    return [known[name] for name in dict.fromkeys(names or known)]


def _prepared(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(
            f"Cannot make the folder {folder}: {error.strerror}. Name another with --out."
        ) from error
    return folder


def _obstacle(
    figure: Figure, results: dict[str, ExerciseResult], homes: dict[str, str]
) -> Plotted | None:
    missing = [
        f"{name} ({f'in {homes[name]}' if name in homes else 'not released yet'})"
        for name in figure.needs
        if name not in results or results[name].status == "not_started"
    ]
    if missing:
        return Plotted(figure.name, "waiting", f"waiting for {' and '.join(missing)}")
    for exercise in map(results.__getitem__, figure.needs):
        stopped = [c for c in exercise.checks if c.status in ("timeout", "blocked")]
        if all(check.status == "error" for check in exercise.checks):
            stopped = exercise.checks
        if stopped:
            check = next((check for check in stopped if check.example), stopped[0])
            where = check.example.traceback if check.example else ""
            return _failed(figure, f"{exercise.name}: {check.message}", where)
    return None


def _failed(figure: Figure, message: str, where: str) -> Plotted:
    return Plotted(figure.name, "failed", f"not drawn\n{message}\n{where}".strip())


def _doubt(exercise: str) -> str:
    return f"It may mislead, since {exercise} fails a check. See: grader check -k {exercise}"


class _Easel:
    """The process that draws. One that had to be stopped is replaced for the next figure."""

    def __init__(self, course: Course) -> None:
        limits = course.settings.limits
        # One call for a figure is as long as a whole exercise, and matplotlib needs room too.
        limits = replace(
            limits,
            call_seconds=limits.exercise_seconds,
            idle_seconds=STARTING_SECONDS,
            memory_mb=2 * limits.memory_mb,
        )
        settings = replace(course.settings, limits=limits)
        self._rules = rules_for(Course(course.root, settings), confine=False)
        self._step_seconds = course.settings.limits.call_seconds
        self._abandoned: dict[str, Stop] = {}
        self._session: Session | None = None

    def __enter__(self) -> "_Easel":
        return self

    def __exit__(self, *_: object) -> None:
        if self._session:
            self._session.end()
            self._session = None

    def draw(self, figure: Figure, programs: dict[str, Program], path: Path) -> Stop | None:
        session = self._session = self._session or self._start()
        order = Order(figure.name, programs, path.absolute(), self._abandoned)
        session.process.send(pickle.dumps(order))
        step = ""
        try:
            while True:
                session.restart_clock()
                seconds = self._step_seconds if step else self._rules.limits.call_seconds
                reply = session.receive(seconds, math.inf)
                if isinstance(reply, Observation):
                    break
                step = reply.step if isinstance(reply, Entering) else step
        except Ended as ended:
            self.__exit__()
            if not step or len(self._abandoned) == MAX_ABANDONED:
                return ended.stop
            self._abandoned[step] = ended.stop  # top-level code, which may be scratch work
            return self.draw(figure, programs, path)
        if reply.value:
            raise CourseError(reply.value)
        return reply.stop

    def _start(self) -> Session:
        python = subprocess.Popen(
            [sys.executable, "-m", Order.__module__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=Path.cwd().anchor,  # so that a student's random.py shadows nothing
            # Ctrl-C is for the grader, which then ends this process.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        process = Piped(python)
        process.send(pickle.dumps(self._rules))
        return Session(process, self._rules.limits)
