"""Known mistakes in k-step TD and TD with λ-returns. Those in the returns are in returns.py."""

from grader.authoring import edit, mistake
from reference.estimators import k_step_td, lambda_return_td
from reference.mistakes import ideas, returns
from reference.mistakes import td_loop as loop
from reference.mistakes.td_loop import Replacement, at_start, before, each_episode, skipping

LEARNERS = (k_step_td, lambda_return_td)

ESTIMATES = "next_values = np.array([old[step.next_state] for step in episode])"
ESTIMATES_ANEW = before("target = ", ESTIMATES)
BACKWARDS = ("enumerate(episode):", "list(enumerate(episode))[::-1]:")


def target_is(expression: str) -> Replacement:
    return loop.each_step(f"target = {expression}")


def closing_estimate(expression: str) -> Replacement:
    """The k-step target, closed by the value of another state, where there are n steps in all."""
    return loop.each_step(
        f"n = len(episode)\ntarget = k_step_return(rewards[t:], np.full(n, {expression}), k, gamma)"
    )


in_the_returns = returns.MISTAKES

in_the_loop = [
    *loop.loop_mistakes(LEARNERS),
    *loop.update_mistakes(LEARNERS, "old[state]"),
    *loop.old_value_mistakes(LEARNERS),
]

newest_values = loop.NEWEST_FOR_OLD.made_by(
    edit(LEARNERS, loop.NO_COPY, ESTIMATES_ANEW),
    edit(LEARNERS, before("target = ", ESTIMATES.replace("old", "values"))),
    edit(LEARNERS, loop.NO_COPY, BACKWARDS),
    edit(LEARNERS, loop.NO_COPY, ESTIMATES_ANEW, BACKWARDS),
    # The λ-return built from the end, with each update made on the way.
    edit(
        lambda_return_td,
        loop.NO_COPY,
        BACKWARDS,
        each_episode("later = 0"),
        target_is(
            "later = rewards[t] + gamma * ((1 - lam) * old[episode[t].next_state] + lam * later)"
        ),
    ),
)

old_value_discounted = ideas.OLD_VALUE_DISCOUNTED.made_by(
    edit(LEARNERS, ("- old[state]", "- gamma * old[state]"))
)

tail = [
    ideas.TAIL_NOT_UPDATED.made_by(
        *(edit(k_step_td, skipping(f"t + k {past} len(episode)")) for past in (">", ">=")),
        edit(k_step_td, skipping("t > 0 and t + k > len(episode)")),
    ),
    ideas.SHORT_EPISODES_SKIPPED.made_by(
        *(edit(k_step_td, skipping(f"len(episode) {under} k")) for under in ("<", "<="))
    ),
]

wrong_estimate = [
    ideas.BOOTSTRAP_EARLY.made_by(
        edit(LEARNERS, ("old[step.next_state]", "old[step.state]")),
        edit(
            LEARNERS,
            (
                "old[step.next_state] for step in episode]",
                "old[s.state] for s in episode[:-1]] + [0]",
            ),
        ),
        *(
            edit(k_step_td, closing_estimate(expression))
            for expression in (
                "old[episode[t + k - 1].state] if t + k <= n else 0",
                "old[episode[min(t + k, n - 1)].state]",
                "old[episode[t + k].state] if t + k < n - 1 else 0",
                "old[episode[t].next_state] if t + k < n else 0",
            )
        ),
        edit(LEARNERS, ("next_values[t:]", "next_values[: len(episode) - t]")),
    ),
    ideas.DISCOUNT_FROM_START.made_by(
        edit(LEARNERS, ("rewards[t:]", "gamma**t * rewards[t:]")),
        edit(LEARNERS, target_is("gamma**t * target")),
    ),
    ideas.WHOLE_EPISODE_RETURN.made_by(
        edit(LEARNERS, ("rewards[t:], next_values[t:]", "rewards, next_values")),
        edit(LEARNERS, ("rewards[t:]", "rewards[: len(episode) - t]")),
    ),
    ideas.REWARD_OFF_BY_ONE.made_by(
        edit(LEARNERS, ("rewards[t:]", "np.roll(rewards, 1)[t:]")),
    ),
]

history = ideas.HISTORY_NOT_CLEARED.made_by(
    edit(LEARNERS, at_start("history = []"), each_episode("episode = history = history + episode")),
    edit(
        k_step_td,
        at_start("waiting = []"),
        each_episode(
            "episode = waiting + episode\nwaiting = episode[max(len(episode) - k + 1, 0) :]"
        ),
    ),
    edit(
        LEARNERS,
        at_start("history = []"),
        each_episode("history += episode"),
        ("step.reward for step in episode", "step.reward for step in history[: len(episode)]"),
    ),
)

weights_from_the_start = mistake(
    "weights-from-episode-start",
    "The weights are laid out for the whole episode. Each step blends the returns that start "
    "there, so its weights count from that step, over the steps that remain.",
    edit(lambda_return_td, target_is("lam**t * target")),
)
