"""Caps, clips and roundings, which only the cases at the ends of the ranges show."""

from grader.authoring import edit
from reference.mistakes.ideas import models, ranges
from reference.mistakes.prediction.likelihood import BOTH, MODEL_RETURNED
from reference.mistakes.prediction.likelihood_values import sweeps
from reference.mistakes.prediction.traces import DECAY, TRACED
from reference.mistakes.shared.td_lines import each_step
from reference.mistakes.shared.td_shortcuts import episode_shortcuts, td_shortcuts
from reference.prediction import ml_model, ml_values, td_zero, td_zero_online

LEARNERS = (td_zero, td_zero_online, *TRACED)

SHORTCUTS = [
    *td_shortcuts(LEARNERS, ranges.USUAL_CAPS),
    *episode_shortcuts([ml_model], ranges.USUAL_CAPS),
    *episode_shortcuts([ml_values], [100]),
    ranges.TRACES_CUT_OFF.made_by(
        *(
            edit(TRACED, (DECAY, f"{DECAY}\ntraces[traces < {least}] = 0"))
            for least in (1e-2, 1e-3, 1e-4, 1e-5)
        )
    ),
    ranges.ZERO_AS_TERMINAL.made_by(
        edit(
            LEARNERS, each_step("if values[state] == values[next_state] == reward == 0:\n    break")
        )
    ),
    ranges.COUNTS_CAPPED.made_by(
        edit(BOTH, ("np.zeros((n_states, n_states))", "np.zeros((n_states, n_states), np.uint8)"))
    ),
    ranges.ROUNDED.made_by(
        edit(ml_model, (MODEL_RETURNED, "return transitions.round(3), rewards.round(3)"))
    ),
    models.FEW_SWEEPS.made_by(
        *(edit(ml_values, sweeps(str(count), in_place=False)) for count in (500, 1000)),
        edit(ml_values, sweeps("9999", False, "abs(moved.sum())", 1e-6)),
    ),
]
