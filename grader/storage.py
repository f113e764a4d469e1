"""Writing files so that a reader never meets half of one."""

import os
from pathlib import Path

from grader.errors import UsageError

PARTIAL_SUFFIX = ".partial"


def write_whole(path: Path, content: bytes | str) -> None:
    """Replace `path` in one step. A kill or a full disk leaves the earlier file as it was."""
    partial = path.with_name(f".{os.getpid()}{PARTIAL_SUFFIX}")
    try:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    except OSError as error:
        if os.path.lexists(partial):
            partial.unlink()
        raise UsageError(
            f"Cannot write {path}: {error.strerror}. Put that right, or choose another place, "
            "and run the command again."
        ) from error
