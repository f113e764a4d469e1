"""One view of files and folders, whether they are on disk or in an archive."""

import os
import stat
from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import IO

from msgspec import Struct

from grader.intake.names import tidy

LINK = "it is a link, and links are not followed"
SPECIAL = "it is not a regular file"

_NEVER_FOLLOW_OR_WAIT = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
_WINDOWS_JUNCTION = 0xA0000003


class Unreadable(Exception):
    """Why a file or folder can't be read, as a clause: "it is encrypted"."""


class File(Struct, frozen=True):
    name: str
    size: int
    open: Callable[[], IO[bytes]]
    position: int = 0  # in its archive, which is quickest to read from front to back
    packed: bool = False  # whether it comes out of an archive, and so is slow to seek in

    def read(self) -> bytes:
        try:
            with self.open() as stream:
                return stream.read(self.size)
        except OSError as error:
            raise os_refusal(error) from error


class Folder(Struct, frozen=True):
    name: str
    entries: Callable[[], list["Entry"]]
    path: str = ""  # on disk


class Refused(Struct, frozen=True):
    """A link, a device or the like, which is never opened."""

    name: str
    reason: str


Entry = File | Folder | Refused


def os_refusal(error: OSError) -> Unreadable:
    return Unreadable(f"the system could not open it ({error.strerror})")


def folder_on_disk(path: str, skip: frozenset[str] = frozenset()) -> Folder:
    return Folder(tidy(path.rpartition(os.sep)[2]), partial(_scan, path, skip), path)


def file_on_disk(path: str, name: str, size: int) -> File:
    return File(tidy(name), size, partial(_open_regular, path))


def _scan(path: str, skip: frozenset[str]) -> list[Entry]:
    try:
        with os.scandir(path) as scan:
            found = sorted(scan, key=attrgetter("name"))
    except OSError as error:
        raise os_refusal(error) from error
    return [_entry(item, skip) for item in found if item.path not in skip]


def _entry(item: os.DirEntry[str], skip: frozenset[str]) -> Entry:
    try:
        status = item.stat(follow_symlinks=False)
    except OSError as error:
        return Refused(tidy(item.name), str(os_refusal(error)))
    if stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _WINDOWS_JUNCTION:
        return Refused(tidy(item.name), LINK)
    if stat.S_ISDIR(status.st_mode):
        return folder_on_disk(item.path, skip)
    if stat.S_ISREG(status.st_mode):
        return file_on_disk(item.path, item.name, status.st_size)
    return Refused(tidy(item.name), SPECIAL)


def _open_regular(path: str) -> IO[bytes]:
    # The flags hold even if the file became a link or a pipe after it was listed.
    return open(path, "rb", opener=lambda name, mode: os.open(name, mode | _NEVER_FOLLOW_OR_WAIT))
