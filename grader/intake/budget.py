"""How much more work one submission may cause."""

import math
import time

from grader.intake.names import role
from grader.intake.tree import Unreadable
from grader.model.limits import MB, Limits

# Looking past a file is far cheaper than keeping it, so these bounds are multiples of the limits.
NAMES_PER_FILE = 400
UNPACKED_PER_KEPT = 4


def largest_mb(name: str, limits: Limits) -> float:
    """The size up to which a file of this name is read."""
    by_role = {"script": limits.source_mb, "notebook": limits.notebook_mb}
    return by_role.get(role(name), limits.unpacked_mb)


class Budget:
    """Bounds the listing and unpacking that it takes to find the files. No limits, no bounds."""

    def __init__(self, limits: Limits | None) -> None:
        self.names = limits.files * NAMES_PER_FILE if limits else math.inf
        self._visits = self.names
        self.unpacking = limits.unpacked_mb * MB * UNPACKED_PER_KEPT if limits else math.inf
        self._seconds = limits.exercise_seconds if limits else math.inf
        self._start = time.thread_time()

    def list_names(self, count: int) -> None:
        """Charge for names in an archive's index, clutter included."""
        if count > self.names:
            raise Unreadable("it holds too many files")
        self.names -= count

    def visit(self, count: int) -> None:
        """Charge for the entries of a folder that is searched."""
        if count > self._visits:
            raise Unreadable("it holds too many files")
        self._visits -= count

    def unpack(self, size: int) -> None:
        if size > self.unpacking:
            raise Unreadable("it is too large when unpacked")
        self.unpacking -= size

    def check_time(self) -> None:
        """The last defence, against archives that are built to be slow rather than large."""
        if time.thread_time() - self._start > self._seconds:
            raise Unreadable("it takes too long to unpack")
