"""Whatever a child sends, the grader ends with a verdict and not with an exception."""

import contextlib
import os

import msgspec
import pytest
from commands import ROOT
from hypothesis import example, given, settings
from hypothesis import strategies as st

from grader.course.finding import find_course
from grader.course.key.keys import Keys
from grader.grading.diagnose import diagnose
from grader.grading.judge import judge
from grader.model.observation import Observation
from grader.sandbox.host.session import Ended, decode
from grader.sandbox.protocol import Reply

FUZZ = settings(
    derandomize=True, deadline=None, max_examples=int(os.environ.get("FUZZ_EXAMPLES", "25"))
)
COURSE = find_course(ROOT)
KEYS = Keys(COURSE)

numbers = st.integers(-3, 3) | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
leaves = st.none() | st.booleans() | numbers | st.sampled_from(["nan", "inf", "", 10**400, 1e308])
values = st.recursive(
    leaves, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner)
)


@FUZZ
@given(
    st.binary()
    | values.map(lambda value: msgspec.json.encode({"type": "Observation", "value": value}))
)
@example(b'{"type":"Observation","value":' + b"[" * 100_000)
@example(b'{"type":"Observation","value":' + b"9" * 100_000 + b"}")
@example(b'{"type":"Observation","value":"\xff"}')
@example(b'{"type":"Observation","value":1e999}')
def test_any_bytes_are_a_reply_or_end_the_child(message):
    with contextlib.suppress(Ended):
        assert isinstance(decode(message), Reply)


def spoiled(value, data):
    """`value` with one part, at any depth, replaced."""
    if isinstance(value, list | dict) and value and data.draw(st.integers(0, 4)):
        where = data.draw(
            st.sampled_from(list(value) if isinstance(value, dict) else range(len(value)))
        )
        value = value.copy()
        value[where] = spoiled(value[where], data)
        return value
    return data.draw(values)


@pytest.mark.parametrize(("assignment", "name"), COURSE.exercises)
@FUZZ
@given(data=st.data())
def test_any_observation_can_be_judged_and_diagnosed(assignment, name, data):
    exercise = KEYS.practice(assignment)[name]
    case = data.draw(st.sampled_from(list(exercise.cases())))
    seen = spoiled(case.observation(exercise.reference).value, data)
    (verdict,) = judge(exercise, [case], [Observation(seen)])
    named = diagnose(exercise, [verdict])
    assert verdict.failed or not named
