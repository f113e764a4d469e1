"""Mistakes in the loop that all TD predictions share: for each episode, for each step, update."""

from collections.abc import Sequence

from grader.authoring import Mistake, edit, mistake
from grader.methods.base import Function
from reference.mistakes import ideas
from reference.mistakes.td_lines import (
    COUNTING_STEPS,
    COUNTING_VISITS,
    FIRST_VISITS,
    NO_COPY,
    applied_error,
    applied_size,
    at_start,
    each_episode,
    each_step,
    skipping,
    step_size,
)

USUAL_GAMMAS = (0.5, 0.8, 0.9, 0.95, 0.99)
USUAL_LAMBDAS = (0.3, 0.5, 0.7, 0.8, 0.9)
USUAL_STEP_SIZES = ("0.01", "0.05", "0.1", "0.2", "0.5", "1 / number", "1 / (number + 1)")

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
SCHEDULE_STUCK = mistake(
    "schedule-stuck",
    "Every episode uses the same place in the schedule. T counts up by one with each episode.",
)
EPISODE_LOOKED_UP = mistake(
    "episode-number-looked-up",
    "An episode that equals an earlier one gets that one's step size. Searching a list finds the "
    "first match, so count the episodes as they pass.",
)
BLEND_REVERSED = mistake(
    "step-size-on-old-value",
    "The old estimate gets the weight α and the target gets the rest. The step size is the share "
    "of the new information: a small one changes little.",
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
STOPS_EARLY = mistake(
    "returns-inside-loop",
    "The function stops after its first episode, or its first step. Check how far the `return` "
    "is indented.",
)
EPISODES_START_AFRESH = mistake(
    "episodes-start-afresh",
    "Every episode starts again from the values passed in, so all but the last are forgotten. "
    "Each episode carries on from where the one before it ended.",
)
EPISODE_SKIPPED = mistake(
    "episode-skipped",
    "The first or the last episode is left out. T runs from 1 to the number of episodes, both "
    "included, while a list's indices start at 0.",
)
FIRST_STEP_SKIPPED = mistake(
    "first-step-skipped",
    "The first step of each episode teaches nothing here. It needs its update like any other.",
)
LAST_REWARD_DROPPED = mistake(
    "last-reward-dropped",
    "The reward of an episode's last step is lost. The terminal state is worth 0, but the step "
    "into it still pays, and that belongs in every target that reaches so far.",
)
NOTHING_LEARNED = mistake(
    "values-unchanged",
    "The values come back just as they went in. Check that the updates are stored, and that the "
    "table you return is the one that you updated.",
)
ONLY_LAST_STEP = mistake(
    "only-last-step",
    "Only the last step of each episode leaves a mark. Check that the update lies inside the loop "
    "over steps, and adds to the current values without starting again from the old ones.",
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
UPDATE_OVERWRITTEN = mistake(
    "updates-overwritten",
    "When an episode updates a state more than once, only the last update survives. They all add "
    "up. This happens when each starts again from the old value, or when numpy is given one "
    "index twice in a single assignment.",
)
FIRST_VISIT_ONLY = mistake(
    "repeat-visits-ignored",
    "Only a state's first visit in an episode counts. That is the rule of first-visit Monte "
    "Carlo; here every step counts, and none may overwrite what another did.",
)
VISITS_AVERAGED = mistake(
    "visits-averaged",
    "The updates from a state's visits in one episode are averaged. They add up: a state that is "
    "left twice gains twice.",
)
LAMBDA_INVERTED = mistake(
    "lambda-inverted",
    "λ and 1 − λ have changed places. A small λ soon trusts the estimates, and a large one lets "
    "distant rewards count.",
)
LAST_STATE_TERMINAL = mistake(
    "last-state-taken-as-terminal",
    "The state with the highest number is treated as terminal. Any state may be terminal, and so "
    "may several: they are the ones in which episodes end.",
)


def loop_mistakes(learners: Sequence[Function]) -> list[Mistake]:
    """Mistakes with the parameters, the starting values and the way through the episodes."""
    clock = (at_start("clock = 0"), each_step("clock += 1"))
    return [
        ideas.NO_DISCOUNT.made_by(edit(learners, first="gamma = 1.0")),
        ideas.GAMMA_HARD_CODED.made_by(
            *(edit(learners, first=f"gamma = {gamma}") for gamma in USUAL_GAMMAS)
        ),
        ideas.ALPHA_HARD_CODED.made_by(
            *(edit(learners, step_size(size)) for size in USUAL_STEP_SIZES),
            edit(learners, *COUNTING_VISITS, applied_size("1 / visits[state]")),
        ),
        ideas.PARAMETERS_MIXED_UP.made_by(
            edit(learners, step_size("gamma")),
            edit(learners, each_episode("gamma = alpha(number)")),
            edit(learners, at_start("size = gamma"), step_size("size\ngamma = alpha(number)")),
        ),
        ideas.NO_STEP_SIZE.made_by(edit(learners, step_size("1.0"))),
        BLEND_REVERSED.made_by(edit(learners, step_size("1 - alpha(number)"))),
        ideas.ERROR_REVERSED.made_by(edit(learners, applied_error("-error"))),
        ideas.SCHEDULE_OFF_BY_ONE.made_by(
            *(edit(learners, ("start=1", f"start={start}")) for start in (0, 2)),
            edit(learners, step_size("alpha(max(number - 1, 1))")),
        ),
        SCHEDULE_BY_STEP.made_by(
            edit(learners, *clock, applied_size("alpha(clock)")),
            edit(learners, *clock, step_size("alpha(clock + 1)")),
            edit(learners, *COUNTING_STEPS, applied_size("alpha(place)")),
            edit(learners, *COUNTING_STEPS, applied_size("alpha(number + place - 1)")),
            edit(learners, step_size("alpha(len(episode))")),
        ),
        SCHEDULE_BY_VISIT.made_by(
            edit(learners, *COUNTING_VISITS, applied_size("alpha(visits[state])"))
        ),
        SCHEDULE_STUCK.made_by(
            *(edit(learners, step_size(f"alpha({place})")) for place in ("1", "len(episodes)"))
        ),
        EPISODE_LOOKED_UP.made_by(edit(learners, step_size("alpha(episodes.index(episode) + 1)"))),
        ideas.START_IGNORED.made_by(edit(learners, first="values = np.zeros(len(values))")),
        ideas.INTEGER_ARRAY.made_by(
            edit(learners, first="values = np.trunc(values)"),
            edit(
                learners,
                each_episode("values = np.trunc(values)"),
                each_step("values = np.trunc(values)"),
                ("return values", "return np.trunc(values)"),
            ),
        ),
        NOTHING_LEARNED.made_by(edit(learners, first="episodes = []")),
        EPISODE_SKIPPED.made_by(
            *(edit(learners, first=f"episodes = episodes[{kept}]") for kept in ("1:", ":-1"))
        ),
        FIRST_STEP_SKIPPED.made_by(edit(learners, *COUNTING_STEPS, skipping("place == 1"))),
        STOPS_EARLY.made_by(
            edit(learners, first="episodes = episodes[:1]"),
            edit(learners, *clock, skipping("clock > 1")),
        ),
        EPISODES_START_AFRESH.made_by(
            edit(learners, at_start("given = values"), each_episode("values = given.copy()"))
        ),
        ideas.LAST_STEP_SKIPPED.made_by(
            edit(learners, *COUNTING_STEPS, skipping("place == len(episode)"))
        ),
        ideas.ONLY_FIRST_STATE.made_by(edit(learners, *COUNTING_STEPS, skipping("place > 1"))),
        ONLY_LAST_STEP.made_by(
            edit(learners, *COUNTING_STEPS, applied_error("error * (place == len(episode))"))
        ),
        LAST_STATE_TERMINAL.made_by(
            edit(learners, first="values[-1] = 0"),
            edit(learners, ("return values", "values[-1] = 0\nreturn values")),
        ),
    ]


def update_mistakes(learners: Sequence[Function], estimate: str) -> list[Mistake]:
    """Mistakes where a step updates only the state that it left, whose value is `estimate`."""
    target = f"(error + {estimate})"
    replaced = ("values[state] += ", "values[state] = ")

    return [
        ideas.OLD_VALUE_NOT_SCALED.made_by(edit(learners, applied_error(target))),
        ESTIMATE_REPLACED.made_by(
            edit(learners, replaced),
            edit(learners, replaced, applied_error(target)),
            edit(learners, applied_error(f"{target} - {estimate} / step_size")),
        ),
        UPDATE_OVERWRITTEN.made_by(
            edit(
                learners,
                each_episode("given = values.copy()"),
                ("values[state] += ", "values[state] = given[state] + "),
            )
        ),
        OLD_VALUE_TAKEN_TWICE.made_by(edit(learners, applied_error("error - values[state]"))),
        ideas.STATE_ENTERED.made_by(
            *(
                edit(
                    learners,
                    *COUNTING_STEPS,
                    each_step("entered = episode[place - 1].next_state"),
                    ("values[state] +=", "values[entered] +="),
                    applied_error(error),
                )
                for error in ("error", f"{target} - {estimate.replace('state', 'entered')}")
            )
        ),
        FIRST_VISIT_ONLY.made_by(edit(learners, *FIRST_VISITS, skipping("seen.count(state) > 1"))),
    ]


def old_value_mistakes(learners: Sequence[Function]) -> list[Mistake]:
    """Mistakes where errors should use the values from the start of the episode."""
    return [
        NEWEST_FOR_OLD.made_by(edit(learners, NO_COPY)),
        OLD_NEVER_RENEWED.made_by(
            edit(learners, ("old = values.copy()", "old = given"), at_start("given = values"))
        ),
        # The changes are collected and applied after each episode, but never set back to 0.
        ideas.HISTORY_NOT_CLEARED.made_by(
            *(
                edit(
                    learners,
                    (
                        "old = values.copy()",
                        f"carried = (values - old) * {scale}\n"
                        "old = values.copy()\nvalues = values + carried",
                    ),
                    at_start("old = values"),
                )
                for scale in ("1", "step_size / alpha(max(number - 1, 1))")
            )
        ),
        VISITS_AVERAGED.made_by(
            edit(learners, applied_error("error / [step.state for step in episode].count(state)"))
        ),
    ]
