"""The counts that chance allows, from the exact binomial distribution."""

from functools import lru_cache

import numpy as np

FALSE_ALARM = 1e-9  # at most this is the chance that right work falls outside one range


@lru_cache(maxsize=1024)
def likely_range(trials: int, chance: float) -> tuple[int, int]:
    """The least and the most successes to accept. Each tail left out holds half of FALSE_ALARM."""
    if chance <= 0 or chance >= 1:
        certain = trials if chance >= 1 else 0
        return certain, certain
    successes = np.arange(1, trials + 1)
    log_ratios = np.log((trials - successes + 1) / successes * chance / (1 - chance))
    masses = np.exp(trials * np.log1p(-chance) + np.concatenate([[0], log_ratios.cumsum()]))
    below = np.count_nonzero(masses.cumsum() <= FALSE_ALARM / 2)
    above = np.count_nonzero(masses[::-1].cumsum() <= FALSE_ALARM / 2)
    return int(below), trials - int(above)
