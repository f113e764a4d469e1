"""An exercise's result. Scores come from the scoring key; all that is shown, from practice."""

import hashlib
from collections.abc import Iterable
from typing import Any

from grader.course.key.cases import Case, CheckKey, ExerciseKey
from grader.grading.judge import SKIPPED, Bench, Verdict
from grader.methods.compare import NO_RETURN, WRONG_SHAPE
from grader.methods.plain import NotPlain, plain
from grader.model.result import CheckResult, Diagnosis, Example, ExerciseResult, Status
from grader.sandbox.protocol import Stop, StopKind

MAX_SHOWN_ITEMS = 1000
MAX_SHOWN_CHARACTERS = 3000

_STATUS: dict[StopKind, Status] = {
    "not_started": "not_started",
    "breach": "failed",
    "unusable": "failed",
    "blocked": "blocked",
    "timeout": "timeout",
    "skipped": "skipped",
}
_ONLY_SECRET = {
    "failed": "gives a wrong answer",
    "error": "raises an exception or crashes",
    "timeout": "runs out of time",
    "blocked": "tries something that answers may not do",
}
# An exercise takes the first of these that one of its checks has.
_GRAVITY: tuple[Status, ...] = ("blocked", "timeout", "error", "failed", "not_started", "skipped")


def status_of(stop: Stop) -> Status:
    return _STATUS.get(stop.kind, "error")


def uniform(exercise: ExerciseKey, status: Status, message: str = "") -> ExerciseResult:
    """The result when one thing decides every check."""
    share = int(status == "passed")
    checks = [
        CheckResult(
            title=check.title,
            status=status,
            score=share * check.points,
            max_score=check.points,
            message=message,
        )
        for check in exercise.checks
    ]
    return _summed(exercise, checks)


def explain(
    scoring: ExerciseKey,
    verdicts: list[Verdict],
    practice: ExerciseKey,
    bench: Bench,
    diagnosis: list[Diagnosis],
) -> ExerciseResult:
    """`bench` is the practice key's: none of its children has seen a secret case."""
    statuses = _statuses(scoring, verdicts)
    lost = [c for c, status in zip(practice.checks, statuses, strict=True) if status != "passed"]
    shown = verdicts
    if practice is not scoring:
        cases = [case for check in lost for case in check.cases]
        shown = bench.alone(practice, cases, hurried="timeout" in statuses)
    by_case = {verdict.case: verdict for verdict in shown}
    blocked = (
        _smallest(v for v in shown if _status(v) == "blocked") if "blocked" in statuses else None
    )

    checks = []
    witnesses: list[tuple[Verdict, CheckResult]] = []
    for check, status in zip(practice.checks, statuses, strict=True):
        score = check.points if status == "passed" else 0.0
        result = CheckResult(title=check.title, status=status, score=score, max_score=check.points)
        checks.append(result)
        if status == "skipped":
            result.message = SKIPPED.message
        elif status != "passed":
            witness = blocked or _witness(check, status, by_case)
            result.message = _message(witness, status)
            witnesses += [(witness, result)] if witness else []
    if witnesses:
        witness, result = min(witnesses, key=lambda pair: _size(pair[0]))
        result.example = _example(practice, witness, bench)
    summed = _summed(scoring, checks)
    summed.diagnosis = diagnosis
    summed.behaviour = _behaviour(shown)
    return summed


def _summed(exercise: ExerciseKey, checks: list[CheckResult]) -> ExerciseResult:
    statuses = {check.status for check in checks}
    return ExerciseResult(
        name=exercise.name,
        status=next((status for status in _GRAVITY if status in statuses), checks[0].status),
        score=sum(check.score for check in checks),
        max_score=exercise.points,
        checks=checks,
    )


def _status(verdict: Verdict) -> Status:
    if stop := verdict.observation.stop:
        # Where a started exercise says this, it leans on one that is not.
        return "error" if stop.kind == "not_started" else status_of(stop)
    return "failed" if verdict.fault else "passed"


