"""Moodle: folders or flat files named <name>_<participant id>_assignsubmission_<plugin>."""

import re

from msgspec.structs import replace

from grader.intake.platforms.claim import GROUP_WORD, Claim
from grader.intake.tree import Entry
from grader.model.work import Submission

_NAME = re.compile(
    r"(?P<prefix>(?P<key>(?P<name>.*?)(?:_(?P<id>[0-9]+))?)"
    r"_assignsubmission_(?P<plugin>[a-z0-9]+))(?:_(?P<file>.*))?"
)
_GROUP = re.compile(rf"\b{GROUP_WORD}(?![^\W\d])|^[0-9]+$", re.I)


def claims(entries: list[Entry]) -> list[Claim]:
    matches = [(match, entry) for entry in entries if (match := _NAME.fullmatch(entry.name))]
    matches.sort(key=lambda pair: pair[0]["plugin"] != "file")  # the first gives the prefix
    return [
        Claim(
            entry=entry,
            owner=_owner(match),
            handed_in=replace(entry, name=match["file"] or entry.name),
            whole=not match["file"],
        )
        for match, entry in matches
    ]


def _owner(match: re.Match[str]) -> Submission:
    is_group = match["id"] is None or _GROUP.search(match["name"])
    return Submission(
        student=match["key"],
        name=match["name"],
        ids=() if is_group else (match["id"],),
        group=match["name"] if is_group else "",
        prefix=match["prefix"] if match["file"] else match.string,
    )
