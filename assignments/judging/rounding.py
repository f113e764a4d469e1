"""Dropping digits that no judge needs, since a kit stores every known mistake's numbers."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from grader.methods.base import Arguments, Function, Method, Stepwise

DECIMALS = 6  # this moves a number by at most a two-hundredth of the tolerance


def rounded(result: Any) -> Any:
    """An array of floats with fewer decimals. Anything else is left for the judge as it is."""
    if type(result) is np.ndarray and result.dtype == float and (abs(result) < 1e9).all():
        return result.round(DECIMALS)
    return result


@dataclass(frozen=True)
class Rounded(Method):
    """The plain comparison, for a function whose results would take up much of a kit."""

    def drive(self, function: Function, case: Arguments) -> Any:
        return rounded(function(*case))


@dataclass(frozen=True)
class RoundedStepwise(Rounded, Stepwise):
    pass
