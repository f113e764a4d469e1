"""The zip from which Moodle hands each student their feedback page."""

import mmap
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import cast
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from grader.errors import UsageError
from grader.storage import write_whole

FILE_NAME = "moodle-feedback.zip"


def write_feedback_zip(path: Path, pages: Mapping[str, Path]) -> None:
    """Put each page in the folder that Moodle named its submission by, one page at a time."""
    try:
        with tempfile.TemporaryFile(dir=path.parent) as spool:
            with ZipFile(spool, "w") as archive:
                for folder, page in sorted(pages.items()):
                    entry = ZipInfo(f"{folder.rstrip('/')}/feedback.html")
                    entry.external_attr = 0o644 << 16
                    archive.writestr(entry, page.read_bytes(), ZIP_DEFLATED, compresslevel=1)
            spool.flush()
            with mmap.mmap(spool.fileno(), 0, access=mmap.ACCESS_READ) as content:
                write_whole(path, cast(bytes, content))
    except OSError as error:
        raise UsageError(
            f"Cannot write {path}: {error}. Put that right, and run the command again."
        ) from error
