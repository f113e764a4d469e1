"""Caps, clips and roundings, which only the cases at the ends of the ranges show."""

from grader.authoring import edit
from reference.mistakes.ideas import models, ranges
from reference.mistakes.planning.lines import (
    ALL,
    BACKED_UP,
    BEST,
    SOLVE,
    SOLVED,
    swept,
    swept_for_the_best,
)
from reference.mistakes.planning.policies import BETTER, FIRST_SCORE, choosing
from reference.planning import policy_search, value_iteration

STARTS = (-100, -1000, -9999)

SHORTCUTS = [
    models.FEW_SWEEPS.made_by(
        *(edit(SOLVED, swept(count)) for count in (500, 1000)),
        *(swept_for_the_best(count, in_place=False) for count in (500, 1000)),
        edit(SOLVED, swept(9999, change="abs(moved.sum())")),
        swept_for_the_best(9999, in_place=False, change="abs(moved.sum())"),
    ),
    ranges.CLIPPED.made_by(
        *(
            edit(ALL, first=f"rewards = rewards.clip(-{size}, {size})")
            for size in ranges.USUAL_CLIPS
        )
    ),
    ranges.ROUNDED.made_by(
        *(edit(SOLVED, (SOLVE, f"{SOLVE}.round({places})")) for places in (2, 3)),
        *(edit(BACKED_UP, ("return q", f"return q.round({places})")) for places in (2, 3)),
    ),
    ranges.RARE_OUTCOMES_DROPPED.made_by(edit(ALL, first="transitions[transitions < 1e-3] = 0")),
    ranges.STATES_CAPPED.made_by(edit(ALL, first="transitions[100:] = rewards[100:] = 0")),
    ranges.ZERO_AS_TERMINAL.made_by(
        edit(ALL, first="transitions[~rewards.reshape(len(rewards), -1).any(axis=1)] = 0")
    ),
    ranges.BEST_STARTS_TOO_HIGH.made_by(
        *(edit(value_iteration, (BEST, f"np.maximum({BEST}, {start})")) for start in STARTS[:2]),
        *choosing(*(f"np.where(q.max(axis=1) > {start}, q.argmax(axis=1), 0)" for start in STARTS)),
        edit(policy_search, (FIRST_SCORE, "best_score = -1000")),
    ),
    ranges.NEAR_TIES.made_by(
        *choosing(
            "q.round(2).argmax(axis=1)",
            "np.isclose(q, q.max(axis=1, keepdims=True)).argmax(axis=1)",
        ),
        edit(policy_search, (BETTER, f"{BETTER} + 0.01")),
    ),
]
