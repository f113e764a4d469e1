"""Making the reference, or a mistaken edit of it, take the actions that a student's learner took.

Each of its picks is replaced by a peek at the next action of that path. A pick that is never taken
is hidden: the path does not say what it was, so every possibility is tried.
"""

from itertools import product
from types import FunctionType
from typing import Any, NamedTuple

from assignments.common import Array
from assignments.judging.rounding import rounded
from assignments.judging.tape import Lesson
from assignments.judging.tape_env import TapeEnv
from grader.methods.base import Function

PICKER = "epsilon_greedy"  # the one function through which the reference picks its actions
MAX_BRANCHES = 256

Path = tuple[int, ...]
Choices = dict[int, int]  # the action of some picks, by their number


class _Pick(int):
    """An action that remembers its pick, so that the record shows which picks were taken."""

    number: int
    final: bool  # made in a state that the tape never leaves


class _Branch(NamedTuple):
    table: Array
    hidden: list[_Pick]


def possible_tables(learner: Function, lesson: Lesson, path: Path) -> list[Array] | None:
    """Every table that the learner can return along this path; None if there are too many."""
    first = _follow(learner, lesson, path, {})
    if first is None:
        return []
    tables = {first.table.tobytes(): first.table}

    def table_with(choices: Choices) -> Array:
        branch = _follow(learner, lesson, path, choices)
        assert branch, "a hidden pick cannot change the path"
        return branch.table

    # Most episodes end in a row of equal values, where the last pick makes no difference.
    final = {pick.number: (pick + 1) % lesson.n_actions for pick in first.hidden if pick.final}
    hidden = [pick.number for pick in first.hidden]
    # Changing them all at once can cancel out, so the first is also changed alone.
    trials = [final, dict([*final.items()][:1])][: len(final)]
    if all(table_with(trial).tobytes() in tables for trial in trials):
        hidden = [number for number in hidden if number not in final]
    if not hidden:
        return [first.table]
    if lesson.n_actions ** len(hidden) > MAX_BRANCHES:
        return None
    for actions in product(range(lesson.n_actions), repeat=len(hidden)):
        table = table_with(dict(zip(hidden, actions, strict=True)))
        tables[table.tobytes()] = table
    return list(tables.values())


def _follow(learner: Function, lesson: Lesson, path: Path, choices: Choices) -> _Branch | None:
    """None if the learner cannot take this path."""
    env = TapeEnv(lesson)
    picks: list[_Pick] = []
    left = {move.state for episode in lesson.tape.episodes for move in episode}

    def peek(*_: Any) -> int:
        pick = _Pick(choices.get(len(picks), path[len(env.actions) % len(path)]))
        pick.number, pick.final = len(picks), env.state not in left
        picks.append(pick)
        return pick

    scope = {**learner.__globals__, PICKER: peek}
    table = FunctionType(learner.__code__, scope)(*lesson.arguments(env))
    env.finish()
    if tuple(env.actions) != path:
        return None
    taken = {action.number for action in env.actions if isinstance(action, _Pick)}
    return _Branch(rounded(table), [pick for pick in picks if pick.number not in taken])
