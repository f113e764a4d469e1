"""Pickling a case so that it opens with no reference at hand, under any version of numpy."""

import io
import pickle
from types import FunctionType
from typing import Any, cast

import numpy as np

from grader.course.layout import PUBLIC_PACKAGE, STAFF_PACKAGE

SEEDS = 2**32  # a check's own generator has a far longer seed, which must not get out


class _PortablePickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return np.ndarray, (value.shape, value.dtype.str, bytearray(value.tobytes()))
        if isinstance(value, np.generic):
            item = value.item()
            return type(item), (item,)
        if isinstance(value, type | FunctionType):
            if value.__module__.partition(".")[0] == STAFF_PACKAGE:
                raise TypeError(
                    f"{value.__qualname__} would go to students, so it must be defined at the top "
                    f"level of a module in {PUBLIC_PACKAGE}/"
                )
        elif isinstance(value, np.random.Generator):
            return np.random.default_rng, (_seed_for(value),)
        return NotImplemented


def pack(value: Any) -> bytes:
    stream = io.BytesIO()
    _PortablePickler(stream, protocol=5).dump(_unshared(value))
    return stream.getvalue()


def _seed_for(rng: "np.random.Generator") -> int:
    """A new seed, unless this is a case's unused generator: its prefixes must draw as it does."""
    seed = getattr(rng.bit_generator.seed_seq, "entropy", None)
    is_ours = isinstance(seed, int) and seed < SEEDS
    if is_ours and np.random.default_rng(seed).bit_generator.state == rng.bit_generator.state:
        return cast(int, seed)
    return int(rng.integers(SEEDS))


def _unshared(value: Any) -> Any:
    """A copy in which nothing occurs twice, since answers may change their arguments in place."""
    kind = type(value)
    if kind in (list, tuple):
        return kind(map(_unshared, value))
    if kind is dict:
        return {key: _unshared(item) for key, item in value.items()}
    return value.copy() if kind in (np.ndarray, set) else value
