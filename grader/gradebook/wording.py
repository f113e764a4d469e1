"""Lists of people that fit on a line."""

from collections.abc import Iterable

SHOWN = 10


def listed(items: Iterable[str]) -> str:
    ordered = sorted(items)
    more = f"; and {len(ordered) - SHOWN} more" if len(ordered) > SHOWN else ""
    return "; ".join(ordered[:SHOWN]) + more
