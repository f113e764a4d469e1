"""The process that draws figures. It loads a student's code as grading does, but unconfined."""

import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from grader.course.layout import PUBLIC_PACKAGE
from grader.errors import UsageError
from grader.figures import draw, figures_of
from grader.loader.listing import Listing
from grader.loader.modules import Loader
from grader.loader.mounting import mount
from grader.sandbox.child.surroundings import Surroundings
from grader.sandbox.child.wire import Wire
from grader.sandbox.protocol import Entering, Observation, Program, Rules, Stop, Stopped, Stuck

FIGURES_MODULE = f"{PUBLIC_PACKAGE}.figures"


@dataclass
class Order:
    """Answered by an `Observation`. Its value, if any, tells of a fault in the figure itself."""

    figure: str
    programs: dict[str, Program]  # by exercise
    path: Path
    abandoned: dict[str, Stop]


class Painter:
    def __init__(self, wire: Wire, rules: Rules) -> None:
        self.rules = rules
        self.listing = Listing()
        self._wire = wire
        self._figures = {f.name: f for f in figures_of(import_module(FIGURES_MODULE))}
        self._loaders: dict[str, Loader] = {}
        self._abandoned: dict[str, Stop] = {}
        self._steps = [""]
        self._surroundings = Surroundings(rules.limits, _refuse)

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        if name in self._abandoned:
            raise Stopped(self._abandoned[name])
        self._steps.append(name)
        self._wire.send(Entering(name))
        try:
            yield
        finally:
            self._steps.pop()
            self._wire.send(Entering(self._steps[-1]))

    def before_import(self, module: str) -> None:
        """Files can be opened here, so there is nothing to prepare."""

    def paint(self, order: Order) -> Observation:
        self._abandoned = order.abandoned
        self._surroundings.reseed(0)
        try:
            answers = {name: self._answer(name, own) for name, own in order.programs.items()}
            with redirect_stderr(sys.__stderr__):  # for the progress bar
                draw(self._figures[order.figure], answers, order.path)
        except Stopped as error:
            return Observation(stop=error.stop)
        except UsageError as error:
            return Observation(stop=Stop("unusable", str(error)))
        except Exception as error:
            return Observation(f"The figure {order.figure} failed: {type(error).__name__}: {error}")
        return Observation()

    def _answer(self, name: str, program: Program) -> Callable[..., Any]:
        loader = self._loaders.setdefault(program.main, Loader(program, self))
        with self._running(name, loader):
            loader.prepare([name])
            function = loader.function(name)

        def answer(*arguments: Any) -> Any:
            with self._running(name, loader):
                return function(*arguments)

        return answer

    @contextmanager
    def _running(self, name: str, loader: Loader) -> Iterator[None]:
        """Only the student's code finds matplotlib inert. Each stretch has its own time limit."""
        self._surroundings.begin_call(keep_prints=False)
        sys.meta_path.insert(0, loader)
        try:
            with self.step(""), redirect_stderr(sys.stdout):
                yield
        except BaseException as error:
            stop = loader.stop(error)
            raise Stopped(replace(stop, message=f"{name}: {stop.message}")) from error
        finally:
            sys.meta_path.remove(loader)


def _refuse(stop: Stop, _: Exception) -> Any:
    raise Stopped(stop)


def serve() -> None:
    wire = Wire(os.dup(0), os.dup(1))
    wire.listen_in_background()
    rules: Rules = pickle.loads(wire.receive())
    mount(rules.public_package, rules.course_root)
    import_module("matplotlib.figure")
    painter = Painter(wire, rules)
    wire.on_probe(lambda frame: wire.send(Stuck(painter.listing.locate(frame))))
    if sys.platform == "linux":  # elsewhere the grader watches the memory
        with suppress(ImportError):
            from grader.sandbox.child.walls import Walls

            Walls(confine=False).limit(rules.limits)
    while True:
        wire.send(painter.paint(pickle.loads(wire.receive())))


if __name__ == "__main__":
    serve()
