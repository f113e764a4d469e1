"""Wrong ideas about which episodes, steps and visits count."""

from grader.authoring import mistake

STOPS_EARLY = mistake(
    "returns-inside-loop",
    "The function stops after its first episode, or its first step. Check how far the `return` is "
    "indented.",
)
EPISODES_START_AFRESH = mistake(
    "episodes-start-afresh",
    "Every episode starts again from the beginning, so all but the last are forgotten. Each "
    "episode carries on from what the ones before it have taught.",
)
EPISODE_SKIPPED = mistake(
    "episode-skipped",
    "The first or the last episode is left out. T runs from 1 to the number of episodes, both "
    "included, while a list's indices start at 0.",
)
HISTORY_NOT_CLEARED = mistake(
    "history-not-cleared",
    "Something recorded in one episode is still there in the next. Each episode needs a fresh "
    "record of its steps and visits.",
)
FIRST_STEP_SKIPPED = mistake(
    "first-step-skipped",
    "The first step of each episode teaches nothing here. It needs its update like any other.",
)
LAST_STEP_SKIPPED = mistake(
    "last-step-skipped",
    "The last step teaches nothing here. It needs its update like any other, and often brings the "
    "reward that matters most.",
)
LAST_REWARD_DROPPED = mistake(
    "last-reward-dropped",
    "The reward of an episode's last step is lost. The terminal state is worth 0, but the step "
    "into it still pays, and that belongs in every target that reaches so far.",
)
ONLY_FIRST_STATE = mistake(
    "only-first-state",
    "Only the start of each episode is updated. Everything visited along the way has a return of "
    "its own to learn from.",
)
ONLY_LAST_STEP = mistake(
    "only-last-step",
    "Only the last step of each episode leaves a mark. Check that the update lies inside the loop "
    "over steps, and adds to the current values without starting again from the old ones.",
)
STEPS_BACKWARDS = mistake(
    "steps-backwards",
    "The steps are taken from last to first. Their order changes the result here, so take them as "
    "they happened.",
)
STATE_ENTERED = mistake(
    "credited-to-state-entered",
    "The credit goes to the state that a step enters. It belongs to the state that the step "
    "leaves.",
)
EVERY_VISIT = mistake(
    "every-visit",
    "Every visit in an episode is counted. First-visit Monte Carlo takes one return from each "
    "episode: the one that follows the first visit.",
)
LAST_VISIT = mistake(
    "last-visit",
    "The return kept is the one after the last visit, not the first. When you walk through an "
    "episode backwards, the first visit is the one that you meet last.",
)
FIRST_VISIT_ONLY = mistake(
    "repeat-visits-ignored",
    "Only a state's first visit in an episode counts. That is the rule of first-visit Monte "
    "Carlo; here every step counts, and none may overwrite what another did.",
)
REPEAT_REWARDS_DROPPED = mistake(
    "repeat-rewards-dropped",
    "A repeated visit is passed over along with its reward. It starts no return of its own, but "
    "its reward is still part of the return of every step before it.",
)
VISIT_TOLD_BY_WHOLE_STEP = mistake(
    "visit-told-by-whole-step",
    "Visits are told apart, or looked up, by the whole step. The reward and the next state have "
    "no say in what was visited, and two steps can be exactly alike: go by their positions.",
)
