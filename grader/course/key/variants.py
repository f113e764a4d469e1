"""The reference function of an exercise, and its mistaken variants, ready to call."""

import __future__

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import CodeType, ModuleType
from typing import Any

from grader.authoring import Edit
from grader.course.solution import Solution
from grader.errors import CourseError
from grader.methods.base import Breach, Function
from grader.methods.plain import NotPlain, plain
from grader.sandbox.protocol import Observation, Stop

# A mistake may loop for ever. Counting turns, unlike a clock, stops it alike on every machine.
MAX_TURNS = 50_000
MAX_ITEMS = 10**7


class _OutOfTurns(BaseException):
    pass


@dataclass
class Recipe:
    """How to make one variant: no edit gives the reference itself."""

    module: ModuleType
    solution: Solution
    exercise: str
    edits: tuple[Edit, ...] = ()
    _turns: int = 0

    @cached_property
    def sources(self) -> dict[str, str]:
        return self.solution.edited(self.exercise, self.edits)

    @cached_property
    def function(self) -> Function:
        namespace = vars(self.module)
        if self.edits:
            namespace = {**namespace, "_another_turn": self._another_turn}
            try:
                for source in self.sources.values():
                    exec(_compile(source), namespace)
            except SyntaxError as error:
                raise CourseError(
                    f"{self.edits[-1].origin}: after this edit, {self.exercise} does not compile: "
                    f"{error.msg} in {(error.text or '').strip()!r}."
                ) from error
        function: Function = namespace[self.exercise]
        return function

    def observe(self, look: Callable[[Function], Any]) -> Observation:
        """What `look` makes of the function. A mistake may fail; the reference may not."""
        function = self.function
        self._turns = 0
        try:
            return Observation(plain(look(function), MAX_ITEMS))
        except (Exception, Breach, _OutOfTurns) as error:
            if self.edits:
                return Observation(stop=_stop(error))
            if isinstance(error, Breach | NotPlain):
                raise ValueError(f"the reference {self.exercise} fails: {error}") from error
            raise

    def _another_turn(self) -> bool:
        self._turns += 1
        if self._turns > MAX_TURNS:
            raise _OutOfTurns
        return True


def _stop(error: BaseException) -> Stop:
    if isinstance(error, Breach):
        return Stop("breach", tag=error.rule)
    if isinstance(error, _OutOfTurns):
        return Stop("timeout")
    return Stop("unusable" if isinstance(error, NotPlain) else "raised", tag=type(error).__name__)


@lru_cache(maxsize=256)
def _compile(source: str) -> CodeType:
    counted = re.sub(r"^(\s*while )(.+):$", r"\1_another_turn() and (\2):", source, flags=re.M)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # two edits at once can make odd code
        code: CodeType = compile(counted, "<mistake>", "exec", __future__.annotations.compiler_flag)
    return code
