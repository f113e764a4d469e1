"""Grading one submission: the one function behind every interface."""

import hashlib
from collections.abc import Collection, Sequence

from grader.course.importing import blaming_author
from grader.course.key.cases import ExerciseKey
from grader.course.key.keys import Keys
from grader.course.seed import seed_id
from grader.errors import GraderError, UsageError
from grader.grading.diagnose import diagnose
from grader.grading.feedback import explain, status_of, uniform
from grader.grading.judge import Bench, judge
from grader.intake.programs import Programs
from grader.model.result import AssignmentResult, Diagnosis, ExerciseResult, Provenance, Result
from grader.model.work import Work, digest
from grader.sandbox.host.runner import Runner
from grader.sandbox.protocol import Observation, Program, Stopped
from grader.version import __version__


class Grader:
    def __init__(self, keys: Keys, runner: Runner) -> None:
        self.keys = keys
        self.course = keys.course
        self.runner = runner

    def open(self, work: Work) -> Programs:
        return Programs(self.course, work, self.runner)

    def grade(
        self,
        student: str,
        programs: Programs,
        assignments: Sequence[str],
        only: Collection[str] = (),
    ) -> Result:
        """Grade these assignments, handed in or not: all their exercises, or `only` some."""
        graded = []
        files: dict[str, str] = {}
        for name in assignments:
            exercises = [e for e in self.keys.scoring(name).values() if not only or e.name in only]
            main = None
            used: dict[str, str] = {}
            try:
                # Whatever goes wrong here is one student's fault to report, and the class goes on.
                with blaming_author(self.course):
                    if main := programs.chosen(name):
                        results = self._grade_file(name, programs, main, exercises, used)
                    else:
                        results = [uniform(exercise, "not_started") for exercise in exercises]
            except GraderError as error:
                results = [self._fault(exercise, error) for exercise in exercises]
            files |= used
            graded.append(assemble(name, results, main, used.values()))
        result = self.result(student, graded)
        result.notes = [*programs.work.notes, *programs.notes]
        result.provenance.files = files
        return result

    def _grade_file(
        self,
        assignment: str,
        programs: Programs,
        main: str,
        exercises: Sequence[ExerciseKey],
        used: dict[str, str],
    ) -> list[ExerciseResult]:
        """Enters the hash of each file that the answers use in `used`."""
        files = programs.work.files
        used[main] = digest(files[main])
        try:
            program = programs.program(main)
        except Stopped as error:
            return [uniform(each, status_of(error.stop), str(error)) for each in exercises]
        used |= {path: digest(files[path]) for path in program.files if path != main}
        return self.grade_program(assignment, program, exercises)

    def result(self, student: str, assignments: list[AssignmentResult]) -> Result:
        return Result(
            student=student,
            score=sum(assignment.score for assignment in assignments),
            max_score=sum(assignment.max_score for assignment in assignments),
            assignments=assignments,
            provenance=Provenance(
                grader_version=__version__,
                course=self.course.settings.name,
                course_version=self.course.version,
                key="secret" if self.keys.is_secret else "practice",
                seed_id=seed_id(self.keys.seed),
                confinement=self.runner.confinement,
            ),
        )

    def grade_program(
        self, assignment: str, program: Program, exercises: Sequence[ExerciseKey]
    ) -> list[ExerciseResult]:
        practice = Bench(self.runner, program, detailed=True)
        scoring = Bench(self.runner, program, detailed=False) if self.keys.is_secret else practice
        results = []
        for exercise, observations in scoring.together(exercises):
            try:
                with blaming_author(self.course):
                    result = _settled(exercise, observations, program)
                    results.append(result or self._examine(assignment, exercise, scoring, practice))
            except GraderError as error:
                results.append(self._fault(exercise, error))
        return results

    def _examine(
        self, assignment: str, exercise: ExerciseKey, scoring: Bench, practice: Bench
    ) -> ExerciseResult:
        verdicts = scoring.alone(exercise, list(exercise.cases()))
        if not any(verdict.failed for verdict in verdicts):
            return uniform(exercise, "passed")
        # If the reference cannot get through the driver either, that is no fault of the student's.
        for verdict in [verdict for verdict in verdicts if verdict.observation.stop][:1]:
            verdict.case.observation(exercise.reference)
        shown = self.keys.practice(assignment)[exercise.name]

        def on_practice() -> list[Diagnosis]:
            return diagnose(shown, practice.alone(shown, list(shown.cases())))

        diagnosis = diagnose(exercise, verdicts, on_practice if self.keys.is_secret else None)
        return explain(exercise, verdicts, shown, practice, diagnosis)

    def _fault(self, exercise: ExerciseKey, error: GraderError) -> ExerciseResult:
        if isinstance(error, UsageError):
            raise error
        # An exception's text may quote a secret case.
        cause = str(error).partition(": ")[0] if self.keys.is_secret else str(error)
        message = f"The grader failed here. This is not your doing, and no grade. ({cause})"
        return uniform(exercise, "grader_fault", message)


def assemble(
    name: str, results: list[ExerciseResult], file: str | None, digests: Collection[str] = ()
) -> AssignmentResult:
    return AssignmentResult(
        name=name,
        score=sum(result.score for result in results),
        max_score=sum(result.max_score for result in results),
        file=file,
        work_hash=hashlib.sha256("".join(sorted(digests)).encode()).hexdigest()[:16],
        exercises=results,
    )


def _settled(
    exercise: ExerciseKey, observations: list[Observation] | None, program: Program
) -> ExerciseResult | None:
    """The result, if the shared run leaves no doubt."""
    if observations is None:
        return None
    if all(
        observation.stop and observation.stop.kind == "not_started" for observation in observations
    ):
        # The child's own words may come from a secret case, so these are ours.
        missing = observations[0].stop and observations[0].stop.message
        message = f"{program.main} has no function named {exercise.name}." if missing else ""
        return uniform(exercise, "not_started", message)
    if any(verdict.failed for verdict in judge(exercise, list(exercise.cases()), observations)):
        return None
    return uniform(exercise, "passed")
