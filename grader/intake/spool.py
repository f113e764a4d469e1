"""A temporary file that makes a compressed tar quick to read in any order."""

import io
import tempfile
from contextlib import suppress
from functools import partial
from typing import IO

from msgspec.structs import replace

from grader.intake.budget import largest_mb
from grader.intake.names import role
from grader.intake.tree import File, Unreadable
from grader.model.limits import MB, Limits


class Spool:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        # Nothing is made on disk until the first file is kept, and a zip keeps none.
        self._storage = tempfile.SpooledTemporaryFile(max_size=1)  # noqa: SIM115

    def close(self) -> None:
        with suppress(OSError):  # a full disk fails the last flush too
            self._storage.close()

    def keep(self, path: str, file: File) -> File:
        """Copy the file if it may be read later: code, an archive, or a platform's record."""
        name = path.rpartition("/")[2]
        is_receipt = name.endswith(".txt") and file.size <= MB
        wanted = role(name) != "other" or is_receipt
        if not wanted or file.size > largest_mb(name, self._limits) * MB:
            return file
        content = file.read()
        try:
            offset = self._storage.seek(0, io.SEEK_END)
            self._storage.write(content)
            self._storage.flush()
        except OSError as error:
            raise Unreadable(f"it can't be unpacked here ({error.strerror})") from error
        return replace(file, open=partial(self._open, offset, file.size))

    def _open(self, offset: int, size: int) -> IO[bytes]:
        self._storage.seek(offset)
        return io.BytesIO(self._storage.read(size))
