"""Every exercise catches every cap, clip and rounding that applies to it, under any seed.

Each shortcut here wraps the reference and changes its arguments or its result, so it owes nothing
to the catalogue of mistakes.
"""

import pickle
from importlib import import_module

import gymnasium
import numpy as np
import pytest
from commands import ROOT

from grader.course.finding import find_course
from grader.course.key.building import PRACTICE_SEED, Assignment
from grader.methods.base import Breach
from grader.methods.compare import leaves
from grader.methods.plain import plain

COURSE = find_course(ROOT)
SEEDS = (PRACTICE_SEED, "one secret", "another")
REWARDS = ("rewards", "samples", "episodes", "experiences", "env", "evaluate")
VALUES = ("values", "next_values", "q", "q_row")
PICKS = {"greedy_policy", "policy_search", "epsilon_greedy", "step_size_conditions"}


def each_number(change):
    """Applies `change` to the rewards or values of any kind of argument."""

    def changed(argument):
        if isinstance(argument, np.ndarray):
            return change(argument).astype(float)
        if isinstance(argument, gymnasium.Env):
            return gymnasium.wrappers.TransformReward(argument, lambda r: float(change(r)))
        if callable(argument):
            return lambda policy: change(argument(policy))
        if isinstance(argument, list):
            return [changed(item) for item in argument]
        return argument._replace(reward=float(change(argument.reward)))

    return changed


def first_states(table):
    table[100:] = 0
    return table


# The parameters that a shortcut changes, and how.
SHORTCUTS = {
    "rewards at most 5,000": (REWARDS, each_number(lambda x: np.minimum(x, 5000))),
    "rewards at least -5,000": (REWARDS, each_number(lambda x: np.maximum(x, -5000))),
    "rewards to 2 places": (REWARDS, each_number(lambda x: np.round(x, 2))),
    "values at most 5,000": (VALUES, each_number(lambda x: np.minimum(x, 5000))),
    "values at least -5,000": (VALUES, each_number(lambda x: np.maximum(x, -5000))),
    "values to 2 places": (VALUES, each_number(lambda x: np.round(x, 2))),
    "values in float16": (VALUES, each_number(np.float16)),
    "100 states": (("values", "q", "transitions"), first_states),
    "1,000 items": (("episodes", "experiences"), lambda items: items[:1000]),
    "the last 1,000 items": (("episodes", "experiences"), lambda items: items[-1000:]),
    "1,000 episodes": (("n_episodes",), lambda count: min(count, 1000)),
    "1,000 steps": (("episodes",), lambda episodes: [steps[:1000] for steps in episodes]),
    "k at most 100": (("k",), lambda k: min(k, 100)),
    "rare outcomes": (("transitions", "policy"), lambda p: p * (p >= 0.001)),
    "γ = 0.995 as 0.99": (("gamma",), lambda gamma: gamma if gamma == 1 else min(gamma, 0.99)),
    "λ to 2 places": (("lam",), lambda lam: round(lam, 2)),
    "ε at least 0.01": (("epsilon",), lambda epsilon: max(epsilon, 0.01)),
    "ε at least 0.05, unless 0": (("epsilon",), lambda epsilon: epsilon and max(epsilon, 0.05)),
    "ε = 0.01 as 0": (("epsilon",), lambda epsilon: epsilon * (epsilon > 0.02)),
    "0.9 ε": (("epsilon",), lambda epsilon: 0.9 * epsilon),
    "α at least 0.001, or 0.01 if constant": (
        ("alpha",),
        lambda alpha: (lambda t: max(alpha(t), 0.001)) if callable(alpha) else max(alpha, 0.01),
    ),
    "result to 3 places": (("result",), lambda result: np.round(result, 3)),
    "result in float16": (("result",), np.float16),
    "result at most 5,000": (("result",), lambda result: np.minimum(result, 5000)),
    "result at least -5,000": (("result",), lambda result: np.maximum(result, -5000)),
}
# Probabilities are never large, and the stub of lambda_return_td promises short episodes.
HARMLESS = {
    ("lambda_return_td", "1,000 steps"),
    *(
        (exercise, shortcut)
        for exercise in ("lambda_weights", "epsilon_greedy_probs")
        for shortcut in ("result at most 5,000", "result at least -5,000")
    ),
}


def with_shortcut(function, parameters, names, change):
    def answer(*arguments):
        pairs = zip(parameters, arguments, strict=True)
        result = function(*(change(value) if name in names else value for name, value in pairs))
        if "result" not in names:
            return result
        return tuple(map(change, result)) if isinstance(result, tuple) else change(result)

    return answer


def loses_points(exercise, function):
    # The cases at the ends of the ranges come last, and are the likeliest to fail.
    for case in reversed(list(exercise.cases())):
        try:
            seen = plain(case.method.drive(function, pickle.loads(case.packed)), 100_000)
        except (Breach, np.linalg.LinAlgError):
            return True
        if case.judge(seen, exercise.reference):
            return True
    return False


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("assignment", COURSE.assignments)
def test_no_shortcut_earns_full_marks(assignment, seed):
    missed = []
    for exercise in Assignment(COURSE, assignment).key(seed).values():
        function = getattr(import_module(f"reference.{assignment}"), exercise.name)
        assert not loses_points(exercise, with_shortcut(function, exercise.parameters, (), None))
        changeable = {*exercise.parameters, *([] if exercise.name in PICKS else ["result"])}
        for title, (names, change) in SHORTCUTS.items():
            if changeable.isdisjoint(names) or (exercise.name, title) in HARMLESS:
                continue
            answer = with_shortcut(function, exercise.parameters, names, change)
            if not loses_points(exercise, answer):
                missed.append((exercise.name, title))
    assert not missed, "; ".join(map(": ".join, missed))


@pytest.mark.parametrize("assignment", COURSE.assignments)
def test_no_right_answer_lies_outside_the_stated_range(assignment):
    for exercise in Assignment(COURSE, assignment).key("any seed").values():
        for case in exercise.cases():
            right = case.observation(exercise.reference).value
            if isinstance(right, dict):
                right = right.get("entries", [])
            numbers = [leaf for leaf in leaves(right) if isinstance(leaf, float)]
            assert max(map(abs, numbers), default=0) <= 10_000, exercise.name
