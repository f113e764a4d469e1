"""`grader stubs`."""

from pathlib import Path

import click

from grader.commands.common import assignment_option, course_option, say


@click.command()
@assignment_option
@course_option
def stubs(assignments: tuple[str, ...], course: Path | None) -> None:
    """Write the stubs in assignments/ anew from the reference."""
    from grader.course.finding import find_course
    from grader.course.stubs import write_stubs

    found = find_course(course, authoring=True)
    written = write_stubs(found, found.select(assignments))
    say(
        "\n".join(f"Wrote {path}" for path in written)
        or f"The stubs in {found.public} are up to date."
    )
