"""What every peer's tests call: one check's cases, with their answers worked out beforehand.

A check that compares numbers needs only numpy. The others borrow the course's drivers and judges.
"""

import importlib
import os
import pickle
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any

import numpy as np

CHECKS = pickle.loads(Path(os.environ["STORED_CHECKS"]).read_bytes())
MAX_ITEMS = 10**7


def verify(name: str, function: Callable[..., Any]) -> None:
    for kind, *case in CHECKS[name]:
        (_compare if kind == "numbers" else _judge)(function, *case)


def _compare(function: Callable[..., Any], packed: bytes, expected: Any, tolerance: float) -> None:
    got = function(*pickle.loads(packed))
    pairs = zip(got, expected, strict=True) if isinstance(expected, tuple) else [(got, expected)]
    for part, right in pairs:
        mine = np.asarray(part, dtype=float)
        margin = tolerance * np.maximum(1, np.abs(right))
        if mine.shape != np.shape(right) or not (np.abs(mine - right) <= margin).all():
            raise AssertionError(f"expected {expected}, got {mine.tolist()}")


def _judge(
    function: Callable[..., Any],
    packed_method: bytes,
    packed: bytes,
    answers: dict[Hashable, Any],
    reference: tuple[str, str],
    seed: int,
) -> None:
    import random

    from grader.methods.base import Breach
    from grader.methods.plain import plain

    method = pickle.loads(packed_method)
    # The same chance as in `grader`, so that a wrong learner takes the same path.
    random.seed(seed + 1)
    np.random.seed(seed)
    try:
        seen = plain(method.drive(function, pickle.loads(packed)), MAX_ITEMS)
    except Breach as breach:
        raise AssertionError(str(breach)) from None

    def expected(question: Hashable = None) -> Any:
        if question in answers:
            return answers[question]
        # A long replay has too many paths to store, so here, as in `grader`, one is followed.
        right = getattr(importlib.import_module(reference[0]), reference[1])
        return plain(method.answer(right, pickle.loads(packed), question), MAX_ITEMS)

    if fault := method.judge(pickle.loads(packed), seen, expected):
        raise AssertionError(fault.message)
