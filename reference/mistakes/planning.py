"""The known mistakes of `planning`."""

from reference.mistakes import planning_backups, planning_policies

MISTAKES = [
    *planning_backups.DISCOUNT,
    *planning_backups.OUTCOMES,
    *planning_backups.REWARDS,
    *planning_backups.POLICY,
    *planning_backups.BEST_ACTION,
    *planning_backups.SOLVING,
    *planning_policies.GREEDY,
    *planning_policies.SEARCH,
]
