"""Wrong ideas about moving an estimate towards its target."""

from grader.authoring import mistake

ERROR_REVERSED = mistake(
    "error-sign-reversed",
    "The estimate moves away from its target. The error is how far the target lies above the old "
    "estimate, not the other way round.",
)
NO_STEP_SIZE = mistake(
    "no-step-size",
    "Each update applies the whole error. The step size is there to move the estimate only part "
    "of the way, so that earlier experience still counts.",
)
OLD_VALUE_NOT_SCALED = mistake(
    "old-value-not-scaled",
    "A share of the target is added, but the old estimate gives up nothing for it. An update is a "
    "blend: what the target gains, the old estimate loses.",
)
OLD_VALUE_DISCOUNTED = mistake(
    "old-value-discounted",
    "γ is reaching the estimate that is being corrected. The error is the target less the plain "
    "old estimate, and only the look-ahead inside the target is discounted.",
)
BLEND_REVERSED = mistake(
    "step-size-on-old-value",
    "The old estimate gets the weight α and the target gets the rest. The step size is the share "
    "of the new information: a small one changes little.",
)
STEP_SIZE_ON_PART = mistake(
    "step-size-on-part-of-error",
    "The step size multiplies only a part of the error. It scales the whole difference between "
    "target and estimate: check your brackets.",
)
ESTIMATE_REPLACED = mistake(
    "estimate-replaced",
    "Nothing of the old estimate survives an update. The step size scales the whole error, and "
    "the result is added to the value that was there: check the assignment and its brackets.",
)
OLD_VALUE_TAKEN_TWICE = mistake(
    "old-value-subtracted-twice",
    "The old estimate is scaled down and is also subtracted in the error. Blending with the "
    "target and adding a share of the error are one update written in two ways: use one.",
)
START_IGNORED = mistake(
    "starting-values-ignored",
    "The estimates start from somewhere else than the ones passed in. Those are what has been "
    "learned so far: carry on from them.",
)
NOTHING_LEARNED = mistake(
    "table-unchanged",
    "The table comes back as it went in. Check that each update is stored in the table itself, "
    "not in a copy or a loose variable, and that this is the table that is returned.",
)
UPDATE_OVERWRITTEN = mistake(
    "updates-overwritten",
    "When an episode updates a state more than once, only the last update survives. They all add "
    "up. This happens when each starts again from the old value, or when numpy is given one index "
    "twice in a single assignment.",
)
VISITS_AVERAGED = mistake(
    "visits-averaged",
    "The updates from a state's visits in one episode are averaged. They add up: a state that is "
    "left twice gains twice.",
)
INTEGER_ARRAY = mistake(
    "integer-array",
    "Fractions are being cut off. An array made from whole numbers holds only whole numbers, and "
    "numpy silently truncates whatever is stored in it.",
)
