"""Judging an answer that is a policy, where several are right."""

from dataclasses import dataclass
from typing import Any

from grader.methods.base import UNLIKE, Arguments, Method, Oracle
from grader.methods.compare import Fault, form_fault
from grader.model.result import Grid

ARROWS = "↑→↓←"
GRID_ROWS, GRID_COLUMNS = 2, 3
# A table of this shape is shown as a grid, with a state in each cell and arrows for actions.
GRID_SHAPE = (GRID_ROWS * GRID_COLUMNS, len(ARROWS))


def policy_fault(policy: Any, n_states: int, n_actions: int, wanted: Any) -> Fault | None:
    """None if `policy` holds one action for each state. `wanted` is shown beside it if not."""
    if fault := form_fault(policy, [0] * n_states):
        fault.expected = wanted
        return fault
    strays = [[state] for state, action in enumerate(policy) if action not in range(n_actions)]
    if not strays:
        return None
    message = f"A policy holds actions, which here are the whole numbers from 0 to {n_actions - 1}."
    return Fault(message, wanted, policy, strays)


@dataclass(frozen=True)
class Greedy(Method):
    """Any action is right that is worth as much as the reference's."""

    def judge(self, case: Arguments, seen: Any, expected: Oracle) -> Fault | None:
        (q,) = case
        best = expected()
        if fault := policy_fault(seen, len(q), len(q[0]), best):
            return fault
        policy = [int(action) for action in seen]
        wrong = [state for state, row in enumerate(q) if row[policy[state]] < row[best[state]]]
        if not wrong:
            return None
        # The student's right choices stay in what is shown, so that ties do not look wrong.
        shown = [best[state] if state in wrong else action for state, action in enumerate(policy)]
        state = wrong[0]
        fault = Fault(
            f"In state {state}, action {policy[state]} is worth {q[state, policy[state]]:.10g}, "
            f"but action {best[state]} is worth {q[state, best[state]]:.10g}.",
            shown,
            policy,
            [[state] for state in wrong],
        )
        if q.shape == GRID_SHAPE:
            fault.grid = Grid(_arrows(shown), _arrows(policy))
            key = ", ".join(f"{action} is {arrow}" for action, arrow in enumerate(ARROWS))
            fault.inputs = {"as a grid": f"states are numbered row by row; action {key}"}
        return fault

    def distance(self, case: Arguments, seen: Any, mistaken: Oracle) -> float | None:
        (q,) = case
        return 0 if _worth(q, seen) == _worth(q, mistaken()) else UNLIKE


def _arrows(policy: list[int]) -> list[list[str]]:
    cells = [ARROWS[action] for action in policy]
    return [cells[start : start + GRID_COLUMNS] for start in range(0, len(cells), GRID_COLUMNS)]


def _worth(q: Any, answer: Any) -> dict[str, Any]:
    """An answer in a form that does not depend on how it breaks ties."""
    if policy_fault(answer, len(q), len(q[0]), None):
        return {"not a policy": answer}
    return {"worth": [float(row[int(action)]) for row, action in zip(q, answer, strict=True)]}
