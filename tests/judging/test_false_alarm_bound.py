"""The chance that right work loses a point, worked out from the real checks."""

import re
from fractions import Fraction
from math import comb
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assignments.judging.binomial import FALSE_ALARM, likely_range
from grader.course.finding import find_course
from grader.course.key.building import Assignment

ROOT = Path(__file__).parents[2]


def chance_outside(trials, chance):
    """In whole numbers, so that it shares no rounding with `likely_range`."""
    least, most = likely_range(trials, chance)
    hit, whole = Fraction(chance).limit_denominator(10**9).as_integer_ratio()
    miss = whole - hit
    if not hit or not miss:
        return float(not least <= trials * bool(hit) <= most)
    ways, inside = comb(trials, least) * hit**least * miss ** (trials - least), 0
    for k in range(least, most + 1):
        inside += ways
        ways = ways * (trials - k) * hit // ((k + 1) * miss)
    return (whole**trials - inside) / whole**trials


def counts_under(seed):
    """Every count that is tested. Its trials and chance do not depend on the picks."""
    for exercise in Assignment(find_course(ROOT), "control").key(seed).values():
        for case in exercise.cases():
            if hasattr(case.method, "count"):
                picks = case.observation(exercise.reference).value
                yield from case.method.count(case.arguments, picks).counts


@pytest.mark.parametrize("seed", ["practice", "one secret", "another"])
def test_the_bound_in_the_docs_holds(seed):
    stated = re.search(r"at most (\d+) counts", (ROOT / "docs/method.md").read_text("utf-8"))
    uncertain = [count for count in counts_under(seed) if 0 < count.chance < 1]
    assert len(uncertain) == int(stated[1])
    shapes = {(count.trials, count.chance) for count in uncertain}
    assert max(chance_outside(*shape) for shape in shapes) <= FALSE_ALARM
    # A student meets two keys: the practice one at home, and the secret one.
    assert 2 * len(uncertain) * FALSE_ALARM < 1e-6


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(1, 300), st.integers(0, 100))
def test_a_range_leaves_out_no_more_than_the_false_alarm_chance(trials, percent):
    assert chance_outside(trials, percent / 100) <= FALSE_ALARM


def test_a_range_is_no_wider_than_it_must_be():
    # Of 40 fair coins, at most one head has chance 41 / 2^40 = 4e-11, and at most two 7e-10.
    assert likely_range(40, 0.5) == (2, 38)
    assert likely_range(40, 0.0) == (0, 0)
    assert likely_range(40, 1.0) == (40, 40)


def picks_by_setting(exercise):
    """The most picks that one case counts, for each ε and number of actions."""
    most = {}
    for case in exercise.cases():
        if hasattr(case.method, "count"):
            counted = case.method.count(case.arguments, case.observation(exercise.reference).value)
            setting = counted.epsilon, counted.counts[0].chance
            most[setting] = max(most.get(setting, 0), counted.counts[0].trials)
    return most


def test_the_helper_is_tried_with_four_times_the_picks_of_any_learner():
    key = Assignment(find_course(ROOT), "control").key("any seed")
    helper = picks_by_setting(key.pop("epsilon_greedy"))
    learners = [picks for picks in map(picks_by_setting, key.values()) if picks]
    assert len(learners) == 6
    for picks in learners:
        assert all(helper[setting] >= 4 * count for setting, count in picks.items())
