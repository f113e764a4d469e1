"""Comparing the platform's record of a submission with the student's deadline."""

import math
from collections import defaultdict
from datetime import datetime, timedelta, tzinfo
from functools import cache
from typing import Literal

from msgspec import Struct

from grader.gradebook.moments import WorksheetDates
from grader.gradebook.policy import Policy, Terms
from grader.gradebook.roster import Roster
from grader.model.result import Lateness
from grader.model.work import Submission

NO_RECORD = (
    "The platform's record gives no time that can be read (Moodle's is in the grading worksheet, "
    "which --roster takes), so lateness is unknown and costs nothing"
)
NO_ZONE = (
    "The platform's times have no time zone and the policy sets no `timezone`, "
    "so lateness is unknown and costs nothing"
)
FLAG_EXTENDED = (
    "Canvas marks the work late but gives no time, so whether it kept to the extension is unknown "
    "and costs nothing"
)
FLAG_MOVED = (
    "The deadline is no longer the one that Canvas's LATE marks were first taken to mean, so "
    "lateness is unknown and costs nothing (if Canvas had the new one, set `canvas_deadline` to it)"
)
FLAG_ONE_DAY = "Canvas marks the work late but not by how much, so it is charged for one day"
FLAG_GRACE = (
    "Canvas marks the work late but gives no time, so whether it was within the grace period is "
    "unknown and costs nothing"
)


class Timing(Struct, frozen=True):
    """Whether a submission kept to its deadline, and what share of its score that costs."""

    status: Literal["on_time", "late", "unknown"]
    penalty: float = 0
    submitted_at: datetime | None = None
    doubt: str = ""  # what the instructor should know


class Deadlines:
    def __init__(
        self, policy: Policy, roster: Roster | None, flag_deadlines: dict[str, datetime]
    ) -> None:
        """`flag_deadlines` holds the deadline that Canvas's LATE marks refer to, by assignment.

        An assignment that is not in it is added, with today's deadline, when a mark is first used.
        """
        self._policy, self._roster, self._flag_deadlines = policy, roster, flag_deadlines
        self._read_date = cache(WorksheetDates().read)
        self.doubts: defaultdict[str, set[str]] = defaultdict(set)  # with the students concerned

    def lateness(self, assignment: str, submission: Submission, score: float) -> Lateness | None:
        """None if the assignment has no deadline."""
        terms = self._policy.terms[assignment]
        if terms.deadline is None:
            return None
        deadline = terms.extensions.get(submission.student, terms.deadline)
        if moment := submission.submitted_at or self._time_on_roster(submission.student):
            timing = _by_time(terms, deadline, moment, self._policy.zone)
        elif submission.late is None:
            timing = Timing("unknown", doubt=NO_RECORD)
        else:
            first = self._flag_deadlines.setdefault(assignment, terms.deadline)
            timing = _by_flag(terms, deadline, submission.late, terms.canvas_deadline or first)
        if timing.doubt:
            self.doubts[timing.doubt].add(submission.student)
        return Lateness(
            status=timing.status,
            deadline=deadline,
            submitted_at=timing.submitted_at,
            penalty=timing.penalty,
            score_before_penalty=score,
        )

    def _time_on_roster(self, student: str) -> datetime | None:
        roster = self._roster
        if roster is None:
            return None
        cells = (
            roster.cell(p, roster.layout.submitted_at) for p in roster.members.get(student, [])
        )
        return next(filter(None, (self._read_date(cell) for cell in cells if cell)), None)


def _by_time(terms: Terms, deadline: datetime, moment: datetime, zone: tzinfo | None) -> Timing:
    if moment.tzinfo is None:
        if zone is None:
            return Timing("unknown", submitted_at=moment, doubt=NO_ZONE)
        moment = moment.replace(tzinfo=zone)
    # Work handed in at 23:59:40 meets a deadline of 23:59.
    minute = moment.replace(second=0, microsecond=0)
    grace = timedelta(minutes=terms.late.grace_minutes)
    if minute.timestamp() <= deadline.timestamp() + grace.total_seconds():
        return Timing("on_time", submitted_at=moment)
    # Within one zone Python subtracts clock times, so a day stays a day when the clocks change.
    local = zone or deadline.tzinfo
    delay = minute.astimezone(local) - deadline.astimezone(local) - grace
    days = max(1, math.ceil(delay / timedelta(days=1)))
    return Timing("late", terms.late.share(days), moment)


def _by_flag(terms: Terms, deadline: datetime, late: bool, flag_deadline: datetime) -> Timing:
    """Judge by a mark that says only on which side of `flag_deadline` the work came."""
    if not late:
        kept = deadline >= flag_deadline
        return Timing("on_time") if kept else Timing("unknown", doubt=FLAG_MOVED)
    if deadline > flag_deadline:
        return Timing("unknown", doubt=FLAG_MOVED if deadline == terms.deadline else FLAG_EXTENDED)
    if deadline + timedelta(minutes=terms.late.grace_minutes) > flag_deadline:
        return Timing("unknown", doubt=FLAG_GRACE)
    least = terms.late.share(1)
    return Timing("late", least, doubt=FLAG_ONE_DAY if terms.late.share(2) > least else "")
