"""A course's keys, each built or read when it is first needed. The secret one stays in memory."""

from grader.course.key.building import PRACTICE_SEED, Assignment
from grader.course.key.cases import AssignmentKey
from grader.course.key.storing import read_key
from grader.course.layout import Course
from grader.errors import CourseError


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
        self._secret: dict[str, AssignmentKey] = {}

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

    def scoring(self, name: str) -> AssignmentKey:
        if not self.is_secret:
            return self.practice(name)
        if name not in self._secret:
            assignment = Assignment(self.course, name)
            key = assignment.key(self.seed)
            if uncaught := assignment.make_tight(key, self.seed):
                raise UncaughtMistakes([str(mistake) for mistake in uncaught])
            self._secret[name] = key
        return self._secret[name]
