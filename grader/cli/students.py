"""The commands that students run."""

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.terminal import PATH, assignment_option, course_option, exercise_option, say

if TYPE_CHECKING:
    from grader.results import Result
    from grader.workflows.checking import Checker
    from grader.workflows.outputs import Outputs


@click.command()
@click.argument("path", type=PATH, required=False)
@assignment_option
@exercise_option
@click.option(
    "--json", "json_file", type=PATH, metavar="FILE|-", help="Write JSON; - prints it alone."
)
@click.option("--html", "html_file", type=PATH, metavar="FILE", help="Write a page with pictures.")
@click.option("--watch", is_flag=True, help="Grade again at every save, until Ctrl-C.")
@course_option
def check(
    path: Path | None,
    assignments: tuple[str, ...],
    exercises: tuple[str, ...],
    json_file: Path | None,
    html_file: Path | None,
    watch: bool,
    course: Path | None,
) -> None:
    """Grade your own work on the practice cases.

    PATH is a .py file, a notebook or a folder; by default the current folder. Exits with 0 for
    full marks, 1 for less, 2 for a wrong call and 3 for a fault of the grader.
    """
    from grader.running.interpreters import head_start

    head_start()
    from grader.workflows.checking import Checker, locate
    from grader.workflows.outputs import Outputs

    outputs = Outputs(json_file, html_file)
    with Checker(*locate(path, course), assignments, exercises) as checker:
        if watch:
            return _watch(checker, outputs)
        result = checker.check()
    _show(result, outputs)
    sys.exit(3 if result.has_fault else int(result.score < result.max_score))


def _show(result: "Result", outputs: "Outputs") -> None:
    from grader.render.terminal import report

    outputs.write(result)
    if not outputs.replace_report:
        say(report(result))


def _watch(checker: "Checker", outputs: "Outputs") -> None:
    from grader.errors import UsageError
    from grader.render.terminal import one_line
    from grader.workflows.watching import watch

    for news in watch(checker):
        if not outputs.replace_report:
            click.clear()
        if isinstance(news, UsageError):
            say(one_line(str(news)), err=True)
        else:
            _show(news, outputs)
        say(f"\n{time.strftime('%H:%M:%S')} Watching for a save. Ctrl-C stops.\n", err=True)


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
    are never scored. Your code runs unconfined, as it does when you run it yourself.
    """
    from grader.render.terminal import one_line
    from grader.render.text import safe_lines
    from grader.workflows.checking import Checker, locate
    from grader.workflows.plotting import plot_figures

    states = set()
    with Checker(*locate(path, course)) as checker:
        for name, state, words in plot_figures(checker, figures, out):
            states.add(state)
            colour = {"drawn": "green", "failed": "red"}.get(state)
            say(f"{click.style(one_line(name), fg=colour)}: " + "\n  ".join(safe_lines(words)))
    wanting = "failed" in states or "drawn" not in states or (figures and "waiting" in states)
    sys.exit(1 if wanting else 0)


COMMANDS = (check, plot)
