"""Canvas: flat files named <name>[_LATE]_<user id>_<attachment id>_<file>."""

import re

from msgspec.structs import replace

from grader.intake.names import brief
from grader.intake.platforms.claim import GROUP_WORD, Claim
from grader.intake.tree import Entry
from grader.model.result import Note
from grader.model.work import Submission

_UPLOAD = r"_(?:(?P<attachment>[1-9][0-9]{0,19})_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]{{5}}){_UPLOAD}")
# A name may end in a number (team_3), which is then too short to be the user id that follows it.
_NAMED = re.compile(
    r"(?P<name>\S*?(?:_[0-9]{1,2}(?=_[0-9]{3,}_(?:[0-9]{4,}_|(?:text|link)\.html$)))?)"
    rf"(?P<late>_LATE|_late)?_(?P<id>[1-9][0-9]*){_UPLOAD}"
)
_GROUP = re.compile(rf"(?:.*{GROUP_WORD}[a-z_-]?)?[0-9]+")
_COPY_MARK = re.compile(
    r"(?<=.)(?:-[0-9]{1,2}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}){1,3}(?=\.[^.]+$)"
)


def claims(entries: list[Entry]) -> list[Claim]:
    matches = [
        (match, entry)
        for entry in entries
        if (match := _ANONYMOUS.fullmatch(entry.name) or _NAMED.fullmatch(entry.name))
    ]
    matches.sort(key=lambda pair: -int(pair[0]["attachment"] or 0))  # newest first
    taken: set[tuple[str, str]] = set()
    found = []
    for match, entry in matches:
        owner = _owner(match)
        uploaded = match["file"] or match["page"]
        name: str | None = _COPY_MARK.sub("", uploaded)
        note = None
        if name and (owner.student, name) in taken:
            # hw-1.py beside hw-2.py may be two pieces of work, so a marked name is kept.
            if uploaded == name:
                note = Note("info", f"An older upload of {brief(name)} was passed over.")
            name = None if uploaded == name else uploaded
        if name:
            taken.add((owner.student, name))
        handed_in = replace(entry, name=name) if name else None
        found.append(Claim(entry=entry, owner=owner, handed_in=handed_in, note=note))
    return found


def _owner(match: re.Match[str]) -> Submission:
    name, anonymous = match["name"], match.re is _ANONYMOUS
    return Submission(
        student=f"{name}_{match['id']}",
        name="" if anonymous else name,
        ids=() if anonymous else (match["id"],),
        group=name if _GROUP.fullmatch(name) else "",
        late=match["late"] is not None,
        prefix=match.string[: match.end("attachment" if match["attachment"] else "id")],
    )
