"""Wrong ideas that turn up in more than one assignment."""

from grader.authoring import mistake

NO_DISCOUNT = mistake(
    "gamma-left-out",
    "The future counts in full here, as if γ were 1. Whatever lies one step further ahead should "
    "be worth γ times as much.",
)
REWARD_DISCOUNTED = mistake(
    "reward-discounted",
    "The immediate reward is being discounted. It arrives now and counts in full: γ applies only "
    "to what comes after it.",
)
OLD_VALUE_DISCOUNTED = mistake(
    "old-value-discounted",
    "γ is reaching the estimate that is being corrected. The error is the target less the plain "
    "old estimate, and only the look-ahead inside the target is discounted.",
)
GAMMA_HARD_CODED = mistake(
    "gamma-hard-coded",
    "The discount is a fixed number, whatever γ is passed in. Use the argument.",
)
ALPHA_HARD_CODED = mistake(
    "alpha-hard-coded",
    "The step size follows a number or a rule of your own, whatever `alpha` is passed in. Use the "
    "argument.",
)
LAMBDA_HARD_CODED = mistake(
    "lambda-hard-coded",
    "λ is a fixed number, whatever is passed in. Use the argument.",
)
PARAMETERS_MIXED_UP = mistake(
    "parameters-mixed-up",
    "One parameter is doing another's job. Arguments arrive by position: check their order against "
    "the stub, and where each belongs in the rule.",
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
SUM_FOR_MEAN = mistake(
    "sum-for-mean",
    "Amounts are added up where they should be averaged, so the result grows with their number.",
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
FEW_SWEEPS = mistake(
    "too-few-sweeps",
    "The sweeps stop before the values settle. How many it takes depends on the problem, so go on "
    "until the largest change is as small as the docstring asks.",
)
V_FOR_Q = mistake(
    "v-for-q",
    "This is one value for each state. The exercise asks for action values: one for each action in "
    "each state.",
)
ZERO_COUNT = mistake(
    "division-by-zero-count",
    "A state with no data has a count of 0, and dividing by it fails or gives NaN. The docstring "
    "says what such a state should get.",
)
INTEGER_ARRAY = mistake(
    "integer-array",
    "Fractions are being cut off. An array made from whole numbers holds only whole numbers, and "
    "numpy silently truncates whatever is stored in it.",
)
ERROR_REVERSED = mistake(
    "error-sign-reversed",
    "The estimate moves away from its target. The error is how far the target lies above the old "
    "estimate, not the other way round.",
)
NO_STEP_SIZE = mistake(
    "no-step-size",
    "Each update applies the whole error. The step size is there to move the estimate only part of "
    "the way, so that earlier experience still counts.",
)
OLD_VALUE_NOT_SCALED = mistake(
    "old-value-not-scaled",
    "A share of the target is added, but the old estimate gives up nothing for it. An update is a "
    "blend: what the target gains, the old estimate loses.",
)
START_IGNORED = mistake(
    "starting-values-ignored",
    "The estimates start from somewhere else than the ones passed in. Those are what has been "
    "learned so far: carry on from them.",
)
SCHEDULE_OFF_BY_ONE = mistake(
    "schedule-off-by-one",
    "The schedule is read one place off. The first step size is number 1, while Python counts from "
    "0.",
)
LAST_STEP_SKIPPED = mistake(
    "last-step-skipped",
    "The last step teaches nothing here. It needs its update like any other, and often brings the "
    "reward that matters most.",
)
STATE_ENTERED = mistake(
    "credited-to-state-entered",
    "The credit goes to the state that a step enters. It belongs to the state that the step leaves.",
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
REWARDS_NOT_RETURNS = mistake(
    "rewards-not-returns",
    "Only the reward of the step itself is used. A return also holds every later reward of the "
    "episode, discounted.",
)
WHOLE_EPISODE_RETURN = mistake(
    "whole-episode-return",
    "Every step gets the return of the whole episode. A step's return starts at that step: earlier "
    "rewards are no part of it.",
)
ONLY_FIRST_STATE = mistake(
    "only-first-state",
    "Only the start of each episode is updated. Everything visited along the way has a return of "
    "its own to learn from.",
)
PAST_REWARDS = mistake(
    "past-rewards-summed",
    "The sum runs over the rewards so far. A return looks forward, from this step to the end.",
)
DISCOUNT_BACKWARDS = mistake(
    "discount-backwards",
    "The discounting runs the wrong way, so that the last reward counts most. The nearest reward "
    "counts in full, and each later one less.",
)
DISCOUNT_FROM_START = mistake(
    "discount-from-episode-start",
    "The powers of γ count from the start of the episode. Each return counts from its own step, "
    "whose reward is not discounted at all.",
)
HISTORY_NOT_CLEARED = mistake(
    "history-not-cleared",
    "Something recorded in one episode is still there in the next. Each episode needs a fresh "
    "record of its steps and visits.",
)
TRACES_NOT_RESET = mistake(
    "traces-not-reset",
    "Traces live on into the next episode, so its errors are credited to steps that did not lead "
    "to them. Every episode starts with all traces at 0.",
)
ONLY_CURRENT_UPDATED = mistake(
    "only-current-updated",
    "Each error reaches only the step just taken. Traces exist to pass it back: every entry moves, "
    "in proportion to its trace.",
)
REPLACING_TRACES = mistake(
    "replacing-traces",
    "A second visit sets the trace back to 1. These traces accumulate: a visit adds to whatever is "
    "left of the earlier ones.",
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
TRACE_ORDER = mistake(
    "trace-order",
    "The parts of a step come in the wrong order. The newest visit must count in full in its own "
    "update, and fade only afterwards.",
)
TAIL_NOT_UPDATED = mistake(
    "tail-not-updated",
    "The last steps of an episode, which have fewer than k rewards after them, are never updated. "
    "They learn from the rewards that they do have.",
)
SHORT_EPISODES_SKIPPED = mistake(
    "short-episodes-skipped",
    "Episodes shorter than k teach nothing here. Their steps still have returns, which run to the "
    "end of the episode.",
)
K_OFF_BY_ONE = mistake(
    "k-off-by-one",
    "The return looks one step too few, or too many, ahead. A k-step return holds exactly k "
    "rewards, unless the episode ends first.",
)
REWARD_OFF_BY_ONE = mistake(
    "reward-index-off-by-one",
    "The rewards are taken one place off. A return starts with the reward of the step that it "
    "belongs to.",
)
BOOTSTRAP_EARLY = mistake(
    "bootstrap-off-by-one",
    "The estimate that closes the return is taken one step off. It belongs to the place where the "
    "last counted reward's step led.",
)
BOOTSTRAP_DISCOUNT = mistake(
    "bootstrap-discount",
    "The estimate that closes the return has the wrong discount. It lies as many steps ahead as "
    "there are rewards before it, and each of those steps costs a factor γ.",
)
DISCOUNT_NOT_COMPOUNDED = mistake(
    "discount-not-compounded",
    "The rewards have the wrong powers of γ. The first counts in full, and each later one is "
    "worth γ times as much as the one before it.",
)
NO_BOOTSTRAP = mistake(
    "no-bootstrap",
    "The return stops with its last reward. It should be closed by the estimate for where "
    "that step led, which stands for all the rewards that it does not wait for.",
)
K_IGNORED = mistake(
    "k-ignored",
    "The number of rewards does not follow k. The return holds the first k of them, and "
    "fewer only when the episode ends first.",
)
TRACES_NEVER_FADE = mistake(
    "traces-never-fade",
    "The traces keep their full size to the end of the episode, so a distant state gets as much "
    "credit as the last one. They fade after every step.",
)
ONE_TRACE_FADES = mistake(
    "only-current-trace-fades",
    "Only the trace of the state just left fades. Every step takes all the earlier states further "
    "into the past, so all the traces fade.",
)
