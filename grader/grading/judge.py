"""Running cases in children and judging what comes back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from grader.course.key.cases import Case, ExerciseKey
from grader.methods.compare import Fault
from grader.sandbox.host.runner import Lessons, Runner
from grader.sandbox.protocol import Observation, Program, RunTrials, Stop, Trial

SKIPPED = Stop("skipped", "Not run, since an earlier case had to be stopped.")


@dataclass
class Verdict:
    case: Case
    observation: Observation
    fault: Fault | None

    @property
    def failed(self) -> bool:
        return self.observation.stop is not None or self.fault is not None


def judge(
    exercise: ExerciseKey, cases: Sequence[Case], observations: Sequence[Observation]
) -> list[Verdict]:
    verdicts = []
    for case, raw in zip(cases, observations, strict=True):
        observation = case.validated(raw)
        fault = None if observation.stop else case.judge(observation.value, exercise.reference)
        verdicts.append(Verdict(case, observation, fault))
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
    ) -> Iterator[tuple[ExerciseKey, list[Observation] | None]]:
        """Every case of each exercise, in as few children as will do. None where one ended it.

        Exercises can disturb each other here, so only a pass is final.
        """
        waiting = list(exercises)
        while waiting:
            trials = [_trial(exercise, list(exercise.cases())) for exercise in waiting]
            request = RunTrials(self._program, trials, careful=False, hurried=True, detailed=False)
            arrived = iter(self._runner.ask(request, self._lessons)[0])
            for trial in trials:
                observations = list(islice(arrived, len(trial.calls)))
                complete = len(observations) == len(trial.calls)
                yield waiting.pop(0), observations if complete else None
                if not complete:
                    break

    def alone(
        self, exercise: ExerciseKey, cases: Sequence[Case], hurried: bool = False
    ) -> list[Verdict]:
        """The cases in a fresh child."""
        trials = [_trial(exercise, cases)]
        request = RunTrials(self._program, trials, True, hurried, self._detailed)
        observations, ending = self._runner.ask(request, self._lessons)
        if ending:
            observations.append(Observation(stop=ending))
        observations += [Observation(stop=SKIPPED)] * (len(cases) - len(observations))
        return judge(exercise, cases, observations)


def _trial(exercise: ExerciseKey, cases: Sequence[Case]) -> Trial:
    return Trial(exercise.name, exercise.parameters, [case.call for case in cases])
