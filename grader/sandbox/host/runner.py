"""Getting a request answered by a fresh child, however often it has to start again."""

import pickle
import pkgutil
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from grader.course.layout import PUBLIC_PACKAGE, STAFF_PACKAGE, Course
from grader.errors import UsageError
from grader.sandbox.host.processes import SandboxError, make_launcher
from grader.sandbox.host.session import FORGED, Ended, Session
from grader.sandbox.protocol import (
    Entering,
    Needs,
    Observation,
    ReadNotebook,
    Ready,
    Request,
    Rules,
    RunTrials,
    Stop,
)

HURRIED_SECONDS = 0.5
STARTING_SECONDS = 60
MAX_MODULES = 50
MAX_ABANDONED = 10
MAX_ATTEMPTS = 3

NOTEBOOK_READER = "grader.loader.notebooks"
_PARSERS = (NOTEBOOK_READER, "grader.loader.recovery")
# Worth loading for everyone. A student's choice of any other module stays in their own child.
_COMMON = """
    array bisect cmath decimal fractions heapq json logging pprint statistics string timeit
    unicodedata numpy.ma numpy.typing
"""
_COMMON_MODULES = frozenset(_COMMON.split())
_TOO_MANY_MODULES = Stop("blocked", "The code imports too many modules.")


@dataclass
class Lessons:
    """What earlier children showed that a program needs, or cannot get through."""

    modules: list[str] = field(default_factory=list)
    abandoned: dict[str, Stop] = field(default_factory=dict)


def rules_for(course: Course, confine: bool) -> Rules:
    found = (module.name for module in pkgutil.iter_modules([str(course.public)]))
    return Rules(
        str(course.root),
        PUBLIC_PACKAGE,
        STAFF_PACKAGE,
        tuple(name for name in found if name not in course.functions),
        course.settings.packages,
        course.settings.limits,
        confine,
    )


class Runner:
    def __init__(self, course: Course, *, confine: bool = True, insist: bool = False) -> None:
        """With `insist`, nothing is run unless it is confined."""
        self.rules = rules_for(course, confine)
        self._public = course.public
        self._insist = insist
        self._for_a_class = False
        self._confinement = ""
        self._warm: set[str] = set()
        self._launcher = make_launcher(self.rules)

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._launcher.close()

    @property
    def confinement(self) -> str:
        if not self._confinement:
            self.ask(None, Lessons())
        return self._confinement

    def anticipate(self, files: Mapping[str, bytes]) -> None:
        """Start loading what these files are likely to need, while the key is built."""
        pattern = rf"from ({PUBLIC_PACKAGE}\.\w+) import".encode()
        for path, content in files.items():
            self.warm(name.decode() for name in re.findall(pattern, content))
            self.warm([NOTEBOOK_READER] if path.lower().endswith(".ipynb") else [])

    def prepare_for_a_class(self, modules: Iterable[str]) -> None:
        """Load these and the common modules now, and no more for whatever a child asks.

        What is loaded then says nothing of another student's code, or of a secret case.
        """
        self.warm([*modules, *_COMMON_MODULES])
        self._for_a_class = True

    def warm(self, modules: Iterable[str]) -> None:
        new = {name for name in modules if name not in self._warm and self._is_shareable(name)}
        if new:
            self._warm |= new
            self._launcher.warm(sorted(new))

    def ask(
        self, request: Request | None, lessons: Lessons
    ) -> tuple[list[Observation], Stop | None]:
        """The observations that arrive, and what ended the child if that was before the last."""
        faults = 0
        while True:
            try:
                with self._session(lessons) as session:
                    answer = self._converse(session, request, lessons) if request else ([], None)
                if answer is not None:
                    return answer
            except SandboxError:
                faults += 1
                self._launcher.close()
                self._launcher = make_launcher(self.rules)
                self._launcher.warm(sorted(self._warm))
                if faults == MAX_ATTEMPTS:
                    raise

    @contextmanager
    def _session(self, lessons: Lessons) -> Iterator[Session]:
        session = Session(self._launcher.launch(), self.rules.limits)
        try:
            session.process.send(pickle.dumps(lessons.modules))
            try:
                ready = session.receive(STARTING_SECONDS, STARTING_SECONDS)
            except Ended as ended:
                raise SandboxError("A process for the code could not be started.") from ended
            assert isinstance(ready, Ready)
            if self._insist and ready.confinement == "none":
                raise UsageError(
                    "Students' code cannot be confined here. That takes Linux (WSL 2, a virtual "
                    "machine or a container will do) with libseccomp (`apt install libseccomp2`). "
                    "To run it unconfined, with all your rights, pass --no-sandbox."
                )
            self._confinement = ready.confinement
            yield session
        finally:
            session.end()

    def _converse(
        self, session: Session, request: Request, lessons: Lessons
    ) -> tuple[list[Observation], Stop | None] | None:
        """None if the child taught something that a new one should start with."""
        limits = self.rules.limits
        due, seconds = 1, limits.call_seconds
        if isinstance(request, RunTrials):
            session.expect_answers()
            due = sum(len(trial.calls) for trial in request.trials)
            seconds = min(seconds, HURRIED_SECONDS) if request.hurried else seconds
        if not isinstance(request, ReadNotebook):
            request.abandoned = lessons.abandoned
        session.process.send(pickle.dumps(request))
        session.restart_clock()
        observations: list[Observation] = []
        step = ""
        try:
            while len(observations) < due:
                reply = session.receive(
                    limits.call_seconds if step else seconds, limits.exercise_seconds
                )
                if isinstance(reply, Needs) and self._learn(reply.module, lessons):
                    return None
                if isinstance(reply, Observation) and not _is_skipped(reply):
                    observations.append(reply)
                elif isinstance(reply, Entering):
                    step = reply.step
                else:
                    raise Ended(_TOO_MANY_MODULES if isinstance(reply, Needs) else FORGED)
                session.restart_clock()
        except Ended as ended:
            if step and step not in lessons.abandoned and len(lessons.abandoned) < MAX_ABANDONED:
                lessons.abandoned[step] = ended.stop
                return None
            return observations, ended.stop
        return observations, None

    def _learn(self, module: str, lessons: Lessons) -> bool:
        is_fixed = self._for_a_class and module not in _PARSERS
        if not is_fixed and module not in self._warm and self._is_shareable(module):
            self.warm([module])
        elif (
            self.rules.allows(module)
            and re.fullmatch(r"[\w.]{1,200}", module)
            and module not in lessons.modules
            and len(lessons.modules) < MAX_MODULES
        ):
            lessons.modules.append(module)
        else:
            return False
        return True

    def _is_shareable(self, module: str) -> bool:
        if module in _PARSERS or module in self.rules.packages:
            return True
        package, *inner = module.split(".")
        if package == PUBLIC_PACKAGE and re.fullmatch(r"[\w.]{1,200}", module):
            place = self._public.joinpath(*inner)
            exists = place.is_dir() or place.with_suffix(".py").is_file()
            return exists and all(inner) and self.rules.allows(module)
        return module in _COMMON_MODULES and self.rules.allows(module)


def _is_skipped(observation: Observation) -> bool:
    """Only the grader skips cases."""
    return observation.stop is not None and observation.stop.kind == "skipped"
