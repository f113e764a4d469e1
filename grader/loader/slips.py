"""Forgiving scratch work that replaces a name which the answers use, such as `np = n * p`."""

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from grader.loader.statements import Statement

UNBOUND = object()


class Binding(NamedTuple):
    value: Any  # UNBOUND after a `del`
    statement: Statement | None  # None for a builtin


def meant(
    name: str, history: list[Binding], asked: Collection[str], is_stub: Callable[[Any], bool]
) -> Binding:
    """Of the values that a name has had, the one to grade with: the last, unless it is a slip.

    `asked` are the attributes that the answers need the value to have.
    """
    outside_main = [value for value, source in history if not (source and source.is_main)]
    has_value = bool(outside_main) and not is_blank(outside_main[-1])

    def merit(binding: Binding) -> tuple[int, ...]:
        value, source = binding
        fits = 0
        with suppress(Exception):  # an attribute may be the student's code
            fits = sum(hasattr(value, attribute) for attribute in asked)
        return (
            value is not UNBOUND,
            not is_stub(value),
            not (source and (name in source.counters or (source.is_main and has_value))),
            fits,
            source.index if source else -1,
        )

    return max(history[::-1], key=merit)


def is_blank(value: Any) -> bool:
    """Whether it only makes room for a value, as `None`, `[]` and `np.zeros(3)` do."""
    if isinstance(value, list | dict | set):
        return all(item is None or (type(item) in (int, float) and not item) for item in value)
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "biuf" and not value.any()
    return value is UNBOUND or is_blank([value])
