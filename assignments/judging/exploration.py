"""Judging how actions are picked, by counting many picks from a table that holds still."""

from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np

from assignments.common import Array
from assignments.judging.tally import Tally, tally
from assignments.judging.tape import UNREADABLE, Lesson, all_actions, as_action
from grader.methods.base import UNLIKE, Arguments, Function, Method, Oracle
from grader.methods.compare import Fault, form_fault

MAX_DRIFT = 0.2  # under half the least gap between two values in a row
MOVED = " The table should hardly change here, but yours did: mend the update first."


class Picks(TypedDict):
    actions: list[int]
    moved: bool  # whether the table changed, which spoils the counts


@dataclass(frozen=True)
class Exploration(Method):
    """For a learner, on a tape whose episodes have one length and whose rewards equal `q`."""

    aspect = "exploration"
    exact = False
    observation = Picks

    def drive(self, function: Function, case: Arguments) -> Picks:
        from assignments.judging.tape_env import play

        lesson = Lesson.of(case)
        actions, table = play(function, lesson, leeway=1)
        return {"actions": actions, "moved": _moved(table, lesson.q)}

    def judge(self, case: Arguments, seen: Picks, expected: Oracle) -> Fault | None:
        counted = self.count(case, seen)
        if counted is None:
            return Fault(UNREADABLE)
        fault = counted.fault()
        if fault and seen["moved"]:
            fault.message += MOVED
        return fault

    def distance(self, case: Arguments, seen: Picks, mistaken: Oracle) -> float | None:
        mine, theirs = self.count(case, seen), self.count(case, mistaken())
        if mine is None or theirs is None:
            return UNLIKE
        if seen["moved"]:
            return None
        return UNLIKE if mistaken()["moved"] and mine.fault() else mine.distance(theirs)

    def count(self, case: Arguments, seen: Picks) -> Tally | None:
        """None if the record is not one that the driver makes."""
        lesson = Lesson.of(case)
        states = np.array([[move.state for move in episode] for episode in lesson.tape.episodes])
        played, spare = divmod(len(seen["actions"]), states.shape[1])
        if spare or abs(played - lesson.n_episodes) > 1:
            return None
        if not all_actions(seen["actions"], lesson.n_actions):
            return None
        return tally(
            lesson.q, states, np.array(seen["actions"]).reshape(played, -1), lesson.epsilon
        )


@dataclass(frozen=True)
class Draws(Method):
    """For a function of (q_row, epsilon, rng) that picks one action: call it `draws` times."""

    draws: int = 1

    exact = False
    observation = list[int] | None

    def drive(self, function: Function, case: Arguments) -> list[int] | None:
        q_row, epsilon, rng = case
        actions = []
        for _ in range(self.draws):
            action = function(q_row.copy(), epsilon, rng)
            if action is None:
                return None
            actions.append(int(as_action(action, len(q_row))))
        return actions

    def judge(self, case: Arguments, seen: list[int] | None, expected: Oracle) -> Fault | None:
        if seen is None:
            return form_fault(None, "an action")
        counted = self.count(case, seen)
        return Fault(UNREADABLE) if counted is None else counted.fault()

    def distance(self, case: Arguments, seen: list[int] | None, mistaken: Oracle) -> float | None:
        mine, theirs = self.count(case, seen), self.count(case, mistaken())
        if mine is None or theirs is None:
            return UNLIKE
        gap = mine.distance(theirs)
        # How ties are broken is free, and one mistake gives other counts with each way.
        return None if gap == UNLIKE and np.count_nonzero(case[0] == case[0].max()) > 1 else gap

    def count(self, case: Arguments, seen: list[int] | None) -> Tally | None:
        """None if the record does not hold an action for each draw."""
        q_row, epsilon, _ = case
        if seen is None or len(seen) != self.draws or not all_actions(seen, len(q_row)):
            return None
        return tally(q_row[None], np.zeros((1, 1), int), np.array(seen)[:, None], epsilon)


def _moved(table: Any, q: Array) -> bool:
    try:
        table = np.asarray(table, dtype=float)
    except (TypeError, ValueError):
        return False  # what is returned is for the replay to judge
    return bool(table.shape == q.shape and not np.abs(table - q).max() <= MAX_DRIFT)
