"""Wrong ideas about γ, λ, step sizes and their schedules."""

from grader.authoring import mistake

# The values that people write in place of an argument.
USUAL_GAMMAS = (0.5, 0.8, 0.9, 0.95, 0.99)
USUAL_LAMBDAS = (0.3, 0.5, 0.7, 0.8, 0.9)

NO_DISCOUNT = mistake(
    "gamma-left-out",
    "The future counts in full here, as if γ were 1. Whatever lies one step further ahead should "
    "be worth γ times as much.",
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
LAMBDA_INVERTED = mistake(
    "lambda-inverted",
    "λ and 1 − λ have changed places. A small λ soon trusts the estimates, and a large one lets "
    "distant rewards count.",
)
PARAMETERS_MIXED_UP = mistake(
    "parameters-mixed-up",
    "One parameter is doing another's job. Arguments arrive by position: check their order "
    "against the stub, and where each belongs in the rule.",
)
SCHEDULE_OFF_BY_ONE = mistake(
    "schedule-off-by-one",
    "The step sizes are one place off. The first update uses step size number 1, and the second "
    "number 2. Check where your count starts, and whether it goes up before or after it is used.",
)
SCHEDULE_STUCK = mistake(
    "schedule-stuck",
    "The schedule is always read at the same place. The step size may change, so ask for it anew "
    "as the count goes up by one with each sample or episode.",
)
POSITION_LOOKED_UP = mistake(
    "position-looked-up",
    "A sample or episode that equals an earlier one gets that one's step size. Searching a list "
    "finds the first match, so count them as they pass.",
)
SCHEDULE_BY_STEP = mistake(
    "schedule-by-step",
    "The schedule moves on with every step. T numbers the episodes, and all the steps of one "
    "episode share its step size.",
)
SCHEDULE_BY_VISIT = mistake(
    "schedule-by-visit",
    "The step size depends on how often a state has been visited. Here T numbers the episodes, "
    "and is the same for every state, however rarely it is seen.",
)
