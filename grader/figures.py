"""Figures that a course draws with a student's own functions. They are never scored."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeVar

import numpy as np

from grader.errors import CourseError, UsageError
from grader.methods.base import Arguments, Driven, Function, Method
from grader.methods.compare import leaves
from grader.model.result import NOT_FINITE

if TYPE_CHECKING:
    import matplotlib.figure

Canvas: TypeAlias = "matplotlib.figure.Figure"
Item = TypeVar("Item")

# Lines differ in their dashes as well as their colour. The colours are Okabe and Ito's.
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#000000"]
_DASHES = ["-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1))]


class Answer:
    """A student's function, which runs in another process on a copy of its arguments."""

    def __init__(self, observe: Callable[[Method, Arguments], Any]) -> None:
        self._observe = observe

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        """Its result as plain data, or as an array where that is a table of numbers."""
        result = self._observe(Driven(keywords=keywords), _with_own_generators(arguments))
        kinds = {float if leaf in NOT_FINITE else type(leaf) for leaf in leaves(result)}
        with suppress(ValueError, OverflowError):  # the lists differ in length
            if kinds <= {int, float}:
                return np.array(result, float if float in kinds else int)[()]
        return result

    def through(self, driver: Function, *arguments: Any) -> Any:
        """The plain data that `driver(function, *arguments)` returns, run beside the function."""
        return self._observe(Driven(driver=driver), _with_own_generators(arguments))


Answers = Mapping[str, Answer]


def _with_own_generators(arguments: Arguments) -> Arguments:
    """A mere copy of a generator would draw the same numbers in every call."""
    return tuple(
        np.random.default_rng(each.integers(2**63))
        if isinstance(each, np.random.Generator)
        else each
        for each in arguments
    )


class Progress(Protocol):
    """Wraps a figure's slow loop, to show how far it has come."""

    def __call__(self, items: Sequence[Item], /) -> Iterable[Item]: ...


Drawing = Callable[[Canvas, Answers, Progress], None]


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    needs: tuple[str, ...]  # the names of the exercises that it calls
    draw: Drawing


def figure(*, needs: Iterable[str]) -> Callable[[Drawing], Figure]:
    """Make a figure of a function that takes (canvas, answers, progress) and draws on the canvas.

    The canvas is a matplotlib Figure, and `answers` holds the student's function for each name in
    `needs`. The title is the first line of the docstring.
    """

    def declare(drawing: Drawing) -> Figure:
        name = drawing.__name__
        title = (drawing.__doc__ or "").strip().partition("\n")[0]
        if not title:
            raise CourseError(f"Give the figure {name} a docstring. Students see it as the title.")
        if isinstance(needs, str):
            raise CourseError(f"The figure {name} must list what it needs: needs=[{needs!r}].")
        return Figure(name, title, tuple(needs), drawing)

    return declare


def figures_of(module: ModuleType) -> list[Figure]:
    """The figures of a module, in the order in which they are written."""
    return [value for value in vars(module).values() if isinstance(value, Figure)]


def draw(figure: Figure, answers: Answers, path: Path) -> None:
    """Draw `figure` and save it as a PNG. What an answer raises is passed on, and saves nothing."""
    try:
        import matplotlib.figure
    except ImportError as error:
        raise UsageError("Figures need matplotlib. Run: pip install matplotlib") from error
    from matplotlib.rcsetup import cycler
    from tqdm import tqdm

    def progress(items: Sequence[Item]) -> Iterable[Item]:
        # disable=None hides the bar unless it goes to a terminal.
        return tqdm(items, desc=figure.name, leave=False, disable=None)

    with matplotlib.rc_context({"axes.prop_cycle": cycler(color=_COLOURS, linestyle=_DASHES)}):
        canvas = matplotlib.figure.Figure(figsize=(8, 4.5), layout="constrained")
        canvas.suptitle(figure.title.removesuffix("."), fontweight="bold")
        figure.draw(canvas, {name: answers[name] for name in figure.needs}, progress)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            canvas.savefig(path, format="png", dpi=110)
        except OSError as error:
            raise UsageError(
                f"Cannot write {path}: {error.strerror}. Choose another folder."
            ) from error
