"""Judging a large case, at the ends of the course's ranges, by a few entries of its result.

A kit stores what every known mistake gives on every case, so whole results would not fit.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, TypedDict

from grader.methods.base import Arguments, Function, Method, Oracle
from grader.methods.compare import Fault, close
from grader.methods.describe import describe
from grader.methods.plain import plain

DIGITS = 7  # rounding to these moves a number by at most a two-hundredth of the tolerance
MAX_ITEMS = 100_000
MAX_SHOWN_CHARACTERS = 70
SUSPECTS = "a cap, clip, rounding, threshold or starting value that the docstring does not ask for"

Place = tuple[int, ...]  # the indices of one entry; none for a result that is a single number


class Watch(NamedTuple):
    """A large case's last element, which is not passed to the function."""

    about: str  # what is extreme in the case, for a student who cannot read all of it
    places: Sequence[Place]


class Excerpt(TypedDict):
    sizes: list[int]  # of the lists on the way to each place
    entries: list[float | str]  # a text stands for anything but a finite number


def excerpt(result: Any, places: Sequence[Place]) -> Excerpt:
    data = plain(result, MAX_ITEMS)
    sizes, entries = [], []
    for place in places:
        entry = data
        for index in place:
            sizes.append(len(entry) if isinstance(entry, list) else 0)
            entry = entry[index] if index < sizes[-1] else None
        is_number = isinstance(entry, int | float) and abs(entry) < 1e300
        entries.append(float(f"{entry:.{DIGITS}g}") if is_number else "not a finite number")
    return {"sizes": sizes, "entries": list(entries)}


@dataclass(frozen=True)
class Extreme(Method):
    """A case is the function's arguments and then a Watch."""

    # Any mistake can spoil a large case, so one is named from these only if the small ones pass.
    aspect = "ranges"
    dependent = True
    exact = False
    observation: ClassVar[Any] = Excerpt

    def drive(self, function: Function, case: Arguments) -> Excerpt:
        return excerpt(function(*case[:-1]), case[-1].places)

    def judge(self, case: Arguments, seen: Any, expected: Oracle) -> Fault | None:
        right = expected()
        if seen["sizes"] != right["sizes"] or len(seen["entries"]) != len(right["entries"]):
            return Fault("The result has the wrong shape.")
        for place, mine, due in zip(
            case[-1].places, seen["entries"], right["entries"], strict=True
        ):
            if not close(mine, due, self.tolerance):
                shown = {"wrong entry": str(list(place))} if place else {}
                return Fault("The result is not the expected one.", due, mine, inputs=shown)
        return None

    def distance(self, case: Arguments, seen: Any, mistaken: Oracle) -> float | None:
        """A long run magnifies small differences in style, so it rules no mistake out."""
        theirs = mistaken()
        alike = close(seen["entries"], theirs["entries"], self.tolerance)
        return 0 if alike and seen["sizes"] == theirs["sizes"] else None

    def inputs(self, parameters: Sequence[str], case: Arguments) -> dict[str, str]:
        shown = {name: _opening(value) for name, value in zip(parameters, case, strict=False)}
        return {"the case": case[-1].about, **shown, "look for": SUSPECTS}


def _opening(value: Any) -> str:
    text = " ".join(describe(value).split())
    if len(text) <= MAX_SHOWN_CHARACTERS:
        return text
    return f"{text[:MAX_SHOWN_CHARACTERS].rpartition(', ')[0]}, ..."
