"""Caps, clips and roundings, which only the cases at the ends of the ranges show."""

from grader.authoring import Edit, edit
from reference.control import (
    epsilon_greedy_probs,
    k_step_sarsa,
    mc_control,
    q_from_experience,
    q_learning,
    sarsa_lambda,
)
from reference.mistakes.control.lines import (
    BONUS,
    DONE,
    EPISODES,
    LEARNERS,
    ONE_STEP,
    RESET,
    UPDATING,
    changing,
    looking,
    then,
)
from reference.mistakes.control.picks import EXPLOIT, PICKING, coin
from reference.mistakes.control.traces import DECAY
from reference.mistakes.ideas import ranges

NEAR_BEST = (
    "q_row.round(2).argmax()",
    "np.isclose(q_row, q_row.max()).argmax()",
)
FROM_A_GUESS = "(q_row.argmax() if q_row.max() > -1000 else 0)"


def best_is(action: str) -> list[Edit]:
    return [
        edit(PICKING, (EXPLOIT, f"int({action})")),
        edit(epsilon_greedy_probs, (BONUS, f"probs[{action}] += 1 - epsilon")),
    ]


SHORTCUTS = [
    ranges.STEPS_CAPPED.made_by(
        edit(LEARNERS, then(RESET, "steps = 0"), then(DONE, "steps += 1\ndone |= steps == 1000")),
        edit(LEARNERS, then(RESET, "steps = 0"), then(DONE, "steps += 1\ndone |= steps == 100")),
        *(
            edit(q_from_experience, first=f"experiences = experiences[:{cap}]")
            for cap in ranges.USUAL_CAPS
        ),
    ),
    ranges.EPISODES_CAPPED.made_by(
        *(
            edit(LEARNERS, (EPISODES, f"for _ in range(min(n_episodes, {cap})):"))
            for cap in ranges.USUAL_CAPS
        )
    ),
    ranges.HORIZON_CAPPED.made_by(
        edit(k_step_sarsa, first="k = min(k, 100)"),
        *(
            edit(mc_control, ("reversed(history)", f"reversed(history[-{cap}:])"))
            for cap in ranges.USUAL_CAPS
        ),
    ),
    ranges.CLIPPED.made_by(
        *(
            form
            for size in ranges.USUAL_CLIPS
            for clip in [f"reward = max(-{size}, min(reward, {size}))"]
            for form in (
                edit(LEARNERS, then(DONE, clip)),
                edit(q_from_experience, ("target = ", f"{clip}\ntarget = ")),
            )
        ),
        *changing(UPDATING, "alpha * max(-100, min(target - {old}, 100))"),
    ),
    ranges.ROUNDED.made_by(
        *(edit(UPDATING, ("return q", f"return q.round({places})")) for places in (2, 3)),
        edit(epsilon_greedy_probs, ("return probs", "return probs.round(3)")),
    ),
    ranges.TRACES_CUT_OFF.made_by(
        *(
            edit(sarsa_lambda, then(DECAY, f"traces[traces < {least}] = 0"))
            for least in (1e-2, 1e-3, 1e-4, 1e-5)
        )
    ),
    ranges.ZERO_AS_TERMINAL.made_by(
        *looking((*ONE_STEP, q_from_experience), "{right} if q[next_state].all() else 0")
    ),
    ranges.COUNTS_CAPPED.made_by(
        edit(q_from_experience, ("np.zeros(q.shape)", "np.zeros(q.shape, np.int8)")),
        edit(
            q_from_experience,
            ("1 / updates[state, action]", "1 / min(updates[state, action], 100)"),
        ),
    ),
    ranges.NEAR_TIES.made_by(
        *(form for action in NEAR_BEST for form in best_is(action)),
        edit(PICKING, (EXPLOIT, "int((q_row + rng.random(len(q_row)) / 100).argmax())")),
    ),
    ranges.BEST_STARTS_TOO_HIGH.made_by(
        *best_is(FROM_A_GUESS), *looking((q_learning, q_from_experience), "max(-1000, {right})")
    ),
    ranges.EPSILON_FLOOR.made_by(
        *(coin(f"rng.random() < max(epsilon, {least})") for least in (0.01, 0.05)),
        edit(epsilon_greedy_probs, first="epsilon = max(epsilon, 0.01)"),
    ),
    ranges.EPSILON_ROUNDED.made_by(
        coin("rng.integers(1, 11) <= 10 * epsilon"),
        coin("rng.random() < round(epsilon, 1)"),
        edit(epsilon_greedy_probs, first="epsilon *= epsilon > 0.05"),
    ),
]
