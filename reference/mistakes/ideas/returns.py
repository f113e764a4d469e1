"""Wrong ideas about returns, whether whole or closed by an estimate after k steps."""

from grader.authoring import mistake

REWARDS_NOT_RETURNS = mistake(
    "rewards-not-returns",
    "Only the reward of the step itself is used. A return also holds every later reward of the "
    "episode, discounted.",
)
WHOLE_EPISODE_RETURN = mistake(
    "whole-episode-return",
    "Every step gets the return of the whole episode. A step's return starts at that step: "
    "earlier rewards are no part of it.",
)
PAST_REWARDS = mistake(
    "past-rewards-summed",
    "The sum runs over the rewards so far. A return looks forward, from this step to the end.",
)
DISCOUNT_BACKWARDS = mistake(
    "discount-backwards",
    "The discounting runs the wrong way, so that the last reward counts most. The nearest reward "
    "counts in full, and each later one less.",
)
DISCOUNT_FROM_START = mistake(
    "discount-from-episode-start",
    "The powers of γ count from the start of the episode. Each return counts from its own step, "
    "whose reward is not discounted at all.",
)
DISCOUNT_NOT_COMPOUNDED = mistake(
    "discount-not-compounded",
    "The rewards have the wrong powers of γ. The first counts in full, and each later one is "
    "worth γ times as much as the one before it.",
)
REWARD_OFF_BY_ONE = mistake(
    "reward-index-off-by-one",
    "The rewards are taken one place off. A return starts with the reward of the step that it "
    "belongs to.",
)
K_OFF_BY_ONE = mistake(
    "k-off-by-one",
    "The return looks one step too few, or too many, ahead. A k-step return holds exactly k "
    "rewards, unless the episode ends first.",
)
K_IGNORED = mistake(
    "k-ignored",
    "The number of rewards does not follow k. The return holds the first k of them, and fewer "
    "only when the episode ends first.",
)
TAIL_NOT_UPDATED = mistake(
    "tail-not-updated",
    "The last steps of an episode, which have fewer than k rewards after them, are never updated. "
    "They learn from the rewards that they do have.",
)
SHORT_EPISODES_SKIPPED = mistake(
    "short-episodes-skipped",
    "Episodes shorter than k teach nothing here. Their steps still have returns, which run to the "
    "end of the episode.",
)
BUFFER_TOO_SHORT = mistake(
    "buffer-too-short",
    "The oldest step is pushed out of your record of recent steps just before its update is due. "
    "An update needs k rewards, and both ends of them: where they began and where they led.",
)
NO_BOOTSTRAP = mistake(
    "no-bootstrap",
    "The return stops with its last reward. It should be closed by the estimate for where that "
    "step led, which stands for all the rewards that it does not wait for.",
)
BOOTSTRAP_EARLY = mistake(
    "bootstrap-off-by-one",
    "The estimate that closes the return is taken one step off. It belongs to the place where the "
    "last counted reward's step led.",
)
BOOTSTRAP_DISCOUNT = mistake(
    "bootstrap-discount",
    "The estimate that closes the return has the wrong discount. It lies as many steps ahead as "
    "there are rewards before it, and each of those steps costs a factor γ.",
)
