"""Gradescope's export: a folder for each submission, and one YAML file that says whose it is."""

import base64
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from grader.errors import UsageError
from grader.intake.names import brief
from grader.intake.tree import Entry, File, Refused, Unreadable
from grader.model.result import Note
from grader.model.work import Submission
from grader.platforms.claim import Claim

OWN_FILE = "submission_metadata.yml"

_FOLDER = re.compile(r"submission_[0-9]+")
_BULKY_FIELD = re.compile(rb"  :(?:results|history):")
_NEXT_FIELD = re.compile(rb"  :\w+:|[^\s#].*:\s*$")


def claims(entries: list[Entry]) -> list[Claim]:
    by_name = {entry.name: entry for entry in entries}
    metadata = by_name.pop(OWN_FILE, None)
    if not isinstance(metadata, File):
        return []
    records = _records(metadata)
    records |= {name: {} for name in by_name if _FOLDER.fullmatch(name) and name not in records}
    found = []
    for name, record in records.items():
        entry = by_name.get(name) or Refused(name, "it is missing from the export")
        people = record.get(":submitters")
        people = [p for p in people if isinstance(p, dict)] if isinstance(people, list) else []
        note = None if people else Note("ambiguous", f"The export does not say whose {name} is.")
        submitted_at = _time(_text(record, ":created_at"))
        for index, person in enumerate(people or [{}]):
            full_name, sid, email = (_text(person, key) for key in (":name", ":sid", ":email"))
            owner = Submission(
                student=email or sid or (f"{full_name}_{name}" if full_name else name),
                name=full_name,
                ids=tuple(filter(None, (sid, email))),
                group=name if len(people) > 1 else "",
                submitted_at=submitted_at,
                prefix=name,
            )
            found.append(
                Claim(
                    entry=entry,
                    owner=owner,
                    handed_in=entry,
                    whole=True,
                    attempt=name,
                    twin=0 if email or sid else index,
                    note=note,
                )
            )
    return found


def _records(metadata: File) -> dict[str, dict[str, Any]]:
    import yaml

    # The base loader leaves every value as text, so that the id 0123 stays 0123.
    class Loader(getattr(yaml, "CBaseLoader", yaml.BaseLoader)):  # type: ignore[misc]
        pass

    for tag in ("!binary", "tag:yaml.org,2002:binary"):
        Loader.add_constructor(
            tag, lambda _, node: base64.b64decode(node.value).decode(errors="replace")
        )
    try:
        with metadata.open() as stream:
            records = yaml.load(b"".join(_without_results(stream)), Loader) or {}
        if not isinstance(records, dict):
            raise ValueError("not a table of submissions")
    except (yaml.YAMLError, ValueError, TypeError, RecursionError, OSError, Unreadable) as error:
        raise UsageError(
            f"Cannot read {OWN_FILE}, which says whose work is whose. "
            "Export the submissions from Gradescope again."
        ) from error
    return {brief(name, 300): record for name, record in records.items() if type(record) is dict}


def _without_results(lines: Iterable[bytes]) -> Iterator[bytes]:
    """Test output is most of the file, is slow to parse, and is text that students control."""
    skipping = False
    for line in lines:
        if _NEXT_FIELD.match(line):
            skipping = _BULKY_FIELD.match(line) is not None
        if not skipping and line.rstrip() != b"...":
            yield line


def _text(record: dict[str, Any], key: str) -> str:
    value = record.get(key)
    return brief(value.strip(), 300) if type(value) is str and value not in ("~", "null") else ""


def _time(text: str) -> datetime | None:
    from dateutil.parser import isoparse

    try:
        return isoparse(text.replace(" ", "T", 1).replace(" ", "").replace("UTC", "Z"))
    except (ValueError, OverflowError):
        return None
