"""Brightspace: folders or flat files named <user>-<assignment> - <name> - <date>[ - <file>]."""

import re
from datetime import datetime

from msgspec.structs import replace

from grader.intake.platforms.claim import Claim
from grader.intake.tree import Entry
from grader.model.work import Submission

OWN_FILE = "index.html"

_NUMBERS = re.compile(r"([0-9]+)-([0-9]+)")
_YEAR = re.compile(r"(?<![0-9])20[0-9]{2}(?![0-9])")
# A file name can't hold a colon, so 9:30 arrives as 930.
_DATE = re.compile(
    r"(?P<day>.+?),? (?P<hour>[0-9]{1,2})[:._]?(?P<minute>[0-9]{2}) ?(?P<half>[AP]\.?M\.?)?", re.I
)


def claims(entries: list[Entry]) -> list[Claim]:
    return [claim for entry in entries if (claim := _claim(entry))]


def _claim(entry: Entry) -> Claim | None:
    fields = entry.name.split(" - ")
    numbers = _NUMBERS.fullmatch(fields[0])
    dated = [index for index in range(2, len(fields)) if _YEAR.search(fields[index])]
    if not numbers or not dated:
        return None
    at = dated[0]
    name, file = " - ".join(fields[1:at]), " - ".join(fields[at + 1 :])
    # The number is not the id that a grade file uses, and could be somebody else's there.
    owner = Submission(
        student=f"{name}_{numbers[1]}",
        name=name,
        submitted_at=_time(fields[at]),
        prefix=" - ".join(fields[: at + 1]),
    )
    return Claim(
        entry=entry,
        owner=owner,
        handed_in=replace(entry, name=file or entry.name),
        whole=not file,
        attempt=fields[at],
        task=numbers[2],
    )


def _time(text: str) -> datetime | None:
    """None for a month in another language, and for a date such as 01-02-2026."""
    from dateutil.parser import parse

    match = _DATE.fullmatch(text)
    if not match or not _YEAR.search(match["day"]):
        return None
    spelled = f"{match['day']} {match['hour']}:{match['minute']} {match['half'] or ''}"
    # Two readings differ if the day and month could be swapped, or if either is missing.
    day_first = not _YEAR.match(text)
    try:
        one = parse(spelled, default=datetime(2000, 1, 1), ignoretz=True)
        other = parse(spelled, default=datetime(2000, 3, 3), ignoretz=True, dayfirst=day_first)
    except (ValueError, OverflowError):
        return None
    return one if one == other else None
