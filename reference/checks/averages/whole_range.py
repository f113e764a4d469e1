"""Checks at the ends of the ranges. They are the slowest, so they run last."""

from collections.abc import Iterator

import numpy as np

from assignments.common import Constant, Decaying, Rng
from assignments.judging.extremes import Extreme, Watch
from grader.authoring import check
from grader.methods.base import Arguments
from reference.averages import discounted_returns, mc_values, running_average
from reference.checks.shared.extreme_episodes import (
    FADING,
    HIGH_GAMMA,
    MANY_STEPS,
    TITLE,
    large,
    long_and_many,
    rewards_and_next_values,
    small,
    wide,
)

Cases = Iterator[Arguments]


@check(running_average, method=Extreme(), title=TITLE)
def many_samples(rng: Rng) -> Cases:
    samples = np.resize([small(rng), 0, small(rng) / 100, small(rng), 0], MANY_STEPS)
    samples[-20:] = large(rng)
    about = f"{MANY_STEPS:,} samples, below 1 until the last 20, which are near 10,000"
    places = [(0,), (1,), (2,), (150,), (600,), (MANY_STEPS - 21,), (MANY_STEPS - 1,)]
    yield samples, Decaying(), 0.0, Watch(about, places)
    level = small(rng)
    samples = np.array([level] * (MANY_STEPS - 2) + [large(rng)] * 2)
    about = f"{MANY_STEPS:,} samples, which equal `initial` until the last two"
    yield samples, Constant(0.3), level, Watch(about, places[-2:])
    for sign in (1, -1):
        samples = sign * np.array([large(rng), small(rng), large(rng)])
        watch = Watch(f"numbers near {sign * 10_000:,}", [(0,), (1,), (2,)])
        yield samples, Constant(0.3), sign * large(rng), watch


@check(discounted_returns, method=Extreme(), title=TITLE)
def long_returns(rng: Rng) -> Cases:
    rewards, _ = rewards_and_next_values(long_and_many(rng))
    places = [(step,) for step in (0, 1, 500, len(rewards) - 2, len(rewards) - 1)]
    about = f"{len(rewards):,} rewards, of which the last is near 10,000"
    for gamma in (HIGH_GAMMA, FADING):
        yield rewards, gamma, Watch(about, places)
    sample = wide(rng)
    rewards, _ = rewards_and_next_values(sample)
    about = f"{len(rewards)} rewards, most of them 0, and the last near -10,000"
    yield rewards, FADING, sample.watch._replace(about=about)


@check(mc_values, method=Extreme(), title=TITLE)
def long_episodes(rng: Rng) -> Cases:
    samples = long_and_many(rng), wide(rng), long_and_many(rng, n_episodes=4)
    for sample, gamma in zip(samples, (HIGH_GAMMA, FADING, FADING), strict=True):
        yield sample.episodes, len(sample.values), gamma, sample.watch
