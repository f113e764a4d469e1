"""The gradebook of one `grader batch` run."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from grader.errors import UsageError
from grader.gradebook import table, upload
from grader.gradebook.attention import Attention, Rank, listed
from grader.gradebook.lateness import Deadlines
from grader.gradebook.memory import Memory
from grader.gradebook.overrides import HEADER, Entry, read_overrides
from grader.gradebook.policy import Policy, Terms, read_policy
from grader.gradebook.roster import Person, Roster
from grader.intake.identity import Directory
from grader.model.result import AssignmentResult, ExerciseResult, Override, Result
from grader.model.work import Platform, Submission
from grader.platforms import moodle
from grader.storage import write_whole

DECIMALS = 6  # enough to keep every real difference, and none of floating point's noise


class Gradebook:
    """Turns results into grades. Call `adjust` and `add` for each student, then `write`."""

    def __init__(
        self,
        out: Path,
        platform: Platform,
        submissions: Sequence[Submission],
        exercises: Mapping[str, Mapping[str, float]],
        *,
        roster: Path | None,
        policy: Path | None,
        overrides: Path | None,
    ) -> None:
        """Read and check the three files. `exercises` has the whole course's maximum scores."""
        self._out, self._platform, self._exercises = out, platform, exercises
        self._submissions = submissions
        self._rows: dict[str, table.Row] = {}
        self._memory = Memory.load(out)
        self.attention = Attention()  # complete after `write`
        self.routine: list[str] = []  # worth saying, though no one need act

        roster = self._memory.recall(out, "roster", roster, self.routine)
        self._roster = Roster(roster, platform, submissions, self.attention) if roster else None
        self.absent: list[Submission] = self._roster.absent if self._roster else []
        self.unmatched: list[Submission] = self._roster.unmatched if self._roster else []
        self._absent = {work.student for work in self.absent}
        self._unmatched = {work.student for work in self.unmatched}
        if self._roster:
            self._protect_roster(self._roster)
        self._policy = self._read_policy(self._memory.recall(out, "policy", policy, self.routine))
        self._deadlines = Deadlines(self._policy, self._roster, self._memory.flag_deadlines)
        self._overrides: dict[tuple[str, str, str], Entry] = {}
        self._read_overrides(self._memory.recall(out, "overrides", overrides, self.routine))

        out.mkdir(parents=True, exist_ok=True)
        if not (out / "overrides.csv").exists():
            write_whole(out / "overrides.csv", HEADER)
        self._memory.save(out)

    def adjust(self, result: Result, submission: Submission) -> Result:
        """`result` under today's overrides and policy, whatever was applied to it before."""
        assignments = [self._adjust(assignment, submission) for assignment in result.assignments]
        names = "; ".join(person.name for person in self._members(submission) if person.name)
        return replace(
            result,
            name=names or submission.name,
            assignments=assignments,
            score=round(math.fsum(a.score * a.weight for a in assignments), DECIMALS),
            max_score=round(math.fsum(a.max_score * a.weight for a in assignments), DECIMALS),
        )

    def add(self, result: Result, submission: Submission) -> None:
        """Enter an adjusted result."""
        student = submission.student
        troubled = any(note.kind != "info" for note in result.notes)
        status = {
            "grader fault": result.has_fault,
            "nothing handed in": not troubled and all(a.file is None for a in result.assignments),
            "check the files": troubled,
            "not on the roster": student in self._unmatched,
        }
        for assignment in result.assignments:
            if assignment.lateness:
                status["late"] = status.get("late") or assignment.lateness.status == "late"
            for exercise in assignment.exercises if self._overrides else ():
                if entry := self._overrides.get((student, assignment.name, exercise.name)):
                    status["commented" if entry.score is None else "overridden"] = True
                    self._memory.override_work.setdefault(entry.fingerprint, assignment.work_hash)
                    if exercise.override and exercise.override.work_changed:
                        status["work changed since override"] = True
                        self.attention.add(
                            f"{entry.place}: the work of {student} has changed since this override "
                            f"of {entry.exercise}, which still applies. Edit or delete the row.",
                            kind="outdated override",
                        )
        on_roster = [known for person in self._members(submission) for known in person.ids]
        self._rows[student] = table.Row(
            student=student,
            name=result.name,
            ids=tuple(filter(None, dict.fromkeys([*submission.ids, *on_roster]))),
            prefix=submission.prefix,
            handed_in=student not in self._absent,
            score=None if result.has_fault else result.score,
            max_score=result.max_score,
            marks={a.name: table.Marks.of(a) for a in result.assignments},
            status=[label for label, applies in status.items() if applies],
        )

    def write(self, page: Callable[[str], Path], *, chosen: bool = False) -> list[Path]:
        """Write gradebook.csv and the files to upload.

        `page` gives a student's feedback page. `chosen` says that the assignments were named.
        """
        rows = self._rows.values()
        seen = {(name, e) for row in rows for name in row.marks for e in row.marks[name].exercises}
        columns = {
            name: graded
            for name, exercises in self._exercises.items()
            if (graded := [exercise for exercise in exercises if (name, exercise) in seen])
        }
        rare = [] if chosen else self._rarely_started(list(columns))
        self._review(list(columns))
        self._memory.save(self._out)
        written = [self._out / table.FILE_NAME]
        write_whole(written[0], table.gradebook_csv(rows, columns))
        if self._roster and columns:
            roster = self._roster
            targets = upload.find_targets(roster, list(columns), rare, self._policy, self.attention)
            if targets:
                written.append(self._out / roster.upload_name)
                sheet = upload.filled_sheet(roster, self._rows, targets, self.attention)
                write_whole(written[-1], sheet)
            absent = (person for work in self.absent for person in self._members(work))
            if who := [str(p) for p in absent if not upload.is_excused(roster, p, targets)]:
                self.attention.add(f"Handed in nothing: {listed(who)}.", Rank.OTHER)
        if self._platform == "moodle":
            pages = {r.prefix: page(r.student) for r in rows if r.prefix and r.score is not None}
            if pages:
                written.append(self._out / moodle.FEEDBACK_ZIP)
                moodle.write_feedback_zip(written[-1], pages)
        self._remove_stale_exports([path.name for path in written[1:]])
        return written

    def _members(self, submission: Submission) -> list[Person]:
        return self._roster.members.get(submission.student, []) if self._roster else []

    def _protect_roster(self, roster: Roster) -> None:
        ours = {table.FILE_NAME, roster.upload_name, *self._memory.exports}
        if roster.sheet.path.resolve() in {(self._out / name).resolve() for name in ours}:
            raise UsageError(
                f"The roster {roster.sheet.path} is a file that this run replaces. "
                "Give it another name."
            )

    @cached_property
    def _directories(self) -> tuple[Directory[str], Directory[str]]:
        """Students by their name in gradebook.csv, and by whatever else they go by."""
        own: Directory[str] = Directory()
        other: Directory[str] = Directory()
        for work in [*self._submissions, *self.absent]:
            own.add(work.student, [work.student])
            other.add(work.student, work.ids, work.name)
            for person in self._members(work):
                other.add(work.student, person.ids, person.name)
        return own, other

    def _find_student(self, typed: str) -> str | None:
        own, other = self._directories
        found = own.with_id(typed) or other.find(typed)
        if len(found) > 1:
            raise ValueError(f"{typed!r} fits several students. Write one of: {listed(found)}.")
        return found[0] if found else None

    def _read_policy(self, path: Path | None) -> Policy:
        default = self._out / "policy.toml"
        if default.exists():
            if path is not None and path.resolve() != default.resolve():
                self.attention.add(f"{default} is not used, since the policy is {path}.")
            path = path or default
        if path is None:
            return Policy(dict.fromkeys(self._exercises, Terms()))
        policy = read_policy(path, self._exercises, self._find_student)
        for line in policy.attention:
            self.attention.add(line, kind="policy")
        return policy

    def _read_overrides(self, given: Path | None) -> None:
        """The folder's own file always counts, so that what is typed there is never passed over."""
        default = self._out / "overrides.csv"
        paths = {given.resolve(): given} if given else {}
        if default.exists() and not (default.is_file() and default.read_bytes() == HEADER):
            paths[default.resolve()] = default
        entries = [
            entry
            for path in paths.values()
            for entry in read_overrides(path, self._exercises, self._find_student)
        ]
        for entry in entries:
            if entry.student is None:
                self.attention.add(
                    f"{entry.place} is not used: {entry.typed!r} is not in this download or on the "
                    "roster. Use the name in gradebook.csv's first column.",
                    kind="override for no one",
                )
                continue
            key = entry.student, entry.assignment, entry.exercise
            first = self._overrides.setdefault(key, entry)
            if (first.score, first.comment) != (entry.score, entry.comment):
                raise UsageError(
                    f"{entry.place}: {entry.exercise} of {entry.student} is also overridden in "
                    f"{first.place}. Keep one of the rows."
                )
        current = {entry.fingerprint for entry in entries}
        known = self._memory.override_work
        self._memory.override_work = {key: known[key] for key in current & known.keys()}

    def _adjust(self, assignment: AssignmentResult, submission: Submission) -> AssignmentResult:
        exercises = [
            self._override(exercise, assignment, submission.student)
            if self._overrides or exercise.override
            else exercise
            for exercise in assignment.exercises
        ]
        score = round(math.fsum(exercise.score for exercise in exercises), DECIMALS)
        terms = self._policy.terms[assignment.name]
        record = None
        if assignment.file is not None:
            record = self._deadlines.lateness(assignment.name, submission, score)
        if record:
            score = round(score * (1 - record.penalty), DECIMALS)
        return replace(
            assignment, exercises=exercises, score=score, weight=terms.weight, lateness=record
        )

    def _override(
        self, exercise: ExerciseResult, assignment: AssignmentResult, student: str
    ) -> ExerciseResult:
        score = exercise.score
        if exercise.override and exercise.override.score is not None:
            score = sum(check.score for check in exercise.checks)
        entry = self._overrides.get((student, assignment.name, exercise.name))
        if entry is None:
            return replace(exercise, score=score, override=None)
        then = self._memory.override_work.get(entry.fingerprint, assignment.work_hash)
        override = Override(
            score=entry.score, comment=entry.comment, work_changed=then != assignment.work_hash
        )
        return replace(
            exercise, score=score if entry.score is None else entry.score, override=override
        )

    def _rarely_started(self, graded: list[str]) -> list[str]:
        """The assignments that most have not started. One stray file can get such a one graded."""
        started = [
            {name for name, marks in row.marks.items() if not marks.missing}
            for row in self._rows.values()
        ]
        active = sum(map(bool, started))
        counts = {name: sum(name in names for names in started) for name in graded}
        rare = [name for name in graded if 2 * counts[name] < active]
        if rare:
            figures = ", ".join(f"{name} ({counts[name]:,} of {active:,})" for name in rare)
            options = " ".join(f"-a {name}" for name in graded if name not in rare) or "-a NAME"
            self.attention.add(
                f"Few or none have started {figures}, which the totals in {table.FILE_NAME} and "
                f"the feedback still count. To grade only what is due, run again with {options}.",
                Rank.CLASS,
            )
        return rare

    def _review(self, graded: list[str]) -> None:
        """Say what can only be known once every result is in."""
        tell = self.attention.add
        for doubt, who in sorted(self._deadlines.doubts.items()):
            tell(f"{doubt}: {listed(who)}.")
        for name in graded:
            terms = self._policy.terms[name]
            if terms.late.share(1) and terms.deadline is None:
                tell(f"The policy gives {name} no deadline, so no one is late.", Rank.CLASS)
        for (student, assignment, _), entry in self._overrides.items():
            row = self._rows.get(student)
            members = self._roster.members.get(student, []) if self._roster else []
            if row is None or assignment not in row.marks:
                tell(f"{entry.place} is not used: {assignment} was not graded.", kind="unused")
            elif len(members) > 1 and entry.typed != student:
                tell(f"{entry.place} applies to the whole group {student}.", kind="shared")
            if entry.score is not None and not entry.reason:
                tell(f"{entry.place} sets a score and gives no reason.", Rank.OTHER, kind="reason")

    def _remove_stale_exports(self, exports: list[str]) -> None:
        """An earlier run's file to upload would hold grades that are no longer true."""
        for name in set(self._memory.exports) - set(exports):
            stale = self._out / Path(name).name
            try:
                stale.unlink(missing_ok=True)
            except OSError as error:
                raise UsageError(
                    f"Cannot remove the outdated {stale}: {error.strerror}."
                ) from error
        if exports != self._memory.exports:
            self._memory.exports = exports
            self._memory.save(self._out)
