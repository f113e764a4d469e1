"""The work at a path that a user names: a folder, one file or an archive."""

import os
import re
import stat
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from grader.errors import UsageError
from grader.intake.clutter import contents
from grader.intake.collect import collect
from grader.intake.names import brief, role, stem
from grader.intake.tree import Entry, File, Folder, Unreadable, file_on_disk, folder_on_disk
from grader.model.limits import Limits
from grader.model.work import Work

# Matches the names that a file imports, and some more. It only picks which helpers are read first.
_MODULE_NAME = re.compile(r"(?:from |import |[.,] ?)(?=([^\W\d]\w*))")
_SEARCHED_BYTES = 256 * 1024


def read_path(path: Path, limits: Limits, *, note_other_files: bool = True) -> Work:
    """The work in a folder or archive, or one chosen file with the helpers that lie beside it.

    `note_other_files` asks for a note that lists hidden folders and files that are not code.
    """
    status = look_up(path)
    if stat.S_ISDIR(status.st_mode):
        try:
            entries = contents(folder_on_disk(str(path)))
            return collect(entries, limits, note_other_files=note_other_files)
        except Unreadable as error:
            raise UsageError(f"Cannot read {shown(path)}: {error}. Check who may.") from error
    if path.is_symlink():
        raise UsageError(f"{shown(path)} is a link, and links are not followed. Name the file.")
    file = file_on_disk(str(path), path.name, status.st_size)
    kind = role(file.name)
    if kind == "unsupported archive":
        raise UsageError(f"Cannot read archives like {shown(path)}. Unpack it and name the folder.")
    if kind == "other" or not stat.S_ISREG(status.st_mode):
        raise UsageError(
            f"{shown(path)} is not a .py file, a notebook, a zip or a tar archive. "
            "Name one of those, or the folder that holds the work."
        )
    work = collect([file], limits, note_other_files=note_other_files)
    if kind != "archive" and work.files:
        [(work.chosen, content)] = work.files.items()
        start = content[:_SEARCHED_BYTES].decode(errors="ignore")
        beside = _helpers(folder_on_disk(str(path.parent)), set(_MODULE_NAME.findall(start)))
        helpers = collect((entry for entry in beside if entry.name != file.name), limits)
        work.files = helpers.files | work.files
    return work


def look_up(path: Path) -> os.stat_result:
    """What is at a path that the user typed, or an error that suggests what they meant."""
    try:
        return path.stat()
    except (FileNotFoundError, NotADirectoryError) as error:
        raise UsageError(f"There is no file or folder {shown(path)}. {_advice(path)}") from error
    except OSError as error:
        raise UsageError(f"Cannot read {shown(path)}: {error.strerror}. Check the path.") from error


def shown(path: Path) -> str:
    return brief(str(path), 300)


def _advice(missing: Path) -> str:
    from difflib import get_close_matches

    try:
        names = [entry.name for entry in missing.parent.iterdir()]
    except OSError:
        names = []
    close = get_close_matches(missing.name, names, n=1)
    return f"Did you mean {shown(missing.parent / close[0])}?" if close else "Check the path."


def _helpers(folder: Folder, mentioned: set[str]) -> list[Entry]:
    """The scripts in a folder and its packages, with those that the chosen file mentions first."""
    try:
        entries = contents(folder)
    except Unreadable:
        return []
    helpers: list[Entry] = []
    for entry in entries:
        if isinstance(entry, File) and role(entry.name) == "script":
            helpers.append(entry)
        elif isinstance(entry, Folder) and (entry.name in mentioned or _is_package(entry)):
            helpers.append(replace(entry, entries=partial(_helpers, entry, mentioned)))
    return sorted(helpers, key=lambda entry: stem(entry.name) not in mentioned)


def _is_package(folder: Folder) -> bool:
    return folder.name.isidentifier() and os.path.lexists(Path(folder.path, "__init__.py"))
