"""What the calls of a search show about it, in whatever style it was written."""

import numpy as np

from assignments.common import Array
from assignments.judging.landscape import Landscape, Policy

# Two neighbours of one policy differ in at most this many states.
NEAR = 2
# A local search takes a longer stride only after a move or a restart, and keeps to few policies.
MOST_LONG_STRIDES = 0.3
MOST_POLICIES = 2500
# A search that goes round in circles shows where it is in this many last calls.
LAST_CALLS = 100


def signs(
    landscape: Landscape, calls: list[Policy], scores: dict[Policy, float], end: Policy | None
) -> list[str]:
    """How the search failed, if it did. It returned `end`, or ran out of calls if that is None."""
    if len(calls) < 2:
        return []
    trail = np.array(calls, dtype=int)
    strides = (trail[1:] != trail[:-1]).sum(axis=1)
    if (strides > NEAR).mean() > MOST_LONG_STRIDES:
        return ["not local"]
    best = max(scores.values())
    if end is None:
        if len(scores) > MOST_POLICIES:
            return ["not local", "never stops"]
        restarts = (strides > NEAR + 1).any()
        done = restarts or all(_beside(landscape, call, best) for call in set(calls[-LAST_CALLS:]))
        return ["never stops" if done else "best lost"]
    score = landscape(end)
    if score >= best:
        return ["skips changes" if _skips(trail, landscape.n_actions) else "stops early"]
    if (trail != end).sum(axis=1).max() <= 1:
        return ["never moves", "stuck below zero" if best < 0 else "best lost"]
    worst = min(scores.values())
    details = {
        "ends on the worst": score == worst,
        # A search that compares with its first score keeps every change too, if none is worse.
        "never goes back": end == calls[-1] and strides.max() <= 1 and worst < scores[calls[0]],
    }
    return ["best lost", *(sign for sign, shown in details.items() if shown)]


def _beside(landscape: Landscape, policy: Policy, score: float) -> bool:
    """Whether the policy, or one change to it, reaches the score."""
    return landscape(policy) >= score or any(
        changed >= score for _, _, changed in landscape.changes(policy)
    )


def _skips(trail: Array, n_actions: int) -> bool:
    """Whether a search that had the calls for a pass left out some state, or some action."""
    if len(trail) < (trail.shape[1] - 1) * (n_actions - 1):
        return False
    used = (trail[:, :, None] == np.arange(n_actions)).any(axis=0)
    at_start = trail[0][:, None] == np.arange(n_actions)
    changed_to = used & ~at_start
    action_offered = changed_to.any(axis=0) | at_start.all(axis=0)
    return not (changed_to.any(axis=1).all() and action_offered.all())
