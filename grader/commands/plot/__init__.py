"""`grader plot`."""

import sys
from pathlib import Path

import click

from grader.commands.common import PATH, course_option, say


@click.command()
@click.argument("figures", metavar="[FIGURE]...", nargs=-1)
@click.option(
    "--path", type=PATH, metavar="PATH", help="Your file or folder; by default the current folder."
)
@click.option(
    "--out", type=PATH, default="figures", show_default=True, metavar="DIR", help="Where to write."
)
@course_option
def plot(figures: tuple[str, ...], path: Path | None, out: Path, course: Path | None) -> None:
    """Draw the course's experiments with your own functions.

    With no FIGURE, it draws all that it can, and says what the others are waiting for. Figures
    are never scored.
    """
    from grader.commands.plot.figures import plot_figures
    from grader.grading.checker import Checker, locate
    from grader.render.terminal import one_line
    from grader.render.text import safe_lines

    states = set()
    with Checker(*locate(path, course)) as checker:
        for name, state, words in plot_figures(checker, figures, out):
            states.add(state)
            colour = {"drawn": "green", "failed": "red"}.get(state)
            say(f"{click.style(one_line(name), fg=colour)}: " + "\n  ".join(safe_lines(words)))
    wanting = "failed" in states or "drawn" not in states or (figures and "waiting" in states)
    sys.exit(1 if wanting else 0)
