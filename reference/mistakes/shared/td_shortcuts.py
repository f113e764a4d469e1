"""Shortcuts in the loop that all TD predictions share, which only large cases show."""

from collections.abc import Sequence

from grader.authoring import Mistake, edit
from grader.methods.base import Function
from reference.mistakes.ideas import ranges
from reference.mistakes.shared.td_lines import applied_error, step_size

CLIPPED_REWARDS = (
    "episodes = [[s._replace(reward=max(-{0}, min(s.reward, {0}))) for s in e] for e in episodes]"
)


def episode_shortcuts(functions: Sequence[Function], caps: Sequence[int]) -> list[Mistake]:
    """For any function of `episodes`. `caps` are on the steps of one episode."""
    return [
        ranges.STEPS_CAPPED.made_by(
            *(edit(functions, first=f"episodes = [e[:{cap}] for e in episodes]") for cap in caps)
        ),
        ranges.EPISODES_CAPPED.made_by(
            *(edit(functions, first=f"episodes = episodes[:{cap}]") for cap in ranges.USUAL_CAPS)
        ),
        ranges.CLIPPED.made_by(
            *(edit(functions, first=CLIPPED_REWARDS.format(size)) for size in (100, 1000))
        ),
    ]


def td_shortcuts(learners: Sequence[Function], caps: Sequence[int]) -> list[Mistake]:
    return [
        *episode_shortcuts(learners, caps),
        ranges.CLIPPED.made_by(
            edit(learners, applied_error("max(-100, min(error, 100))")),
            edit(learners, ("return values", "return values.clip(-1000, 1000)")),
        ),
        ranges.ROUNDED.made_by(
            *(
                edit(learners, ("return values", f"return values.{rounding}"))
                for rounding in ("round(2)", "round(3)", "astype(np.float16)")
            )
        ),
        ranges.STEP_SIZE_FLOOR.made_by(edit(learners, step_size("max(alpha(number), 0.01)"))),
    ]
