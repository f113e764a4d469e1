"""`grader check --watch`: grading again whenever the work is saved."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click
import watchfiles

from grader.commands.check.outputs import Outputs
from grader.commands.common import say
from grader.errors import UsageError
from grader.grading.checker import Checker
from grader.intake.names import role
from grader.model.result import Result
from grader.render.text import one_line

QUIET_MS = 20  # a save is over when nothing has changed for this long
PATIENCE_MS = 100  # and is taken to be over after this long in any case
RETRY_SECONDS = 0.1


def keep_checking(checker: Checker, outputs: Outputs) -> None:
    for news in _news(checker):
        if not outputs.replace_report:
            click.clear()
        if isinstance(news, UsageError):
            say(one_line(str(news)), err=True)
        else:
            outputs.show(news)
        say(f"\n{time.strftime('%H:%M:%S')} Watching for a save. Ctrl-C stops.\n", err=True)


def _news(checker: Checker) -> Iterator[Result | UsageError]:
    """A result now, and one for each change. Work that is missing for a while gives an error."""
    work = checker.read()
    yield checker.grade(work)
    graded = work.files
    for _ in _saves(checker.folder, recursive=checker.path.is_dir()):
        earlier, graded = graded, {}
        try:
            work = checker.read()
            graded = work.files
            if graded != earlier:
                yield checker.grade(work)
        except UsageError as error:
            if graded != earlier:
                yield error


def _saves(folder: Path, recursive: bool) -> Iterator[None]:
    """Yields once the watch has begun, and after each change that may touch the work.

    The folder is watched and not the file, since editors save by putting a new file in its place.
    """
    while True:
        with suppress(FileNotFoundError):
            changes = watchfiles.watch(
                folder,
                watch_filter=lambda _, path: _may_matter(Path(path)),
                debounce=PATIENCE_MS,
                step=QUIET_MS,
                rust_timeout=PATIENCE_MS,
                yield_on_timeout=True,
                recursive=recursive,
                ignore_permission_denied=True,
            )
            for count, changed in enumerate(changes):
                if changed or count == 0:
                    yield
                if (watchfiles.Change.deleted, str(folder)) in changed or not folder.is_dir():
                    break
        yield
        time.sleep(RETRY_SECONDS)


def _may_matter(path: Path) -> bool:
    # What is gone may have been a folder of work.
    return role(path.name) != "other" or not path.is_file()
