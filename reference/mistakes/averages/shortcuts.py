"""Caps, clips and roundings, which only the cases at the ends of the ranges show."""

from grader.authoring import edit
from grader.methods.base import Function
from reference.averages import discounted_returns, mc_values, running_average
from reference.mistakes.ideas import ranges
from reference.mistakes.shared.td_shortcuts import episode_shortcuts

RECURSION = "rewards[t] + gamma * following"
INPUTS: dict[Function, str] = {running_average: "samples", discounted_returns: "rewards"}
RESULTS: dict[Function, str] = {
    running_average: "estimates",
    discounted_returns: "returns",
    mc_values: "values",
}

SHORTCUTS = [
    *episode_shortcuts([mc_values], ranges.USUAL_CAPS),
    ranges.HORIZON_CAPPED.made_by(
        *(
            edit(
                (discounted_returns, mc_values),
                (RECURSION, f"(near := rewards[t : t + {reach}]) @ gamma ** np.arange(len(near))"),
            )
            for reach in (
                "50",
                *ranges.USUAL_CAPS,
                "np.count_nonzero(gamma ** np.arange(len(rewards)) > 1e-3)",
            )
        )
    ),
    ranges.CLIPPED.made_by(
        *(
            edit(function, first=f"{numbers} = {numbers}.clip(-{size}, {size})")
            for function, numbers in INPUTS.items()
            for size in ranges.USUAL_CLIPS
        )
    ),
    ranges.ROUNDED.made_by(
        *(
            edit(function, (f"return {result}", f"return {result}.{rounding}"))
            for function, result in RESULTS.items()
            for rounding in ("round(2)", "round(3)", "astype(np.float16)")
        )
    ),
    ranges.STEP_SIZE_FLOOR.made_by(edit(running_average, ("alpha(k)", "max(alpha(k), 0.001)"))),
    ranges.COUNTS_CAPPED.made_by(
        *(
            edit(mc_values, ("counts = np.zeros(n_states)", f"counts = np.zeros(n_states, {kind})"))
            for kind in ("np.int8", "np.uint8")
        ),
        edit(mc_values, ("state not in seen", "state not in seen and counts[state] < 100")),
    ),
]
