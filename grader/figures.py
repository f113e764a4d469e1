"""Figures that a course draws with a student's own functions. They are never scored."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeVar

from grader.errors import CourseError, UsageError

if TYPE_CHECKING:
    import matplotlib.figure

Canvas: TypeAlias = "matplotlib.figure.Figure"
Answers = Mapping[str, Callable[..., Any]]
Item = TypeVar("Item")

# Lines differ in their dashes as well as their colour. The colours are Okabe and Ito's.
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#000000"]
_DASHES = ["-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1))]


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
