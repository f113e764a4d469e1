"""Whatever a child sends, the grader ends with a verdict and not with an exception."""

import contextlib
import os
from typing import get_args

import msgspec
import pytest
from commands import ROOT
from hypothesis import example, given, settings
from hypothesis import strategies as st

from grader.course.finding import find_course
from grader.course.key.keys import Keys
from grader.grading.diagnose import diagnose
from grader.grading.judge import judge
from grader.model.observation import Observation, Stop, StopKind
from grader.sandbox.host.session import Ended, decode
from grader.sandbox.protocol import Entering, Loaded, MissingModule, Ready, Reply, Stuck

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


texts = st.text(max_size=5)
stops = st.builds(Stop, st.sampled_from(get_args(StopKind)), texts, texts, texts)
replies = (
    st.builds(Observation, values, st.none() | stops, texts)
    | st.builds(Loaded, st.none() | stops, texts, st.lists(texts, max_size=2), st.booleans())
    | st.one_of(st.builds(kind, texts) for kind in (Ready, MissingModule, Entering, Stuck))
)


@FUZZ
@given(replies)
def test_every_true_reply_is_decoded_as_itself(reply):
    assert decode(msgspec.json.encode(reply)) == reply


@pytest.mark.parametrize(
    "message",
    [
        b"",
        b"[]",
        b'{"value":1}',
        b'{"type":"Verdict"}',
        b'{"type":"Observation","stop":{"kind":"passed"}}',
        b'{"type":"Loaded","remarks":[1]}',
        b'{"type":"Observation"} {}',
    ],
)
def test_anything_else_ends_the_child(message):
    with pytest.raises(Ended):
        decode(message)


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
