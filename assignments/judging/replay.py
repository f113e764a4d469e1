"""Judging a learner's update: the reference follows the same actions, and the tables must agree."""

import math
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from types import FunctionType
from typing import Any, TypedDict

from assignments.common import Array
from assignments.judging.tape import UNREADABLE, Lesson, Tape, all_actions
from grader.methods.base import UNLIKE, Arguments, Function, Method, Oracle
from grader.methods.compare import Fault, close, compare

PICKER = "epsilon_greedy"  # the one function through which the reference picks its actions
MAX_PATHS = 64  # in a world with more, the kit cannot list the right tables for each
MAX_BRANCHES = 256

Path = tuple[int, ...]


class Run(TypedDict):
    actions: list[int]
    table: Any


@dataclass(frozen=True)
class Replay(Method):
    """`runs` is how often a short world is played, as some mistakes show only on some paths."""

    runs: int = 3
    cut_episodes: bool = True  # whether feedback may truncate an episode to find the first bad step

    aspect = "update"
    observation = list[Run]

    def drive(self, function: Function, case: Arguments) -> list[Run]:
        from assignments.judging.tape_env import play

        lesson = Lesson.of(case)
        played = (play(function, lesson) for _ in range(self._runs(case)))
        return [{"actions": actions, "table": table} for actions, table in played]

    def judge(self, case: Arguments, seen: list[Run], expected: Oracle) -> Fault | None:
        if not self._complete(case, seen):
            return Fault(UNREADABLE)
        for run in seen:
            tables = expected(tuple(run["actions"]))
            faults = [compare(run["table"], table, self.tolerance) for table in tables]
            if all(faults):
                fault = min(filter(None, faults), key=lambda fault: len(fault.differences))
                if fault.diagnosis is None:
                    fault.message = (
                        "The table is not the one that your learner's own steps lead to."
                    )
                fault.inputs = {"your steps": Lesson.of(case).diary(run["actions"])}
                return fault
        return None

    def distance(self, case: Arguments, seen: list[Run], mistaken: Oracle) -> float | None:
        if not self._complete(case, seen):
            return UNLIKE
        total = 0.0
        for run in seen:
            tables = mistaken(tuple(run["actions"]))
            if tables is None:
                return None
            if not any(close(run["table"], table, self.tolerance) for table in tables):
                return UNLIKE
            total += math.log(len(tables))  # a mistake that allows many tables explains little
        return total

    def questions(self, case: Arguments) -> Iterable[Hashable]:
        lesson = Lesson.of(case)
        return product(range(lesson.n_actions), repeat=len(lesson.moves))

    def answer(self, function: Function, case: Arguments, question: Path) -> list[Any] | None:
        """Every table that the function can return along this path; None if there are too many."""
        lesson = Lesson.of(case)
        tables: dict[bytes, Array] = {}
        untried: list[dict[int, int]] = [{}]
        for _ in range(MAX_BRANCHES):
            chosen = untried.pop()
            table, hidden = _follow(function, lesson, question, chosen)
            if table is None:
                return []
            table = table.round(6)
            tables[table.tobytes()] = table
            if lesson.n_actions ** min(len(hidden), MAX_BRANCHES) > MAX_BRANCHES:
                break
            untried += [
                {**chosen, pick.number: action}
                for pick in hidden
                if pick.number > max(chosen, default=-1)
                for action in range(lesson.n_actions)
                if action != pick
            ]
            if not untried:
                return list(tables.values())
        return None

    def staff_only(self, case: Arguments) -> bool:
        lesson = Lesson.of(case)
        return bool(lesson.n_actions ** len(lesson.moves) > MAX_PATHS)

    def prefixes(self, case: Arguments) -> Iterator[tuple[str, Arguments]]:
        lesson = Lesson.of(case)
        steps = 0
        for played, episode in enumerate(lesson.tape.episodes):
            for count, move in enumerate(episode, start=1):
                steps += 1
                if move.ends or self.cut_episodes:
                    cut = (*episode[: count - 1], move._replace(truncated=not move.terminated))
                    tape = Tape((*lesson.tape.episodes[:played], cut))
                    where = (
                        f"step {steps}: {move}" if self.cut_episodes else f"episode {played + 1}"
                    )
                    yield where, (tape, lesson.q, played + 1, *case[3:])

    def _runs(self, case: Arguments) -> int:
        return 1 if self.staff_only(case) else self.runs

    def _complete(self, case: Arguments, seen: list[Run]) -> bool:
        lesson = Lesson.of(case)
        steps = len(lesson.moves)
        return len(seen) == self._runs(case) and all(
            len(run["actions"]) == steps and all_actions(run["actions"], lesson.n_actions)
            for run in seen
        )


class _Pick(int):
    """An action that remembers which call picked it, so that we can tell whether it was taken."""

    number: int


def _follow(
    function: Function, lesson: Lesson, path: Path, chosen: dict[int, int]
) -> tuple[Array | None, list[_Pick]]:
    """Run the function with each pick replaced by a peek at the path's next action.

    Returns the table, or None if the function cannot take this path, and the hidden picks: those
    never taken, so that the path does not say what they were. `chosen` fixes some of them.
    """
    from assignments.judging.tape_env import TapeEnv

    env = TapeEnv(lesson)
    picks: list[_Pick] = []
    harmless: set[int] = set()
    left = {move.state for episode in lesson.tape.episodes for move in episode}

    def peek(q_row: Array, *_: Any) -> int:
        pick = _Pick(chosen.get(len(picks), path[len(env.actions) % len(path)]))
        pick.number = len(picks)
        picks.append(pick)
        # Where the world ends in a row of equal values, it makes no difference which is picked.
        if env.state not in left and len(set(q_row.tolist())) == 1:
            harmless.add(pick.number)
        return pick

    scope = {**function.__globals__, PICKER: peek}
    table = FunctionType(function.__code__, scope)(*lesson.arguments(env))
    env.finish()
    if tuple(env.actions) != path:
        return None, []
    known = harmless | {action.number for action in env.actions if isinstance(action, _Pick)}
    return table, [pick for pick in picks if pick.number not in known]
