"""Wrong ideas about means, expectations and solving a model."""

from grader.authoring import mistake

SUM_FOR_MEAN = mistake(
    "sum-for-mean",
    "Amounts are added up where they should be averaged, so the result grows with their number.",
)
WEIGHTED_SUM_AVERAGED = mistake(
    "weighted-sum-averaged",
    "A weighted sum is divided by the number of its terms. The weights add up to 1, so the sum is "
    "an average already.",
)
LIKELIEST_OUTCOME = mistake(
    "likeliest-outcome",
    "Only the likeliest outcome counts here. An expectation takes every outcome, each weighted by "
    "its probability.",
)
TRANSPOSED = mistake(
    "transitions-transposed",
    "The transitions are the wrong way round. The first index is the state that is left, and the "
    "last is the state that is entered.",
)
ZERO_COUNT = mistake(
    "division-by-zero-count",
    "A state with no data has a count of 0, and dividing by it fails or gives NaN. The docstring "
    "says what such a state should get.",
)
COUNTS_START_AT_ONE = mistake(
    "counts-start-at-one",
    "The counts are one too high, perhaps to avoid dividing by 0, and that bends every mean. Take "
    "the counts just as they were seen, and treat a state with no data separately.",
)
ROWS_SHARED = mistake(
    "rows-shared",
    "All the states share one list, so what is recorded for one shows in every other. Multiplying "
    "a list of lists repeats the inner list without copying it: each state needs one made for it.",
)
BELLMAN_EQUATION_MISSTATED = mistake(
    "bellman-equation-misstated",
    "What is solved is not the docstring's equation. Bring the terms with v to one side, minding "
    "signs and where γ stands. With matrices, the part of 1 is played by the identity, and "
    "multiplying or dividing entry by entry does not solve anything.",
)
FEW_SWEEPS = mistake(
    "too-few-sweeps",
    "The sweeps stop before the values settle. No fixed number is enough: go on until the largest "
    "change in any state is as small as the docstring asks. Measure it by its size, since values "
    "can fall too, and against a real copy of the old values, not a second name for them.",
)
LAST_STATE_TERMINAL = mistake(
    "last-state-taken-as-terminal",
    "The state with the highest number is treated as terminal. Any state may be terminal, and so "
    "may several: they are the ones in which episodes end.",
)
