"""Judging which table an action is picked from: with ε = 0 and no ties, the actions say."""

from dataclasses import dataclass

from assignments.judging.tape import UNREADABLE, Lesson, all_actions
from grader.methods.base import UNLIKE, Arguments, Function, Method, Oracle
from grader.methods.compare import Fault


@dataclass(frozen=True)
class Timing(Method):
    """For a tape whose rewards are so bad that each update turns the learner to another action."""

    aspect = "timing"
    dependent = True
    observation = list[int]

    def drive(self, function: Function, case: Arguments) -> list[int]:
        from assignments.judging.tape_env import play

        return play(function, Lesson.of(case), leeway=1)[0]

    def judge(self, case: Arguments, seen: list[int], expected: Oracle) -> Fault | None:
        lesson = Lesson.of(case)
        least = len(lesson.tape.moves(max(1, lesson.n_episodes - 1)))
        if len(seen) < least or not all_actions(seen, lesson.n_actions):
            return Fault(UNREADABLE)
        for step, (mine, right) in enumerate(zip(seen, expected(), strict=False)):
            if mine != right:
                return Fault(
                    f"With ε = 0, step {step + 1} should take action {right}, not {mine}: the best "
                    "in the table as it stands when the docstring has that action picked.",
                    expected()[: step + 1],
                    seen[: step + 1],
                    [[step]],
                    {"your steps": lesson.diary(seen[: step + 1])},
                )
        return None

    def distance(self, case: Arguments, seen: list[int], mistaken: Oracle) -> float | None:
        alike = all(mine == theirs for mine, theirs in zip(seen, mistaken(), strict=False))
        return 0 if alike else UNLIKE
