"""A course's keys, each built or read when it is first needed. The secret one stays in memory."""

import hashlib
from collections.abc import Iterable

from grader.course.importing import blaming_author
from grader.course.key.building import PRACTICE_SEED, Assignment
from grader.course.key.cases import AssignmentKey, ExerciseKey
from grader.course.key.storing import read_key
from grader.course.layout import Course
from grader.errors import CourseError
from grader.methods.base import Method
from grader.methods.compare import rounded
from grader.model.exercise import Exercise


class UncaughtMistakes(CourseError):
    def __init__(self, mistakes: list[str]) -> None:
        super().__init__(mistakes)
        self.mistakes = mistakes

    def __str__(self) -> str:
        return f"{self.mistakes[0]} would earn full marks. Add a case that catches it."


class Keys:
    def __init__(self, course: Course, seed: str = PRACTICE_SEED) -> None:
        self.course = course
        self.seed = seed
        self._practice: dict[str, AssignmentKey] = {}
        self._secret: dict[str, tuple[AssignmentKey, str]] = {}  # each with its fingerprint
        self._tight: set[str] = set()

    @property
    def is_secret(self) -> bool:
        return self.seed != PRACTICE_SEED

    def practice(self, name: str) -> AssignmentKey:
        if name not in self._practice:
            if self.course.is_kit:
                self._practice[name] = read_key(self.course, name)
            else:
                self._practice[name] = Assignment(self.course, name).key(PRACTICE_SEED)
        return self._practice[name]

    def practice_of(self, exercise: Exercise) -> ExerciseKey:
        return self.practice(exercise.assignment)[exercise.name]

    def scoring(self, name: str) -> AssignmentKey:
        if not self.is_secret:
            return self.practice(name)
        key, _ = self._drawn(name)
        if name not in self._tight:
            if uncaught := Assignment(self.course, name).make_tight(key, self.seed):
                raise UncaughtMistakes([str(mistake) for mistake in uncaught])
            self._tight.add(name)
        return key

    def fingerprints(self, names: Iterable[str]) -> dict[str, str]:
        """A hash of each assignment's secret cases and right answers.

        These can change while the course and the seed do not: another numpy may draw other
        numbers, or a check may read a file from outside the course.
        """
        return {name: self._drawn(name)[1] for name in names if self.is_secret}

    def _drawn(self, name: str) -> tuple[AssignmentKey, str]:
        if name not in self._secret:
            key = Assignment(self.course, name).key(self.seed)
            digest = hashlib.sha256()
            with blaming_author(self.course):
                for exercise in key.values():
                    for case in exercise.cases():
                        digest.update(case.packed)
                        # Under another judge, the reference may rightly leave things to chance.
                        if type(case.method).judge is Method.judge:
                            right = case.observation(exercise.reference).value
                            digest.update(ascii(rounded(right)).encode())
            self._secret[name] = key, digest.hexdigest()[:16]
        return self._secret[name]
