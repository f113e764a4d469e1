"""Known mistakes in the TD methods. Those in maximum likelihood are in likelihood.py."""

from grader.authoring import edit, mistake
from reference.mistakes import ideas, likelihood
from reference.mistakes import td_loop as loop
from reference.mistakes.td_loop import Replacement, applied_error, at_start, before, each_episode
from reference.prediction import td_lambda, td_one, td_zero, td_zero_online

TRACED = (td_one, td_lambda)
FROM_OLD = (td_zero, *TRACED)
ONE_STEP = (td_zero, td_zero_online)
# The exercises, by the name of the table from which their errors are read.
READING = {"old": FROM_OLD, "values": (td_zero_online,)}

BUMP = "traces[state] += 1"
UPDATE = "values += "
DECAY = "traces *= gamma * lam"
TRACES_KEPT = (
    ("traces = np.zeros(len(values))", "pass"),
    at_start("traces = np.zeros(len(values))"),
)


def error_is(formula: str, table: str) -> Replacement:
    """`formula` calls the values of the state left and the state entered {here} and {there}."""
    names = {"here": f"{table}[state]", "there": f"{table}[next_state]"}
    return "reward + gamma * {there} - {here}".format(**names), formula.format(**names)


def for_each_state(body: str) -> Replacement:
    """The update of all states, written as a loop over `s`."""
    lines = body.replace("\n", "\n    ")
    return "values += step_size * error * traces", f"for s in range(len(values)):\n    {lines}"


def decay_by(factor: str) -> Replacement:
    return DECAY, f"traces *= {factor}"


in_the_loop = [
    *loop.loop_mistakes((*ONE_STEP, *TRACED)),
    *loop.update_mistakes([td_zero], "old[state]"),
    *loop.update_mistakes([td_zero_online], "values[state]"),
    *loop.old_value_mistakes(FROM_OLD),
]

in_the_likelihood = likelihood.MISTAKES


# The error

NO_LOOK_AHEAD = mistake(
    "no-look-ahead",
    "The target is the reward alone. It should also hold the discounted value of the state that "
    "the step led to, which stands for everything that comes later.",
)
STATES_SWAPPED = mistake(
    "states-swapped",
    "The two states of a step are mixed up in the error. The target looks ahead to the state "
    "entered, and is compared with the estimate for the state left.",
)
REWARD_LEFT_OUT = mistake(
    "reward-left-out",
    "The step's reward never reaches the error. The target is what was just received together "
    "with what is expected from there on.",
)
STEP_SIZE_ON_PART = mistake(
    "step-size-on-part-of-error",
    "The step size multiplies only a part of the error. It scales the whole difference between "
    "target and estimate: check your brackets.",
)
ESTIMATE_ADDED = mistake(
    "old-value-added",
    "The old estimate is added to the target. An error is a difference: how far the target lies "
    "above the estimate.",
)

in_the_error = [
    idea.made_by(*(edit(learners, error_is(formula, table)) for table, learners in READING.items()))
    for idea, formula in [
        (ideas.REWARD_DISCOUNTED, "gamma * (reward + {there}) - {here}"),
        (ideas.REWARD_DISCOUNTED, "gamma * reward + {there} - {here}"),
        (ideas.OLD_VALUE_DISCOUNTED, "reward + gamma * ({there} - {here})"),
        (ideas.OLD_VALUE_DISCOUNTED, "reward + {there} - gamma * {here}"),
        (NO_LOOK_AHEAD, "reward - {here}"),
        (STATES_SWAPPED, "reward + gamma * {here} - {there}"),
        (STATES_SWAPPED, "reward + gamma * {here} - {here}"),
        (STATES_SWAPPED, "reward + gamma * {there} - {there}"),
        (REWARD_LEFT_OUT, "gamma * {there} - {here}"),
        (ESTIMATE_ADDED, "reward + gamma * {there} + {here}"),
        (STEP_SIZE_ON_PART, "reward + (gamma * {there} - {here}) / step_size"),
        (
            loop.LAST_STATE_TERMINAL,
            "reward + gamma * {there} * (next_state < len(values) - 1) - {here}",
        ),
    ]
]

