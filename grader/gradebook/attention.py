"""What a run has to tell the instructor, with what changes grades first."""

from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum, auto

SHOWN = 10  # of a list of people, so that it fits on a line


class Rank(IntEnum):
    CLASS = auto()  # bears on the grades of the whole class, or replaces earlier ones
    GRADES = auto()  # someone's grade may be wrong or missing
    OTHER = auto()


class Attention:
    def __init__(self) -> None:
        self._lines: defaultdict[tuple[Rank, str], list[str]] = defaultdict(list)

    def add(self, line: str, rank: Rank = Rank.GRADES, *, kind: str = "") -> None:
        """Lines that may come once for each student or row must share a `kind`."""
        self._lines[rank, kind or line].append(line)

    def lines(self, most_of_a_kind: int | None = None) -> list[str]:
        found = []
        for key in sorted(self._lines, key=lambda key: key[0]):
            shown = self._lines[key][:most_of_a_kind]
            found += shown
            if rest := len(self._lines[key]) - len(shown):
                found.append(f"... and {rest:,} more of this kind, in the class report.")
        return found


def listed(items: Iterable[str]) -> str:
    ordered = sorted(items)
    more = f"; and {len(ordered) - SHOWN} more" if len(ordered) > SHOWN else ""
    return "; ".join(ordered[:SHOWN]) + more
