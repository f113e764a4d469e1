"""Known mistakes in a learner's loop: how episodes begin, go on and end."""

from grader.authoring import edit, mistake
from reference.control import (
    expected_sarsa,
    k_step_sarsa,
    mc_control,
    q_learning,
    sarsa,
    sarsa_lambda,
)
from reference.mistakes.control.lines import (
    ADVANCE,
    BOOTSTRAPPING,
    DONE,
    EPISODES,
    LEARNERS,
    ONE_STEP,
    RESET,
    SARSAS,
    STEP,
    changing,
    looking,
    then,
)
from reference.mistakes.ideas import episodes

LOOP_MISTAKES = [
    mistake(
        "truncation-as-termination",
        "A truncated episode is treated as finished. It was only cut off: the state that it "
        "reached still has a future, so the target looks ahead to it as usual.",
        *looking(BOOTSTRAPPING, "0 if done else {right}"),
        *looking([k_step_sarsa], "0 if len(waiting) < k else {right}"),
    ),
    mistake(
        "truncated-ignored",
        "The learner plays on after an episode is truncated. An episode can end in two ways, and "
        "both stop it.",
        edit(BOOTSTRAPPING, (DONE, "done = terminated")),
    ),
    mistake(
        "stepping-after-the-end",
        "The learner takes a step when no episode is under way. Every episode starts with a reset, "
        "and stops as soon as a step says that it has terminated or is truncated.",
        edit(LEARNERS, (DONE, "done = False")),
        edit(BOOTSTRAPPING, (DONE, "done = truncated")),
        edit(LEARNERS, (RESET, "pass"), first=RESET),
        edit(LEARNERS, (RESET, "state = 0")),
    ),
    mistake(
        "episode-left-unfinished",
        "An episode is left before it has ended. Check the condition of the loop over steps, and "
        "that no reset or `return` sits inside that loop.",
        edit(LEARNERS, (DONE, "done = True")),
        edit(LEARNERS, then(DONE, "if not done:\n    return q")),
        edit(ONE_STEP, ("return q", "        return q")),
    ),
    mistake(
        "wrong-number-of-episodes",
        "The learner does not play exactly n_episodes episodes. Check where the count starts and "
        "stops, that each episode starts as not yet done, and how far the `return` is indented.",
        *(
            edit(LEARNERS, (EPISODES, f"for _ in range({count}):"))
            for count in ("n_episodes + 1", "n_episodes - 1", "1", "1000")
        ),
    ),
    episodes.LAST_STEP_SKIPPED.made_by(
        *(
            edit(
                LEARNERS if flag == "done" else BOOTSTRAPPING, then(DONE, f"if {flag}:\n    break")
            )
            for flag in ("done", "terminated", "truncated")
        ),
        edit(k_step_sarsa, ("waiting.append(", "done or waiting.append(")),
    ),
    episodes.ONLY_LAST_STEP.made_by(
        *changing((q_learning, sarsa, expected_sarsa), "done * alpha * (target - {old})")
    ),
    mistake(
        "state-not-advanced",
        "The learner acts and learns as if it were still in the episode's first state. After each "
        "step, the state that was entered becomes the current one.",
        edit((q_learning, expected_sarsa, mc_control), ("state = next_state", "pass")),
        edit(SARSAS, (ADVANCE, "action = next_action")),
    ),
    mistake(
        "action-not-advanced",
        "An episode's first action is taken again at every step. The next action that was picked "
        "must become the current one.",
        edit((sarsa, k_step_sarsa, sarsa_lambda), (ADVANCE, "state = next_state")),
    ),
    mistake(
        "old-gym-reset",
        "This is the old Gym interface, in which `reset` returned the state alone. In Gymnasium "
        "it returns two values: the state, and a dict of further information.",
        edit(LEARNERS, (RESET, "state = env.reset()")),
    ),
    mistake(
        "old-gym-step",
        "This is the old Gym interface, in which `step` returned four values. In Gymnasium it "
        "returns five, with `terminated` and `truncated` in place of `done`. Its `reset` "
        "returns two.",
        edit(LEARNERS, (STEP, "next_state, reward, done, _ = env.step(action)"), (DONE, "pass")),
    ),
]
