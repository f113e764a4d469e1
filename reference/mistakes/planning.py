"""The known mistakes of `planning`."""

from reference.mistakes import backups, policies

MISTAKES = [
    *backups.DISCOUNT,
    *backups.OUTCOMES,
    *backups.REWARDS,
    *backups.POLICY,
    *backups.BEST_ACTION,
    *backups.SOLVING,
    *policies.GREEDY,
    *policies.SEARCH,
]
