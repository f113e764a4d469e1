"""The course policy: weights, deadlines, late penalties and extensions, read from TOML."""

import json
import re
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import date, datetime, timedelta, tzinfo
from pathlib import Path
from typing import Any

from msgspec import Struct

from grader.errors import UsageError, unknown
from grader.gradebook.sheet import read_text

SCHEMA = Path(__file__).parent.parent / "schemas" / "policy.schema.json"

_LENGTH = re.compile(r"\+? ?(\d{1,4}(?:[.,]\d+)?) ?(w|week|d|day|h|hr|hour|min|minute)s?", re.I)
_UNITS = {"w": "weeks", "d": "days", "h": "hours", "m": "minutes"}


class Penalty(Struct, frozen=True):
    percent: float = 0
    percent_per_day: float = 0
    max_percent: float = 100
    grace_minutes: float = 0

    def share(self, days: int) -> float:
        """The share of the score that is lost after this many started days."""
        return min(self.percent + self.percent_per_day * days, self.max_percent) / 100


class Terms(Struct, frozen=True):
    """The policy for one assignment."""

    weight: float = 1
    deadline: datetime | None = None
    canvas_deadline: datetime | None = None
    column: str | None = None
    late: Penalty = Penalty()
    extensions: dict[str, datetime] = {}  # by student


class Policy(Struct):
    terms: dict[str, Terms]  # for every assignment of the course
    zone: tzinfo | None = None
    attention: list[str] = []


def read_policy(
    path: Path, assignments: Collection[str], find_student: Callable[[str], str | None]
) -> Policy:
    """Read and check a policy. `find_student` raises ValueError if a text fits several."""
    from grader.gradebook.moments import read_zone

    document = _load(path)
    _validate(path, document, assignments)
    policy = Policy({})
    if "timezone" in document:
        with _key(path, "timezone"):
            policy.zone = read_zone(document["timezone"])
    tables: dict[str, Any] = {}
    spellings = {name.casefold(): name for name in assignments}
    for typed, table in document.get("assignments", {}).items():
        with _key(path, f"assignments.{typed}"):
            name = spellings.get(typed.casefold().removesuffix(".py"))
            if name is None:
                raise unknown("assignment", typed, assignments)
            if tables.setdefault(name, table) is not table:
                raise ValueError(f"{name} has two tables. Merge them.")
    strangers: set[str] = set()
    for name in assignments:
        scopes = {"": document, f"assignments.{name}.": tables.get(name, {})}
        policy.terms[name] = _terms(path, scopes, policy.zone, find_student, strangers)
    if document.get("extensions") and not any(terms.deadline for terms in policy.terms.values()):
        raise UsageError(f"{path}: extensions: there is no deadline to extend. Set one.")
    policy.attention = [
        f"{path} gives an extension to {typed!r}, who is not in this download or on the roster."
        for typed in sorted(strangers)
    ]
    if not document:
        policy.attention.append(f"{path} sets nothing, so there are no weights or penalties.")
    return policy


@contextmanager
def _key(path: Path, key: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, UsageError) as error:
        raise UsageError(f"{path}: {key}: {error}") from None


def _load(path: Path) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    text = "\n".join(re.split("\r\n|\r|\n", read_text(path)[0])).replace("\xa0", " ")
    # TOML wants seconds, which nobody types in a deadline.
    text = re.sub(r"(= *\d{4}-\d\d-\d\d[T ]\d\d:\d\d)(?![:\d])", r"\1:00", text)
    try:
        # No key takes "nan" or "inf", and as text they fail the schema.
        return tomllib.loads(text, parse_float=lambda n: n if n[-1].isalpha() else float(n))
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else text.strip().split("\n")[-1]
        raise UsageError(
            f"{path} is not valid TOML: {error}: {line.strip()[:80]!r}. Write each key once, as "
            'key = value, with straight "quotes" around text, names and email addresses.'
        ) from None


def _as_json(value: object) -> Any:
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    return value.isoformat() if isinstance(value, date) else value


def _validate(path: Path, document: dict[str, Any], assignments: Collection[str]) -> None:
    from jsonschema import Draft202012Validator

    schema = json.loads(SCHEMA.read_bytes())
    for error in Draft202012Validator(schema).iter_errors(_as_json(document)):
        keys = [str(key) for key in error.absolute_path]
        rule: Any = error.schema
        found: Any = error.instance
        if error.validator != "additionalProperties":
            shown = "a table" if isinstance(found, dict) else repr(found)
            raise UsageError(
                f"{path}: {'.'.join(keys)}: expected {rule['description']}, not {shown}."
            )
        key = next(key for key in found if key not in rule["properties"])
        with _key(path, ".".join([*keys, key])):
            if key in schema["properties"]:
                raise ValueError(
                    "this key does not belong in this table. Move it above the [line]."
                )
            if key in assignments:
                raise ValueError(f"an assignment's table is headed [assignments.{key}].")
            raise unknown("key", key, rule["properties"])


def _terms(
    path: Path,
    scopes: dict[str, Any],
    zone: tzinfo | None,
    find_student: Callable[[str], str | None],
    strangers: set[str],
) -> Terms:
    """One assignment's terms, from the whole course's keys and then its own."""
    from grader.gradebook.moments import read_moment

    values: dict[str, Any] = {}
    late: dict[str, float] = {}
    for prefix, table in scopes.items():
        values |= {key: table[key] for key in ("weight", "column") if key in table}
        late |= table.get("late", {})
        for key in ("deadline", "canvas_deadline"):
            if key in table:
                with _key(path, prefix + key):
                    values[key] = read_moment(table[key], zone)
    deadline = values.get("deadline")
    extensions: dict[str, datetime] = {}
    for prefix, table in scopes.items():
        for typed, value in table.get("extensions", {}).items():
            with _key(path, f"{prefix}extensions.{typed}"):
                if typed in ("deadline", "timezone", "weight", "column", "canvas_deadline"):
                    raise ValueError("this key is not a student. Move it above the [line].")
                if deadline is None:
                    if prefix:
                        raise ValueError("the assignment has no deadline to extend. Set one.")
                    continue
                if isinstance(value, str) and (length := _LENGTH.fullmatch(value.strip())):
                    unit = _UNITS[length[2][0].lower()]
                    until = deadline + timedelta(**{unit: float(length[1].replace(",", "."))})
                else:
                    until = read_moment(value, zone)
                if student := find_student(typed):
                    extensions[student] = max(until, extensions.get(student, deadline))
                else:
                    strangers.add(typed)
    return Terms(**values, late=Penalty(**late), extensions=extensions)
