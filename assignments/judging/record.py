"""What a learner did on a tape, and the rules of play that a judge holds it to.

The environment stops a learner that breaks a rule, so that feedback can show the line. But it runs
beside the student's code, which can switch it off. So every judge applies the rules again here.
"""

from typing import TypedDict

from assignments.judging.tape import Lesson
from grader.methods.compare import Fault

REFUSED = -1  # in place of the action of a step that the environment did not allow
# The checks of the update insist on the number of episodes. The others let this many too many or
# too few pass, so that one slip does not cost every point.
LEEWAY = 1


class Record(TypedDict):
    actions: list[int]
    lengths: list[int]  # the number of steps after each reset, leaving out spare resets


def broken_rule(lesson: Lesson, record: Record, leeway: int = 0) -> Fault | None:
    """None if the record shows whole episodes of the tape, as many as were asked for."""
    actions, lengths = record["actions"], record["lengths"]
    if len(actions) != sum(lengths) or not set(actions) <= set(range(lesson.n_actions)):
        return Fault("The learner took a step that the environment does not allow.")
    if lengths != lesson.tape.lengths(len(lengths)):
        return Fault("The learner left an episode before it had ended, or played on after that.")
    if not lengths or abs(len(lengths) - lesson.n_episodes) > leeway:
        return Fault(f"n_episodes is {lesson.n_episodes}, but the learner played {len(lengths)}.")
    return None
