"""`grader seed`."""

from pathlib import Path

import click

from grader.commands.common import PATH, course_option, say


@click.command()
@click.option(
    "--set", "source", type=PATH, metavar="FILE|-", help="Take the seed in this file as yours."
)
@course_option
def seed(source: Path | None, course: Path | None) -> None:
    """Print the secret seed, or take someone else's.

    Staff who share a seed get the same grades. Keep it from students.
    """
    from grader.course.finding import find_course, nearest_course
    from grader.course.seed import adopt_seed, read_seed, secret_seed, seed_id

    found = find_course(course) if course else nearest_course()  # only its name is used
    found.require_staff("seed")
    if source is None:
        click.echo(secret_seed(found))
        say(
            "Keep this from students. A colleague takes it with `grader seed --set FILE`.", err=True
        )
        return
    taken = read_seed(source)
    replaced = adopt_seed(found, taken)
    say(f"The seed of {found.title} is now {seed_id(taken)}.")
    if replaced:
        say(f"Your earlier one is kept in {replaced}.")
