"""Judging a local search by where it ends, and diagnosing it by the calls that it made."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar, TypedDict

import numpy as np

from assignments.judging.landscape import Landscape, Policy
from assignments.judging.policies import policy_fault
from assignments.judging.search_signs import signs
from grader.methods.base import Arguments, Breach, Function, Method, Oracle
from grader.methods.compare import Fault

MAX_CALLS = 5000
WANTED = "a policy that no change in a single state improves"
# The distance when a known mistake fails a case that the student passes. It is small, because the
# student may only have had a luckier start.
LUCK = 0.01


class Search(TypedDict):
    policy: Any
    calls: int  # how often `evaluate` was called; the judge applies the limit
    signs: list[str]  # these choose the hint, and never decide a score


class OutOfCalls(Breach):
    """Ends the search. The driver catches it, since the calls so far tell what went wrong."""


@dataclass(frozen=True)
class LocalSearch(Method):
    """A case is (landscape, n_states, n_actions, rng). Any local optimum is right."""

    observation: ClassVar[Any] = Search
    exact: ClassVar[bool] = False

    def drive(self, function: Function, case: Arguments) -> Search:
        landscape, n_states, n_actions, rng = case
        calls: list[Policy] = []
        scores: dict[Policy, float] = {}

        def evaluate(policy: Any) -> float:
            tried = _as_policy(policy, landscape, scores)
            if tried is None:
                raise Breach(
                    "not-a-policy",
                    f"`evaluate` was given {policy!r:.200}. It takes a list or array of {n_states} "
                    f"actions, each a whole number from 0 to {n_actions - 1}.",
                )
            calls.append(tried)
            if len(calls) > MAX_CALLS:
                raise OutOfCalls("out-of-calls", "`evaluate` was called too often.")
            if tried not in scores:
                scores[tried] = landscape(tried)
            return scores[tried]

        answer = None
        with suppress(OutOfCalls):
            answer = function(evaluate, n_states, n_actions, rng)
        if len(calls) > MAX_CALLS:
            found = signs(landscape, calls[:MAX_CALLS], scores, end=None)
            return Search(policy=None, calls=len(calls), signs=found)
        end = _as_policy(answer, landscape, scores)
        found = signs(landscape, calls, scores, end) if end else []
        return Search(policy=answer, calls=len(calls), signs=found)

    def judge(self, case: Arguments, seen: Search, expected: Oracle) -> Fault | None:
        return _fault(case[0], seen)

    def distance(self, case: Arguments, seen: Search, mistaken: Oracle) -> float | None:
        """The share of signs that differ. Where a search starts is luck, so none rules one out."""
        other = mistaken()
        other_fails = _fault(case[0], other) is not None
        if not _fault(case[0], seen):
            return LUCK if other_fails else 0
        mine = set(seen["signs"])
        if not mine:
            return None
        theirs = set(other["signs"]) if other_fails else set()
        return len(mine ^ theirs) / len(mine | theirs)


def _as_policy(value: Any, landscape: Landscape, known: dict[Policy, float]) -> Policy | None:
    """None unless the value is a list, tuple or array with one action for each state."""
    actions = value.tolist() if isinstance(value, np.ndarray) else value
    if isinstance(actions, list | tuple) and len(actions) == landscape.n_states:
        policy = tuple(actions)
        with suppress(TypeError):  # an entry is itself a list or array
            if policy in known or set(policy) <= set(range(landscape.n_actions)):
                return policy
    return None


def _fault(landscape: Landscape, search: Search) -> Fault | None:
    if search["calls"] > MAX_CALLS:
        return Fault(f"The search called `evaluate` more than {MAX_CALLS:,} times.")
    if fault := policy_fault(search["policy"], landscape.n_states, landscape.n_actions, WANTED):
        return fault
    policy = tuple(map(int, search["policy"]))
    score = landscape(policy)
    for state, action, changed in landscape.changes(policy):
        if changed > score:
            message = (
                f"The policy returned scores {score:.10g}, but changing state {state} to action "
                f"{action} would score {changed:.10g}."
            )
            return Fault(message, WANTED, list(policy), [[state]])
    return None
