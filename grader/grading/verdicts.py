"""Running cases in children and judging what comes back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from grader.confined.protocol import Failure, Outcome, Program, RunTrials, Trial
from grader.key.model import Case, ExerciseKey
from grader.methods.compare import Fault
from grader.running.runner import Lessons, Runner

SKIPPED = Failure("skipped", "Not run, since an earlier case had to be stopped.")


@dataclass
class Verdict:
    case: Case
    outcome: Outcome
    fault: Fault | None

    @property
    def failed(self) -> bool:
        return self.outcome.failure is not None or self.fault is not None


def judge(
    exercise: ExerciseKey, cases: Sequence[Case], outcomes: Sequence[Outcome]
) -> list[Verdict]:
    verdicts = []
    for case, raw in zip(cases, outcomes, strict=True):
        outcome = case.validated(raw)
        fault = None if outcome.failure else case.judge(outcome.value, exercise.reference)
        verdicts.append(Verdict(case, outcome, fault))
    return verdicts


class Bench:
    """One program under one key. Two keys never share a bench, or secrets could cross."""

    def __init__(self, runner: Runner, program: Program, *, detailed: bool) -> None:
        self.output_limit = runner.rules.limits.output_characters
        self._runner = runner
        self._program = program
        self._detailed = detailed
        self._lessons = Lessons()

    def together(
        self, exercises: Sequence[ExerciseKey]
    ) -> Iterator[tuple[ExerciseKey, list[Outcome] | None]]:
        """Every case of each exercise, in as few children as will do. None where one ended it.

        Exercises can disturb each other here, so only a pass is final.
        """
        waiting = list(exercises)
        while waiting:
            trials = [_trial(exercise, list(exercise.cases())) for exercise in waiting]
            request = RunTrials(self._program, trials, careful=False, hurried=True, detailed=False)
            arrived = iter(self._runner.ask(request, self._lessons)[0])
            for trial in trials:
                outcomes = list(islice(arrived, len(trial.calls)))
                complete = len(outcomes) == len(trial.calls)
                yield waiting.pop(0), outcomes if complete else None
                if not complete:
                    break

    def alone(
        self, exercise: ExerciseKey, cases: Sequence[Case], hurried: bool = False
    ) -> list[Verdict]:
        """The cases in a fresh child."""
        trials = [_trial(exercise, cases)]
        request = RunTrials(self._program, trials, True, hurried, self._detailed)
        outcomes, ending = self._runner.ask(request, self._lessons)
        if ending:
            outcomes.append(Outcome(failure=ending))
        outcomes += [Outcome(failure=SKIPPED)] * (len(cases) - len(outcomes))
        return judge(exercise, cases, outcomes)


def _trial(exercise: ExerciseKey, cases: Sequence[Case]) -> Trial:
    return Trial(exercise.name, exercise.parameters, [case.call for case in cases])
