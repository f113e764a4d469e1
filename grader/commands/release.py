"""`grader release`."""

from pathlib import Path
from typing import Any

import click

from grader.commands.common import PATH, assignment_option, course_option, say


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@assignment_option
@click.option("--notebooks", is_flag=True, help="Give notebooks in place of .py files.")
@click.option("--kit-url", metavar="URL", help="Where notebooks on Colab download the kit's zip.")
@click.option("--zip", "zip_file", type=PATH, metavar="FILE", help="Also write the kit as a zip.")
@course_option
def release(folder: Path, **options: Any) -> None:
    """Write the student kit.

    It holds stubs, handouts and what installs `grader check`, and no solution. Releasing into DIR
    again adds to it, and never overwrites work there.
    """
    from grader.kit.release import write_kit

    done = write_kit(folder, **options)
    say(f"The kit in {folder} holds {', '.join(done.files.values())}.")
    if done.earlier:
        say(f"From earlier releases into this folder: {', '.join(done.earlier)}.")
    for path in done.kept:
        say(f"Kept {folder / path}, which has been changed. Move it away to get a fresh one.")
    for remark in done.remarks:
        say(remark)
    if options["zip_file"]:
        place = f" Put it at {options['kit_url']}" if options["kit_url"] else ""
        say(f"Wrote {options['zip_file']}, with fresh files only, to hand out.{place}")
    else:
        say("For one file to hand out, which Colab needs, add --zip kit.zip.")
