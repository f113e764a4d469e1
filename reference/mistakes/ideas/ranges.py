"""Shortcuts that work on small problems, and fail inside the ranges that the stubs state."""

from grader.authoring import mistake

# The limits that people choose.
USUAL_CAPS = (100, 1000)
USUAL_CLIPS = (10, 100, 1000)

STEPS_CAPPED = mistake(
    "steps-capped",
    "The code gives up after a fixed number of steps. Episodes and lists of samples can run to "
    "over 1,000, so go on until the one at hand ends.",
)
EPISODES_CAPPED = mistake(
    "episodes-capped",
    "The code gives up after a fixed number of episodes. There can be over 1,000, and all count.",
)
STATES_CAPPED = mistake(
    "states-capped",
    "Only a fixed number of states is handled. There can be over 100, so take their number from "
    "the arguments.",
)
HORIZON_CAPPED = mistake(
    "horizon-capped",
    "Rewards beyond a fixed distance, or with a small enough weight, are left out. A reward of "
    "10,000 still matters at a weight of 0.000001, so keep every term.",
)
TRACES_CUT_OFF = mistake(
    "small-traces-dropped",
    "A trace is dropped once it is small. It can still meet an error of 10,000, so let every trace "
    "fade until the episode ends.",
)
CLIPPED = mistake(
    "numbers-clipped",
    "Rewards, errors or values are clipped to a fixed range. They reach ±10,000 here, and count at "
    "their full size.",
)
ROUNDED = mistake(
    "numbers-rounded",
    "Numbers are rounded, or kept in a type with few digits, such as float16. Keep them as they "
    "are, and round only what you print.",
)
NEAR_TIES = mistake(
    "near-ties",
    "Values that are close are treated as equal, by rounding, a tolerance or added noise. A lead "
    "of 0.001 is enough to be the best, so only exactly equal values tie.",
)
BEST_STARTS_TOO_HIGH = mistake(
    "best-starts-too-high",
    "The search for the best starts from a fixed negative number, and finds nothing when every "
    "candidate lies below it. Start from the first candidate, or from minus infinity.",
)
ZERO_AS_TERMINAL = mistake(
    "zero-taken-as-terminal",
    "A state is taken for terminal because of a zero in its values or its reward. Any state can "
    "have those, so go by where the episode or the model really ends.",
)
COUNTS_CAPPED = mistake(
    "counts-capped",
    "A count stops growing, or overflows a small integer type. A state can be visited hundreds of "
    "times, and every visit counts.",
)
STEP_SIZE_FLOOR = mistake(
    "step-size-floor",
    "The step size is kept from falling below a fixed number. Use it as it is, however small.",
)
RARE_OUTCOMES_DROPPED = mistake(
    "rare-outcomes-dropped",
    "Small probabilities are treated as 0. A rare outcome can be worth a great deal, so each "
    "counts in proportion to its probability.",
)
EPSILON_FLOOR = mistake(
    "epsilon-floor",
    "ε is kept from falling below a fixed number. Use it as it is: it can be 0.01, or 0.",
)
EPSILON_ROUNDED = mistake(
    "small-epsilon-lost",
    "A small ε is treated as 0, by rounding or by a draw with only a few outcomes. ε can be as "
    "small as 0.01, so compare it as it is with a number drawn evenly between 0 and 1.",
)
