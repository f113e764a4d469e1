"""The commands that students run."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.terminal import PATH, assignment_option, course_option, exercise_option, say

if TYPE_CHECKING:
    from grader.results import Result


@click.command()
@click.argument("path", type=PATH, required=False)
@assignment_option
@exercise_option
@click.option(
    "--json", "json_file", type=PATH, metavar="FILE|-", help="Write JSON; - prints it alone."
)
@click.option("--html", "html_file", type=PATH, metavar="FILE", help="Write a page with pictures.")
@course_option
def check(
    path: Path | None,
    assignments: tuple[str, ...],
    exercises: tuple[str, ...],
    json_file: Path | None,
    html_file: Path | None,
    course: Path | None,
) -> None:
    """Grade your own work on the practice cases.

    PATH is a .py file, a notebook or a folder; by default the current folder. Exits with 0 for
    full marks, 1 for less, 2 for a wrong call and 3 for a fault of the grader.
    """
    from grader.workflows.checking import Checker

    with Checker(path, assignments, exercises, course) as checker:
        result = checker.check()
    _show(result, json_file, html_file)
    sys.exit(3 if result.has_fault else int(result.score < result.max_score))


def _show(result: "Result", json_file: Path | None, html_file: Path | None) -> None:
    from grader.render.terminal import report
    from grader.storage import write_whole

    if html_file:
        from grader.render.pages import student_page

        write_whole(html_file, student_page(result))
    if json_file == Path("-"):
        click.echo(result.to_json(), nl=False)
        return
    if json_file:
        write_whole(json_file, result.to_json())
    say(report(result))


COMMANDS = (check,)