def _statuses(exercise: ExerciseKey, verdicts: list[Verdict]) -> list[Status]:
    by_case = {verdict.case: _status(verdict) for verdict in verdicts}
    if "blocked" in by_case.values():
        return ["blocked"] * len(exercise.checks)
    found = ({by_case[case] for case in check.cases} for check in exercise.checks)
    return [next((status for status in _GRAVITY if status in own), "passed") for own in found]


def _witness(check: CheckKey, status: Status, by_case: dict[Case, Verdict]) -> Verdict | None:
    failed = [
        by_case[case] for case in check.cases if _status(by_case[case]) not in ("passed", "skipped")
    ]
    # A practice run that was stopped early says nothing of the checks that it did not reach.
    if not failed and any(_status(by_case[case]) == "skipped" for case in check.cases):
        return next(
            verdict for verdict in reversed(by_case.values()) if _status(verdict) != "skipped"
        )
    return _smallest(v for v in failed if _status(v) == status) or _smallest(failed)


def _size(verdict: Verdict) -> tuple[bool, int]:
    # What stopped the run is shown before any wrong number.
    return _status(verdict) != "timeout", len(verdict.case.packed)


def _smallest(verdicts: Iterable[Verdict]) -> Verdict | None:
    return min(verdicts, key=_size, default=None)


def _message(witness: Verdict | None, status: Status) -> str:
    if witness is None:
        return (
            f"The code passes the practice cases here, but {_ONLY_SECRET[status]} on the staff's, "
            "which test the same idea with other numbers and are not shown."
        )
    cause = witness.observation.stop or witness.fault
    assert cause
    return f"{cause.message}\n{witness.observation.remark}".strip()[:MAX_SHOWN_CHARACTERS]


def _example(exercise: ExerciseKey, witness: Verdict, bench: Bench) -> Example:
    where = ""
    has_numbers = witness.fault and witness.fault.diagnosis not in (NO_RETURN, WRONG_SHAPE)
    prefixes = witness.case.prefixes if has_numbers else []
    if len(prefixes) == 1:  # the case itself
        where = prefixes[0][0]
    elif prefixes:
        verdicts = bench.alone(exercise, [case for _, case in prefixes], hurried=True)
        for (words, _), verdict in zip(prefixes, verdicts, strict=True):
            if verdict.fault:
                where, witness = words, verdict
                break
    case, observation, fault = witness.case, witness.observation, witness.fault
    example = Example(
        inputs=case.method.inputs(exercise.parameters, case.arguments),
        where=where,
        traceback=observation.stop.traceback[:MAX_SHOWN_CHARACTERS] if observation.stop else "",
        output=observation.output[: bench.output_limit],
    )
    if fault:
        example.inputs |= fault.inputs
        example.expected, example.got = _showable(fault.expected), _showable(fault.got)
        example.differences, example.grid = fault.differences, fault.grid
    return example


def _showable(value: Any) -> Any:
    try:
        return plain(value, MAX_SHOWN_ITEMS)
    except NotPlain:
        return "too large to show"


def _behaviour(verdicts: list[Verdict]) -> str:
    """Equal for two answers that go wrong on the same cases in the same way."""
    digest = hashlib.sha256()
    for verdict in verdicts:
        if stop := verdict.observation.stop:
            digest.update(f"{stop.kind} {stop.tag};".encode())
        else:
            # Where chance has a say, equal code gives other numbers: only the verdict can agree.
            exact = verdict.fault and not verdict.case.method.aspect
            seen = _rounded(_showable(verdict.observation.value)) if exact else verdict.failed
            digest.update(f"{seen};".encode())
    return digest.hexdigest()[:12]


def _rounded(value: Any) -> Any:
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    # The odd offset keeps round numbers, which cases are full of, away from a rounding boundary.
    return (
        round(value * 1000 + 0.3183)
        if isinstance(value, int | float) and abs(value) < 1e12
        else value
    )
