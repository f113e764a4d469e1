"""Wrong ideas about a reward and the look-ahead that follows it."""

from grader.authoring import mistake

REWARD_DISCOUNTED = mistake(
    "reward-discounted",
    "The immediate reward is being discounted. It arrives now and counts in full: γ applies only "
    "to what comes after it.",
)
REWARD_LEFT_OUT = mistake(
    "reward-left-out",
    "The step's reward is missing. A step is worth what it pays, together with the discounted "
    "value of wherever it leads.",
)
NO_LOOK_AHEAD = mistake(
    "no-look-ahead",
    "Only the immediate reward counts here. A step is also worth the discounted value of wherever "
    "it leads, which stands for everything that comes later. If your code works in sweeps, see "
    "whether it stops after the first.",
)
TARGET_FROM_OLD_STATE = mistake(
    "target-from-old-state",
    "The look-ahead uses the state that is being left. It needs the value of wherever the step "
    "leads.",
)
TARGET_FROM_STALE_TABLE = mistake(
    "target-from-stale-table",
    "Values are read from an old copy of the table. In this exercise each update takes effect at "
    "once, and the very next step already sees it.",
)
NEWEST_FOR_OLD = mistake(
    "newest-values-for-old",
    "The errors see updates made earlier in the same episode. They should use the values as they "
    "stood when it began. That takes a real copy: a second name for an array, or a slice of it, "
    "changes along with it.",
)
OLD_NEVER_RENEWED = mistake(
    "old-values-never-renewed",
    "The errors keep using the values that were passed in. The old values are those at the start "
    "of the current episode, so they are renewed for each one.",
)
MIN_FOR_MAX = mistake(
    "min-for-max",
    "The worst option is taken where the best belongs. Higher values are better.",
)
BEST_STARTS_AT_ZERO = mistake(
    "best-starts-at-zero",
    "The search for the best starts from 0, so it finds nothing when every candidate is negative. "
    "The best of several negative numbers is still one of them.",
)
BEST_OVER_WRONG_ENTRIES = mistake(
    "best-over-wrong-entries",
    "The look-ahead does not hold the next state's best value. Each next state has its own best "
    "action, so take the largest entry of that state's row: no other part of the table, and no "
    "total.",
)
ARGMAX_FOR_MAX = mistake(
    "argmax-for-max",
    "The number of the best action is used as if it were its value. Which action is best, and "
    "what that action is worth, are different things.",
)
VALUE_FOR_ACTION = mistake(
    "value-for-action",
    "A value from the table is given where an action belongs. An action is a position in a row, "
    "not the number that stands there.",
)
V_FOR_Q = mistake(
    "v-for-q",
    "This is one value for each state. The exercise asks for action values: one for each action "
    "in each state.",
)
