"""Known mistakes in the maximum-likelihood model, which its values inherit."""

from grader.authoring import edit, mistake
from reference.mistakes.ideas import episodes, models, updates
from reference.mistakes.shared.td_lines import Replacement, before
from reference.prediction import ml_model, ml_values

BOTH = (ml_model, ml_values)

COUNT = "counts[state, next_state] += 1"
TOTAL = "reward_totals[state] += reward"
DEPARTURES = "np.maximum(counts.sum(axis=1), 1)"
MODEL_RETURNED = "return transitions, rewards"


def transitions_are(expression: str) -> Replacement:
    return "counts / departures[:, None]", expression


def rewards_are(expression: str) -> Replacement:
    return "reward_totals / departures", expression


def steps_are(expression: str) -> Replacement:
    return "in episode:", f"in {expression}:"


MISTAKES = [
    mistake(
        "divided-by-grand-total",
        "The counts are divided by the number of all steps. Each state has its own distribution "
        "of next states, so its row should add up to 1 by itself.",
        edit(BOTH, transitions_are("counts / counts.sum()")),
        edit(BOTH, (DEPARTURES, "np.full(n_states, counts.sum())")),
    ),
    mistake(
        "divided-by-wrong-count",
        "The totals are divided by the wrong count. A state's shares and its mean reward are both "
        "taken over the steps that left that state, and no others.",
        *(
            edit(BOTH, (DEPARTURES, divisor))
            for divisor in (
                "np.full(n_states, len(episodes))",
                "np.full(n_states, n_states)",
                "np.maximum(counts.sum(axis=0), 1)",
                "np.where(counts.any(axis=0), counts.sum(axis=0), np.inf)",
                "np.maximum(counts.sum(axis=0) + counts.sum(axis=1), 1)",
                "np.maximum([sum(s in [x.state for x in e] for e in episodes) "
                "for s in range(n_states)], 1)",
            )
        ),
        edit(BOTH, transitions_are("counts / len(episodes)")),
        *(
            edit(BOTH, rewards_are(f"reward_totals / {divisor}"))
            for divisor in (
                "len(episodes)",
                "counts.sum()",
                "np.maximum((counts > 0).sum(axis=1), 1)",
            )
        ),
    ),
    mistake(
        "normalised-by-column",
        "The counts are divided column by column. Each row belongs to a state that is left, and "
        "is divided by that row's total. Mind which way numpy lines up a vector with a table.",
        edit(BOTH, transitions_are("counts / departures")),
        edit(BOTH, transitions_are("counts / departures * counts.any(axis=1)")),
        edit(BOTH, transitions_are("counts / np.maximum(counts.sum(axis=0), 1)")),
    ),
    models.COUNTS_START_AT_ONE.made_by(
        edit(BOTH, (DEPARTURES, "counts.sum(axis=1) + 1")),
        edit(BOTH, ("np.zeros((n_states, n_states))", "np.ones((n_states, n_states))")),
    ),
    models.ZERO_COUNT.made_by(
        edit(BOTH, (DEPARTURES, "counts.sum(axis=1)")),
        edit(ml_model, transitions_are("counts / counts.sum(axis=1)[:, None]")),
        edit(ml_model, rewards_are("reward_totals / counts.sum(axis=1)")),
    ),
    mistake(
        "never-left-row-filled",
        "A state that is never left is given somewhere to go. Nothing was seen to follow it, so "
        "its row stays all zeros.",
        *(
            edit(exercises, before(MODEL_RETURNED, f"empty = counts.sum(axis=1) == 0\n{filling}"))
            for exercises, filling in (
                (BOTH, "transitions += np.diag(empty)"),
                (BOTH, "transitions[empty] = 1 / n_states"),
                (ml_model, "transitions += np.diag(empty & counts.any(axis=0))"),
            )
        ),
    ),
    models.SUM_FOR_MEAN.made_by(
        edit(BOTH, rewards_are("reward_totals")),
        edit(BOTH, transitions_are("counts")),
        edit(BOTH, (DEPARTURES, "np.ones(n_states)")),
    ),
    mistake(
        "one-reward-kept",
        "Only one of a state's rewards is kept, since each replaces or yields to another. Rewards "
        "vary from visit to visit, and the model needs the mean of them all.",
        edit(BOTH, (TOTAL, "reward_totals[state] = reward")),
        edit(BOTH, (TOTAL, "reward_totals[state] = reward * counts[state].sum()")),
        edit(
            BOTH,
            (TOTAL, "reward_totals[state] += reward * (counts[state].sum() == 1)"),
            rewards_are("reward_totals"),
        ),
        edit(
            BOTH,
            before("for episode in", "paid = np.zeros_like(counts)"),
            (TOTAL, "paid[state, next_state] = reward"),
            rewards_are("(paid * transitions).sum(axis=1)"),
        ),
    ),
    mistake(
        "mean-of-means",
        "The rewards do not weigh alike: averages are being averaged again. Every step that left "
        "a state has the same say in its mean.",
        edit(
            BOTH,
            before("for episode in", "paid = np.zeros_like(counts)"),
            (TOTAL, "paid[state, next_state] += reward"),
            rewards_are(
                "(paid / np.maximum(counts, 1)).sum(axis=1) / np.maximum((counts > 0).sum(1), 1)"
            ),
        ),
        *(
            edit(
                BOTH,
                (TOTAL, f"reward_totals[state] += (reward - reward_totals[state]) / {divisor}"),
                rewards_are("reward_totals"),
            )
            for divisor in ("2", "min(counts[state].sum(), 2)")
        ),
    ),
    episodes.STATE_ENTERED.made_by(
        *(
            edit(BOTH, (TOTAL, "reward_totals[next_state] += reward"), rewards_are(mean))
            for mean in (
                "reward_totals / departures",
                "reward_totals / departures * counts.any(axis=1)",
                "reward_totals / np.maximum(counts.sum(axis=0), 1)",
            )
        )
    ),
    models.TRANSPOSED.made_by(
        edit(BOTH, transitions_are("(counts / departures[:, None]).T")),
        edit(BOTH, (COUNT, "counts[next_state, state] += 1")),
        *(
            edit(BOTH, transitions_are(f"counts.T / {divisor}[:, None]"))
            for divisor in ("departures", "np.maximum(counts.sum(axis=0), 1)")
        ),
    ),
    models.LIKELIEST_OUTCOME.made_by(
        *(
            edit(
                BOTH,
                transitions_are(f"np.eye(n_states)[counts.argmax(axis=1)] * {weight}[:, None]"),
            )
            for weight in ("counts.any(axis=1)", "(counts.max(axis=1) / departures)")
        )
    ),
    mistake(
        "moves-not-counted",
        "The model notes that a move happened, but not how often. A move seen three times is "
        "three times as likely as one seen once.",
        edit(BOTH, (COUNT, "counts[state, next_state] = 1")),
        edit(BOTH, transitions_are("(counts > 0) / departures[:, None]")),
        edit(BOTH, transitions_are("(counts > 0) / np.maximum((counts > 0).sum(1), 1)[:, None]")),
    ),
    episodes.FIRST_VISIT_ONLY.made_by(
        edit(BOTH, steps_are("{step.state: step for step in episode[::-1]}.values()"))
    ),
    mistake(
        "repeated-steps-dropped",
        "A step that repeats an earlier one is counted only once. Repeats are evidence too. Sets "
        "drop them, and so does numpy when given one index twice in a single assignment.",
        edit(BOTH, steps_are("set(episode)")),
        edit(BOTH, first="episodes = [{step for episode in episodes for step in episode}]"),
        edit(BOTH, steps_are("[map(list, zip(*episode))]")),
        edit(BOTH, steps_are("[map(list, zip(*episode))]"), first="episodes = [sum(episodes, [])]"),
    ),
    mistake(
        "self-loops-dropped",
        "Steps that stay in the same state are left out. Staying is an outcome like any other.",
        edit(BOTH, steps_are("[step for step in episode if step.state != step.next_state]")),
    ),
    episodes.LAST_STEP_SKIPPED.made_by(edit(BOTH, steps_are("episode[:-1]"))),
    episodes.STOPS_EARLY.made_by(edit(BOTH, first="episodes = episodes[:1]")),
    episodes.EPISODES_START_AFRESH.made_by(edit(BOTH, first="episodes = episodes[-1:]")),
    models.LAST_STATE_TERMINAL.made_by(
        edit(BOTH, before(MODEL_RETURNED, "transitions[-1] = rewards[-1] = 0"))
    ),
    updates.INTEGER_ARRAY.made_by(
        edit(BOTH, transitions_are("counts // departures[:, None]")),
        edit(BOTH, rewards_are("np.trunc(reward_totals / departures)")),
        edit(BOTH, (TOTAL, "reward_totals[state] = int(reward_totals[state] + reward)")),
    ),
    models.ROWS_SHARED.made_by(
        edit(
            ml_model,
            transitions_are("np.tile(counts.sum(axis=0), (n_states, 1)) / departures[:, None]"),
        ),
        edit(
            ml_model, transitions_are("np.tile(counts.sum(axis=0), (n_states, 1)) / counts.sum()")
        ),
    ),
    mistake(
        "pair-reversed",
        "The two parts of the result are in the wrong order. The transitions come first.",
        edit(ml_model, (MODEL_RETURNED, "return rewards, transitions")),
    ),
]
