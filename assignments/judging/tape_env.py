"""A tape as a Gymnasium environment, which records how it is played and stops at a broken rule.

Gymnasium loads slowly, so only drivers import this module: judging does without it.
"""

import random
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete

from assignments.judging.record import REFUSED, Record
from assignments.judging.tape import Lesson, Move, as_action
from assignments.spaces import Env
from grader.methods.base import Breach, Function

OLD_RESET = "`env.reset()` returns two values, `state, info`, but the code takes it for the state."
OLD_STEP = (
    "`env.step(action)` returns five values, `next_state, reward, terminated, truncated, info`, "
    "but the code expects four."
)


class TapeEnv(Env):
    """`leeway` is how many episodes too many or too few are let through."""

    def __init__(self, lesson: Lesson, leeway: int = 0) -> None:
        self.actions: list[int] = []
        self.state = -1
        self._resets = [0]  # how many steps had been taken at each reset
        self._lesson = lesson
        self._leeway = leeway
        self._n_actions = lesson.n_actions
        self._played = 0
        self._ahead: Iterator[Move] | None = None  # None between episodes
        self._last: Move | None = None  # the newest step since the newest reset
        self._np_random = lesson.rng

    # Made on demand, as most learners never look and a space costs as much as several steps.
    @cached_property
    def action_space(self) -> "Discrete[Any]":  # type: ignore[override]
        return Discrete(self._n_actions, seed=self._lesson.rng)

    @cached_property
    def observation_space(self) -> "Discrete[Any]":  # type: ignore[override]
        return Discrete(len(self._lesson.q), seed=self._lesson.rng)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        self._resets.append(len(self.actions))
        if self._last is not None:
            self._refuse_unfinished()
        episodes = self._lesson.tape.episodes
        episode = episodes[self._played % len(episodes)]
        self._ahead, self._last, self.state = iter(episode), None, episode[0].state
        return self.state, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        # The attempt is noted first, so that it stays on record if the learner catches the Breach.
        self.actions.append(REFUSED)
        if self._ahead is None:
            raise self._stepped_outside()
        if self._last is None and self._played == self._lesson.n_episodes + self._leeway:
            asked = self._lesson.n_episodes
            raise Breach("too-many-episodes", f"n_episodes is {asked}, but the learner plays more.")
        if type(action) is not int or not 0 <= action < self._n_actions:
            action = as_action(action, self._n_actions)
        self.actions[-1] = action
        self._last = _, rewards, self.state, terminated, truncated = next(self._ahead)
        if terminated or truncated:
            self._ahead = None
            self._played += 1
        return self.state, rewards[action], terminated, truncated, {}

    def render(self) -> None:
        """There is nothing to see."""

    def __deepcopy__(self, _: Any = None) -> "TapeEnv":
        """A learner that plays on a copy is judged all the same."""
        return self

    __copy__ = __deepcopy__

    def record(self) -> Record:
        stretches = pairwise([*self._resets, len(self.actions)])
        lengths = [end - start for start, end in stretches if end > start]
        return {"actions": list(map(int, self.actions)), "lengths": lengths}

    def finish(self) -> None:
        """Check that the learner, having returned, played all that it should."""
        self._refuse_unfinished()
        asked = self._lesson.n_episodes
        if self._played < max(1, asked - self._leeway):
            raise Breach(
                "too-few-episodes", f"n_episodes is {asked}, but the learner played {self._played}."
            )

    def _refuse_unfinished(self) -> None:
        if self._last is not None and self._ahead is not None:
            raise Breach(
                "episode-abandoned",
                f"The learner left episode {self._played + 1} before it had ended.",
            )

    def _stepped_outside(self) -> Breach:
        if self._last is None:
            return Breach("step-before-reset", "`env.step` was called before any `env.reset`.")
        end = "terminated" if self._last.terminated else "truncated"
        return Breach(
            f"step-after-{end}",
            f"Episode {self._played} ended with `{end}`, but `env.step` was called again with no "
            "`env.reset` in between.",
        )


class _OldEnv(TapeEnv):
    """The same world, behind some of the interface that Gym had before version 0.26."""

    def __init__(self, lesson: Lesson, old_reset: bool, old_step: bool) -> None:
        super().__init__(lesson, leeway=1)
        self._old_reset, self._old_step = old_reset, old_step

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        result = super().reset()
        return result[0] if self._old_reset else result

    def step(self, action: int) -> Any:
        result = state, reward, terminated, truncated, info = super().step(action)
        return (state, reward, terminated or truncated, info) if self._old_step else result


def play(learner: Function, lesson: Lesson, leeway: int = 0) -> tuple[Record, Any]:
    """What the learner does, and what it returns."""
    env = TapeEnv(lesson, leeway)
    try:
        result = learner(*lesson.arguments(env))
    except (TypeError, ValueError, LookupError) as error:
        if len(env.actions) <= len(lesson.tape.episodes[0]):
            breach = _old_interface(learner, lesson)
            if breach:
                raise breach from error
        raise
    env.finish()
    return env.record(), result


def _old_interface(learner: Function, lesson: Lesson) -> Breach | None:
    """Whether the learner's error goes away when the world speaks the old interface."""

    def runs(old_reset: bool, old_step: bool) -> bool:
        # With the same draws in each try, only the interface can make a difference.
        random.seed(0)
        np.random.seed(0)
        again = lesson._replace(rng=np.random.default_rng(0))
        try:
            learner(*again.arguments(_OldEnv(again, old_reset, old_step)))
        except (Exception, Breach):
            return False
        return True

    if runs(False, False):
        return None
    if runs(True, False):
        return Breach("old-reset", OLD_RESET)
    if runs(False, True):
        return Breach("old-step", OLD_STEP)
    if runs(True, True):
        return Breach("old-step", f"{OLD_STEP} Also, {OLD_RESET}")
    return None
