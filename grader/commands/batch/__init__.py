"""`grader batch`."""

import sys
from pathlib import Path
from typing import Any

import click

from grader.commands.common import PATH, assignment_option, course_option, say

MAX_MOVES_SHOWN = 200


@click.command()
@click.argument("submissions", type=PATH)
@assignment_option
@click.option(
    "--out", type=PATH, default="results", show_default=True, metavar="DIR", help="Where to write."
)
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Workers; by default one for each core.",
)
@click.option(
    "--scheduler", metavar="ADDRESS", help="Grade on a Dask cluster, as in tls://HOST:8786."
)
@click.option(
    "--roster", type=PATH, metavar="FILE", help="The platform's gradebook, or a CSV of ids."
)
@click.option(
    "--policy", type=PATH, metavar="FILE", help="Weights, deadlines and extensions, in TOML."
)
@click.option(
    "--overrides", type=PATH, metavar="FILE", help="Scores and comments set by hand, in CSV."
)
@click.option("--new-seed", is_flag=True, help="Regrade results that were made under another seed.")
@click.option(
    "--no-sandbox", is_flag=True, help="Run students' code unconfined, with all your rights."
)
@course_option
def batch(submissions: Path, no_sandbox: bool, scheduler: str | None, **options: Any) -> None:
    """Grade a class on the secret cases.

    SUBMISSIONS is a learning platform's download, or a folder or archive with one folder for each
    student. Running it again grades only what has changed, and remembers the roster, the policy and
    the overrides until one is given as `none`.
    """
    from grader.commands.batch.class_run import grade_class
    from grader.render.terminal import one_line

    if scheduler is not None:
        from grader.integrations.dask import cluster_workers

        if options["jobs"]:
            raise click.UsageError("Leave out -j: with --scheduler, the cluster's workers grade.")
        options["workers"] = cluster_workers(scheduler)
    summary = grade_class(
        submissions, sandbox=not no_sandbox, tell=lambda text: say(text, err=True), **options
    )
    say(summary.overview)
    if summary.moved:
        say(f"\nScores that moved ({len(summary.moved)}):")
        for student, (old, new) in list(summary.moved.items())[:MAX_MOVES_SHOWN]:
            say(f"  {one_line(student)}: {old:g} -> {new:g}")
        if len(summary.moved) > MAX_MOVES_SHOWN:
            say(f"  and {len(summary.moved) - MAX_MOVES_SHOWN} more")
    say(f"\nGraded {summary.graded}; unchanged {summary.unchanged}.")
    say(f"Wrote {options['out'] / 'feedback'}, {', '.join(map(str, summary.files))}")
    sys.exit(3 if summary.faults else 0)
