"""Reducing a value to plain data, the only thing that leaves the process of a student's code.

Plain data is None, truth values, finite numbers, text, lists, and dicts with text keys. An object
that claims to equal everything has no such form.
"""

import math
import operator
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from numbers import Integral, Number
from typing import Any

import numpy as np

from grader.model.result import KEY_MARK
from grader.model.text import encodable

MAX_DEPTH = 12
_TOO_DEEP = f"a value nested more than {MAX_DEPTH} deep"
MAX_BITS = 10_000  # Python will not write out a much longer integer


class NotPlain(Exception):
    """The value has no plain form. The message completes "The function returned ..."."""


def plain(value: Any, max_items: int) -> Any:
    remaining = max_items

    def spend(items: int) -> None:
        nonlocal remaining
        remaining -= items
        if remaining < 0:
            raise NotPlain(f"a value that is too large (more than {max_items:,} items)")

    def reduce(value: Any, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise NotPlain(_TOO_DEEP)
        if type(value) in (list, tuple) and len(value) <= remaining and _are_ordinary(value):
            spend(1 + len(value))
            return list(value)
        if isinstance(value, np.ndarray):
            array = np.asarray(value)  # drops a subclass, and whatever that overrides
            if depth + array.ndim > MAX_DEPTH:
                raise NotPlain(_TOO_DEEP)
            items = 1 + sum(accumulate(array.shape, operator.mul))  # the inner lists count too
            spend(items)
            if array.dtype.kind in "biuf" and array.itemsize <= 8 and np.isfinite(array).all():
                return array.tolist()
            spend(-items)
            return reduce(array.tolist(), depth + 1)
        spend(1)
        if value is None or type(value) is bool:
            return value
        if isinstance(value, float):
            return _number(value)
        if isinstance(value, int | Integral):
            if int(value).bit_length() > MAX_BITS:
                raise NotPlain("a number that is too large")
            spend(int(value).bit_length() // 64)
            return int(value)
        if isinstance(value, Sequence) and not isinstance(value, str | bytes):
            return [reduce(item, depth + 1) for item in value]
        if isinstance(value, np.bool_):
            return bool(value)
        if isinstance(value, str):
            spend(len(value) // 8)
            return encodable(value)
        if isinstance(value, Mapping):
            return {_key(reduce(key, depth + 1)): reduce(value[key], depth + 1) for key in value}
        if isinstance(value, Number) and not isinstance(value, complex | np.complexfloating):
            return _number(value)
        kind = type(value).__name__
        raise NotPlain(f"an object of type {kind}, and not numbers, text, lists, arrays or dicts")

    return reduce(value, 0)


def _key(key: Any) -> str:
    if isinstance(key, str):
        return key
    if isinstance(key, float) and key.is_integer():
        key = int(key)
    return KEY_MARK + repr(tuple(key) if isinstance(key, list) else key)


def _are_ordinary(items: Iterable[Any]) -> bool:
    """The common case, which needs no conversion. NaN fails the comparison."""
    return all(type(item) in (int, float) and -1e18 < item < 1e18 for item in items)


def _number(value: Any) -> float | str:
    number = float(value)
    return number if math.isfinite(number) else str(number)