half_old = loop.NEWEST_FOR_OLD.made_by(
    edit(FROM_OLD, ("old[next_state]", "values[next_state]")),
    edit(FROM_OLD, ("- old[state]", "- values[state]")),
    edit(
        TRACED,
        for_each_state(
            "values[s] += step_size * traces[s] * "
            "(reward + gamma * values[next_state] - values[state])"
        ),
    ),
)

old_for_newest = mistake(
    "old-values-for-newest",
    "The errors use values from before the episode. In the textbook's form each update takes "
    "effect at once, and the very next step already sees it.",
    *(
        edit(td_zero_online, copying("old = values.copy()"), error_is(formula, "values"))
        for copying in (each_episode, at_start)
        for formula in (
            "reward + gamma * old[next_state] - old[state]",
            "reward + gamma * old[next_state] - {here}",
        )
    ),
    edit(
        td_zero_online,
        each_episode("old = values.copy()"),
        ("- values[state]", "- old[state]"),
    ),
)

steps_backwards = mistake(
    "steps-backwards",
    "The steps are taken from last to first. Their order changes the result here, so take them "
    "as they happened.",
    edit((td_zero_online, *TRACED), ("in episode:", "in episode[::-1]:")),
)

FULL_RETURN = (
    *loop.COUNTING_STEPS,
    loop.each_step("full = sum(gamma**i * s.reward for i, s in enumerate(episode[place - 1 :]))"),
)

whole_return = mistake(
    "monte-carlo-target",
    "The target is the whole return to the episode's end, as in Monte Carlo. TD(0) takes one "
    "reward, and lets the next state's estimate stand for the rest.",
    edit(td_zero, *FULL_RETURN, error_is("full - {here}", "old")),
    edit(td_zero_online, *FULL_RETURN, error_is("full - {here}", "values")),
)


# Traces

with_traces = [
    ideas.TRACES_NOT_RESET.made_by(edit(TRACED, *TRACES_KEPT)),
    ideas.ONLY_CURRENT_UPDATED.made_by(
        edit(TRACED, decay_by("0")),
        edit(TRACED, ("error * traces", "error * traces * (np.arange(len(values)) == state)")),
    ),
    ideas.REPLACING_TRACES.made_by(edit(TRACED, (BUMP, "traces[state] = 1"))),
    ideas.DECAY_WITHOUT_GAMMA.made_by(edit(TRACED, decay_by("lam"))),
    ideas.DECAY_WITHOUT_LAMBDA.made_by(edit(td_lambda, decay_by("gamma"))),
    ideas.TRACE_ORDER.made_by(
        edit(TRACED, (DECAY, "pass"), before(UPDATE, DECAY)),
        edit(TRACED, (BUMP, "pass"), before(DECAY, BUMP)),
        edit(TRACED, (BUMP, "pass"), (DECAY, f"{DECAY}\n{BUMP}")),
    ),
    ideas.STATE_ENTERED.made_by(edit(TRACED, (BUMP, "traces[next_state] += 1"))),
    ideas.INTEGER_ARRAY.made_by(edit(td_one, (DECAY, "traces = np.trunc(traces * gamma)"))),
    ideas.NO_DISCOUNT.made_by(edit(TRACED, ("gamma * old", "old"))),
    ideas.OLD_VALUE_NOT_SCALED.made_by(edit(TRACED, applied_error("error + old[state]"))),
    ideas.LAMBDA_HARD_CODED.made_by(
        *(edit(td_lambda, first=f"lam = {lam}") for lam in loop.USUAL_LAMBDAS),
        *(edit(td_one, ("lam=1.0", f"lam={lam}")) for lam in (0.5, 0.9)),
    ),
    ideas.PARAMETERS_MIXED_UP.made_by(
        edit(td_lambda, first="gamma, lam = lam, gamma"),
        edit(td_lambda, ("gamma * old", "gamma * lam * old")),
        edit(td_lambda, first="gamma = lam"),
        edit(td_lambda, decay_by("gamma * (1 - lam)")),
        edit(TRACED, decay_by("gamma * gamma")),
        edit(TRACED, decay_by("step_size * lam")),
    ),
    loop.ESTIMATE_REPLACED.made_by(edit(TRACED, (UPDATE, "values = "))),
    loop.ONLY_LAST_STEP.made_by(
        edit(
            TRACED,
            *loop.COUNTING_STEPS,
            applied_error("gamma * lam * error * (place == len(episode))"),
        )
    ),
    loop.FIRST_VISIT_ONLY.made_by(
        edit(TRACED, *loop.FIRST_VISITS, (BUMP, "traces[state] += seen.count(state) == 1"))
    ),
    loop.SCHEDULE_BY_VISIT.made_by(
        edit(
            TRACED,
            *loop.COUNTING_VISITS,
            loop.applied_size("np.array([alpha(max(count, 1)) for count in visits])"),
        )
    ),
    loop.LAST_STATE_TERMINAL.made_by(edit(TRACED, before(UPDATE, "traces[-1] = 0"))),
    loop.NEWEST_FOR_OLD.made_by(
        *(
            edit(
                td_one,
                *FULL_RETURN,
                decay_by("0"),
                error_is("full - values[state]", "old"),
                *order,
            )
            for order in ([], [("in episode:", "in episode[::-1]:"), ("place - 1 :", "-place:")])
        )
    ),
]

