"""Mistakes in the loop that all TD predictions share: for each episode, for each step, update."""

from collections.abc import Sequence

from grader.authoring import Mistake, edit
from grader.methods.base import Function
from reference.mistakes.ideas import episodes, models, parameters, targets, updates
from reference.mistakes.shared.td_lines import (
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

USUAL_STEP_SIZES = ("0.01", "0.05", "0.1", "0.2", "0.5", "1 / number", "1 / (number + 1)")


def loop_mistakes(learners: Sequence[Function]) -> list[Mistake]:
    """Mistakes with the parameters, the starting values and the way through the episodes."""
    clock = (at_start("clock = 0"), each_step("clock += 1"))
    return [
        parameters.NO_DISCOUNT.made_by(edit(learners, first="gamma = 1.0")),
        parameters.GAMMA_HARD_CODED.made_by(
            *(edit(learners, first=f"gamma = {gamma}") for gamma in parameters.USUAL_GAMMAS)
        ),
        parameters.ALPHA_HARD_CODED.made_by(
            *(edit(learners, step_size(size)) for size in USUAL_STEP_SIZES),
            edit(learners, *COUNTING_VISITS, applied_size("1 / visits[state]")),
        ),
        parameters.PARAMETERS_MIXED_UP.made_by(
            edit(learners, step_size("gamma")),
            edit(learners, each_episode("gamma = alpha(number)")),
            edit(learners, at_start("size = gamma"), step_size("size\ngamma = alpha(number)")),
        ),
        updates.NO_STEP_SIZE.made_by(edit(learners, step_size("1.0"))),
        updates.BLEND_REVERSED.made_by(edit(learners, step_size("1 - alpha(number)"))),
        updates.ERROR_REVERSED.made_by(edit(learners, applied_error("-error"))),
        parameters.SCHEDULE_OFF_BY_ONE.made_by(
            *(edit(learners, ("start=1", f"start={start}")) for start in (0, 2)),
            edit(learners, step_size("alpha(max(number - 1, 1))")),
        ),
        parameters.SCHEDULE_BY_STEP.made_by(
            edit(learners, *clock, applied_size("alpha(clock)")),
            edit(learners, *clock, step_size("alpha(clock + 1)")),
            edit(learners, *COUNTING_STEPS, applied_size("alpha(place)")),
            edit(learners, *COUNTING_STEPS, applied_size("alpha(number + place - 1)")),
            edit(learners, step_size("alpha(len(episode))")),
        ),
        parameters.SCHEDULE_BY_VISIT.made_by(
            edit(learners, *COUNTING_VISITS, applied_size("alpha(visits[state])"))
        ),
        parameters.SCHEDULE_STUCK.made_by(
            *(edit(learners, step_size(f"alpha({place})")) for place in ("1", "len(episodes)"))
        ),
        parameters.POSITION_LOOKED_UP.made_by(
            edit(learners, step_size("alpha(episodes.index(episode) + 1)"))
        ),
        updates.START_IGNORED.made_by(edit(learners, first="values = np.zeros(len(values))")),
        updates.INTEGER_ARRAY.made_by(
            edit(learners, first="values = np.trunc(values)"),
            edit(
                learners,
                each_episode("values = np.trunc(values)"),
                each_step("values = np.trunc(values)"),
                ("return values", "return np.trunc(values)"),
            ),
        ),
        updates.NOTHING_LEARNED.made_by(edit(learners, first="episodes = []")),
        episodes.EPISODE_SKIPPED.made_by(
            *(edit(learners, first=f"episodes = episodes[{kept}]") for kept in ("1:", ":-1"))
        ),
        episodes.FIRST_STEP_SKIPPED.made_by(
            edit(learners, *COUNTING_STEPS, skipping("place == 1"))
        ),
        episodes.STOPS_EARLY.made_by(
            edit(learners, first="episodes = episodes[:1]"),
            edit(learners, *clock, skipping("clock > 1")),
        ),
        episodes.EPISODES_START_AFRESH.made_by(
            edit(learners, at_start("given = values"), each_episode("values = given.copy()"))
        ),
        episodes.LAST_STEP_SKIPPED.made_by(
            edit(learners, *COUNTING_STEPS, skipping("place == len(episode)"))
        ),
        episodes.ONLY_FIRST_STATE.made_by(edit(learners, *COUNTING_STEPS, skipping("place > 1"))),
        episodes.ONLY_LAST_STEP.made_by(
            edit(learners, *COUNTING_STEPS, applied_error("error * (place == len(episode))"))
        ),
        models.LAST_STATE_TERMINAL.made_by(
            edit(learners, first="values[-1] = 0"),
            edit(learners, ("return values", "values[-1] = 0\nreturn values")),
        ),
    ]


def update_mistakes(learners: Sequence[Function], estimate: str) -> list[Mistake]:
    """Mistakes where a step updates only the state that it left, whose value is `estimate`."""
    target = f"(error + {estimate})"
    replaced = ("values[state] += ", "values[state] = ")

    return [
        updates.OLD_VALUE_NOT_SCALED.made_by(edit(learners, applied_error(target))),
        updates.ESTIMATE_REPLACED.made_by(
            edit(learners, replaced),
            edit(learners, replaced, applied_error(target)),
            edit(learners, applied_error(f"{target} - {estimate} / step_size")),
        ),
        updates.UPDATE_OVERWRITTEN.made_by(
            edit(
                learners,
                each_episode("given = values.copy()"),
                ("values[state] += ", "values[state] = given[state] + "),
            )
        ),
        updates.OLD_VALUE_TAKEN_TWICE.made_by(
            edit(learners, applied_error("error - values[state]"))
        ),
        episodes.STATE_ENTERED.made_by(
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
        episodes.FIRST_VISIT_ONLY.made_by(
            edit(learners, *FIRST_VISITS, skipping("seen.count(state) > 1"))
        ),
    ]


def old_value_mistakes(learners: Sequence[Function]) -> list[Mistake]:
    """Mistakes where errors should use the values from the start of the episode."""
    return [
        targets.NEWEST_FOR_OLD.made_by(edit(learners, NO_COPY)),
        targets.OLD_NEVER_RENEWED.made_by(
            edit(learners, ("old = values.copy()", "old = given"), at_start("given = values"))
        ),
        # The changes are collected and applied after each episode, but never set back to 0.
        episodes.HISTORY_NOT_CLEARED.made_by(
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
        updates.VISITS_AVERAGED.made_by(
            edit(learners, applied_error("error / [step.state for step in episode].count(state)"))
        ),
    ]
