"""`grader new`."""

from pathlib import Path

import click

from grader.commands.common import PATH, say


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
def new(folder: Path) -> None:
    """Start a course of your own, with one small example."""
    from grader.course.starting import start_course

    say("\n".join(f"Wrote {path}" for path in start_course(folder)))
    say(f"Edit these, then run `grader stubs` and `grader validate` in {folder}.")
