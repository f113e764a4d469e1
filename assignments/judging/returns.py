"""Judging the returns of one stretch of an episode, and their weights."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from grader.methods.base import Arguments, Method, Oracle
from grader.methods.compare import Fault


@dataclass(frozen=True)
class RewardByReward(Method):
    """For a function of `rewards` and `next_values`. Both cut short are a legal case too."""

    def prefixes(self, case: Arguments) -> Iterator[tuple[str, Arguments]]:
        rewards, next_values, *rest = case
        for i, (reward, estimate) in enumerate(zip(rewards, next_values, strict=True)):
            yield (
                f"rewards[{i}] = {reward:g}, with next_values[{i}] = {estimate:g}",
                (rewards[: i + 1], next_values[: i + 1], *rest),
            )


@dataclass(frozen=True)
class AllButLast(Method):
    """For a list of numbers whose last entry is left to another check."""

    def judge(self, case: Arguments, seen: Any, expected: Oracle) -> Fault | None:
        fault = super().judge(case, seen, expected)
        if fault and not fault.diagnosis and fault.differences == [[len(seen) - 1]]:
            return None
        return fault
