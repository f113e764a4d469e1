"""Judging observations: a verdict for each case, and from those a status for each check."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.course.key.cases import Case, ExerciseKey
from grader.methods.compare import Fault
from grader.model.observation import Observation, StopKind
from grader.model.result import Status

_STATUS: dict[StopKind, Status] = {
    "breach": "failed",
    "unusable": "failed",
    "blocked": "blocked",
    "timeout": "timeout",
    "skipped": "skipped",
}
# A check or an exercise takes the first of these that one of its parts has.
GRAVITY: tuple[Status, ...] = ("blocked", "timeout", "error", "failed", "not_started", "skipped")


@dataclass
class Verdict:
    case: Case
    observation: Observation
    fault: Fault | None

    @property
    def status(self) -> Status:
        if stop := self.observation.stop:
            return _STATUS.get(stop.kind, "error")
        return "failed" if self.fault else "passed"

    @property
    def failed(self) -> bool:
        return self.status != "passed"


def judge(
    exercise: ExerciseKey, cases: Sequence[Case], observations: Sequence[Observation]
) -> list[Verdict]:
    verdicts = []
    for case, raw in zip(cases, observations, strict=True):
        observation = case.validated(raw)
        fault = None if observation.stop else case.judge(observation.value, exercise.reference)
        verdicts.append(Verdict(case, observation, fault))
    return verdicts


def check_statuses(exercise: ExerciseKey, verdicts: list[Verdict]) -> list[Status]:
    by_case = {verdict.case: verdict.status for verdict in verdicts}
    if "blocked" in by_case.values():
        return ["blocked"] * len(exercise.checks)
    found = ({by_case[case] for case in check.cases} for check in exercise.checks)
    return [next((status for status in GRAVITY if status in own), "passed") for own in found]
