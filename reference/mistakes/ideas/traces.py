"""Wrong ideas about eligibility traces."""

from grader.authoring import mistake

TRACES_NOT_RESET = mistake(
    "traces-not-reset",
    "Traces live on into the next episode, so its errors are credited to steps that did not lead "
    "to them. Every episode starts with all traces at 0.",
)
ONLY_CURRENT_UPDATED = mistake(
    "only-current-updated",
    "Each error reaches only the step just taken. Traces exist to pass it back: every entry "
    "moves, in proportion to its trace.",
)
TRACES_NOT_APPLIED = mistake(
    "traces-not-applied",
    "Entries gain without regard to their own traces. An entry's share of the error is its trace, "
    "so one from long ago gains little, and one that was never visited gains nothing.",
)
ERROR_FOR_EACH_ENTRY = mistake(
    "error-for-each-entry",
    "The error is worked out again for each entry that is updated. A step has one error, found "
    "before any update, and all entries share it. Check that a loop over the table does not reuse "
    "the name of the step's own state or action.",
)
REPLACING_TRACES = mistake(
    "replacing-traces",
    "A second visit sets the trace back to 1. These traces accumulate: a visit adds to whatever "
    "is left of the earlier ones.",
)
TRACE_ORDER = mistake(
    "trace-order",
    "The parts of a step come in the wrong order. The newest visit must count in full in its own "
    "update, and fade only afterwards.",
)
DECAY_WITHOUT_GAMMA = mistake(
    "decay-without-gamma",
    "The traces fade without γ. An error further ahead is discounted like anything else in the "
    "future, so γ is part of the decay.",
)
DECAY_WITHOUT_LAMBDA = mistake(
    "decay-without-lambda",
    "The traces fade without λ, as if it were 1. λ sets how far back an error reaches, so it is "
    "part of the decay.",
)
TRACES_NEVER_FADE = mistake(
    "traces-never-fade",
    "The traces keep their full size to the end of the episode, so a distant state gets as much "
    "credit as the last one. They fade after every step.",
)
ONE_TRACE_FADES = mistake(
    "only-current-trace-fades",
    "Only the newest visit's trace fades. Every step takes all the earlier visits further into "
    "the past, so all the traces fade.",
)