traces_never_fade = mistake(
    "traces-never-fade",
    "The traces keep their full size to the end of the episode, so a distant state gets as much "
    "credit as the last one. They fade after every step.",
    edit(td_lambda, decay_by("1")),
)

one_trace_fades = mistake(
    "only-current-trace-fades",
    "Only the trace of the state just left fades. Every step takes all the earlier states further "
    "into the past, so all the traces fade.",
    edit(TRACED, (DECAY, "traces[state] *= gamma * lam")),
)

fading_too_often = mistake(
    "traces-fade-too-often",
    "The traces fade several times in one step. Each should fade once: check that the fading of "
    "all traces does not sit inside a loop over states.",
    edit(
        TRACED,
        (DECAY, "pass"),
        for_each_state(f"values[s] += step_size * error * traces[s]\n{DECAY}"),
    ),
    edit(TRACED, decay_by("(gamma * lam) ** len(values)")),
    edit(td_lambda, decay_by("(gamma * lam) ** 2")),
)

traces_unused = mistake(
    "traces-not-applied",
    "States gain without regard to their own traces. A state's share of the error is its trace, "
    "so one that was not visited gains nothing.",
    *(
        edit(TRACED, ("error * traces", f"error * {share}"))
        for share in ("1", "traces[state]", "(traces > 0)")
    ),
)

traces_start_full = mistake(
    "traces-start-at-one",
    "States get credit before they have been visited. Every trace starts at 0, and grows only "
    "when its state is left.",
    edit(TRACED, ("np.zeros(len(values))", "np.ones(len(values))")),
)

own_error = mistake(
    "error-for-each-state",
    "Each state is given an error of its own. A step has one error, that of the state it left, "
    "and all states share it. Check that a loop over states does not reuse that state's name.",
    edit(TRACED, applied_error("error + old[state] - old")),
    edit(TRACED, applied_error("error + old[state] - values")),
)

listed_twice = mistake(
    "state-listed-twice",
    "A state that was visited twice is updated twice in every later step. Its trace already "
    "holds both visits, so each state needs one update a step.",
    *(
        edit(
            TRACED,
            *loop.FIRST_VISITS,
            (DECAY, "pass" if fading else DECAY),
            (
                "values += step_size * error * traces",
                f"for s in seen:\n    values[s] += step_size * error * traces[s]{fading}",
            ),
        )
        for fading in ("", "\n    traces[s] *= gamma * lam")
    ),
)
