"""Known mistakes in k-step returns, their weights and λ-returns, wherever those are used."""

from grader.authoring import Edit, edit, mistake
from reference.estimators import (
    k_step_return,
    k_step_td,
    lambda_return,
    lambda_return_td,
    lambda_weights,
)
from reference.mistakes import ideas
from reference.mistakes.td_loop import USUAL_GAMMAS, USUAL_LAMBDAS, Replacement, before

WITH_K = (k_step_return, k_step_td)
BLENDING = (lambda_return, lambda_return_td)
WEIGHING = (lambda_weights, *BLENDING)
RETURNS = (k_step_return, lambda_return)
ALL_RETURNS = (*WITH_K, *BLENDING)

LENGTH = "m = min(k, len(rewards))"
LAST_WEIGHT = "weights[-1] = lam ** (n - 1)"
WEIGHTS_RETURNED = "return weights"
BLEND = "return float(lambda_weights(lam, n) @ returns)"


def reward_discount(expression: str) -> Replacement:
    return "gamma**i *", f"{expression} *"


def estimate_discount(expression: str) -> Replacement:
    return "gamma**m *", f"{expression} *"


def estimate_is(expression: str) -> Replacement:
    return "next_values[m - 1]", f"({expression})"


def weight_is(expression: str) -> Replacement:
    return "(1.0 - lam) * lam ** (k - 1)", expression


def last_weight_is(expression: str) -> Replacement:
    return LAST_WEIGHT, f"weights[-1] = {expression}"


def recursion(formula: str, start: str = "next_values[-1]", order: int = -1) -> Replacement:
    """The λ-return built from the end, where `later` is that of the following step."""
    steps = f"list(zip(rewards, next_values))[::{order}]"
    return BLEND, f"later = {start}\nfor r, v in {steps}:\n    later = {formula}\nreturn later"


def recursions(*formulas: str) -> list[Edit]:
    return [edit(BLENDING, recursion(formula)) for formula in formulas]


RECURSION = "r + gamma * ((1 - lam) * v + lam * later)"
LAST_LIKE_OTHERS = last_weight_is("weights[-1]")

IN_K_STEP_RETURNS = [
    ideas.NO_DISCOUNT.made_by(
        edit(RETURNS, first="gamma = 1.0"), edit(ALL_RETURNS, reward_discount("1"))
    ),
    ideas.GAMMA_HARD_CODED.made_by(
        *(edit(RETURNS, first=f"gamma = {gamma}") for gamma in USUAL_GAMMAS)
    ),
    ideas.REWARD_DISCOUNTED.made_by(
        edit(ALL_RETURNS, reward_discount("gamma ** (i + 1)")),
        edit(
            ALL_RETURNS, reward_discount("gamma ** (i + 1)"), estimate_discount("gamma ** (m + 1)")
        ),
        edit(ALL_RETURNS, reward_discount("gamma")),
        edit(ALL_RETURNS, reward_discount("gamma**m")),
    ),
    mistake(
        "discount-not-compounded",
        "The rewards have the wrong powers of γ. The first counts in full, and each later one is "
        "worth γ times as much as the one before it.",
        edit(ALL_RETURNS, reward_discount("gamma ** min(i, 1)"), estimate_discount("gamma")),
        edit(ALL_RETURNS, reward_discount("gamma ** min(i, 1)")),
        edit(ALL_RETURNS, reward_discount("gamma ** (i - 1)")),
        edit(ALL_RETURNS, reward_discount("gamma * i"), estimate_discount("gamma * m")),
    ),
    ideas.DISCOUNT_BACKWARDS.made_by(edit(ALL_RETURNS, reward_discount("gamma ** (m - 1 - i)"))),
    ideas.BOOTSTRAP_DISCOUNT.made_by(
        *(
            edit(ALL_RETURNS, estimate_discount(discount))
            for discount in (
                "1",
                "gamma",
                "gamma ** (m - 1)",
                "gamma ** (m + 1)",
                "gamma ** len(rewards)",
            )
        ),
        edit(k_step_return, estimate_discount("gamma**k")),
    ),
    ideas.BOOTSTRAP_EARLY.made_by(
        *(
            edit(ALL_RETURNS, estimate_is(estimate))
            for estimate in (
                "next_values[m - 2]",
                "next_values[max(m - 2, 0)]",
                "next_values[min(m, len(rewards) - 1)]",
                "next_values[0]",
            )
        ),
        edit(k_step_return, estimate_is("next_values[m]")),
        edit(RETURNS, estimate_is("next_values[m] if m < len(rewards) else 0")),
        edit(RETURNS, estimate_is("next_values[-1]")),
    ),
    mistake(
        "no-bootstrap",
        "The return stops with its last reward. It should be closed by the estimate for where "
        "that step led, which stands for all the rewards that it does not wait for.",
        edit(ALL_RETURNS, estimate_is("0")),
    ),
    mistake(
        "last-estimate-dropped",
        "A return that reaches the last step loses its closing estimate, or a part of it. The "
        "episode may have been cut short, so that estimate counts like any other.",
        edit(RETURNS, estimate_is("next_values[m - 1] if k < len(rewards) else 0")),
        edit(k_step_return, estimate_is("next_values[m - 1] if k <= len(rewards) else 0")),
        edit(lambda_return, recursion(RECURSION, start="0")),
    ),
    mistake(
        "bootstrap-at-every-step",
        "An estimate is added for every step. One is enough: the estimate at the end already "
        "stands for everything after the last counted reward.",
        edit(
            WITH_K,
            ("gamma**m * next_values[m - 1]", "gamma ** np.arange(1, m + 1) @ next_values[:m]"),
        ),
    ),
    ideas.K_OFF_BY_ONE.made_by(
        *(
            edit(WITH_K, (LENGTH, f"m = min({length})"))
            for length in (
                "k + 1, len(rewards)",
                "k - 1, len(rewards)",
                "max(k - 1, 1), len(rewards)",
                "k, len(rewards) - 1",
            )
        ),
        edit(
            k_step_td,
            before("error = ", "target = target if k > 1 else old[state]"),
            (LENGTH, "m = min(k - 1, len(rewards))"),
        ),
        edit(ALL_RETURNS, ("range(m)", "range(m - 1)")),
        edit(ALL_RETURNS, ("range(m)", "range(min(m + 1, len(rewards)))")),
        edit(WITH_K, ("range(m)", "range(min(k - 1, len(rewards)))")),
        edit(BLENDING, ("next_values, k, gamma", "next_values, k - 1, gamma")),
        edit(BLENDING, ("next_values, k, gamma", "next_values, k + 1, gamma")),
    ),
    ideas.REWARD_OFF_BY_ONE.made_by(
        edit(ALL_RETURNS, ("rewards[i]", "[*rewards, 0][i + 1]")),
        edit(ALL_RETURNS, ("rewards[i]", "rewards[i - 1]")),
        edit(ALL_RETURNS, ("range(m)", "range(1, m)")),
        edit(k_step_return, ("rewards[i]", "rewards[i + 1]")),
    ),
    mistake(
        "k-past-the-end",
        "The return reaches for steps that do not exist. When fewer than k remain, it takes those "
        "that there are.",
        edit(WITH_K, (LENGTH, "m = k")),
    ),
    mistake(
        "k-ignored",
        "The number of rewards does not follow k. The return holds the first k of them, and "
        "fewer only when the episode ends first.",
        *(edit(WITH_K, (LENGTH, f"m = {length}")) for length in ("1", "len(rewards)")),
        *(edit(WITH_K, first=f"k = {k}") for k in (2, 3, 4)),
        edit(WITH_K, ("range(m)", "range(len(rewards))")),
        edit(WITH_K, ("range(m)", "range(1)")),
    ),
]

IN_THE_BLEND = [
    mistake(
        "last-weight-not-remainder",
        "The last weight is not what the others leave over. It stands for all the longer returns "
        "as well, so it has no factor 1 − λ, and it brings the total to exactly 1.",
        edit(WEIGHING, LAST_LIKE_OTHERS),
        *(
            edit(WEIGHING, last_weight_is(weight))
            for weight in ("lam**n", "lam ** (n - 2)", "weights[-1] + lam ** (n - 1)", "0")
        ),
    ),
    mistake(
        "weights-lack-one-minus-lambda",
        "The weights are plain powers of λ, and add up to more than 1. The factor 1 − λ, on all "
        "but the last, is what makes the blend an average.",
        edit(WEIGHING, weight_is("lam ** (k - 1)")),
        *recursions("r + gamma * (v + lam * later)"),
    ),
    mistake(
        "weights-rescaled",
        "The weights are made to add up to 1 by scaling them all. The earlier ones should stay as "
        "they are, and the last alone takes up what is missing.",
        *(
            edit(WEIGHING, form, (WEIGHTS_RETURNED, "return weights / weights.sum()"))
            for form in (LAST_LIKE_OTHERS, weight_is("lam ** (k - 1)"))
        ),
    ),
    mistake(
        "weight-power-off-by-one",
        "The powers of λ are one off. The 1-step return has no factor λ at all, and each longer "
        "return has one more. Mind that k counts from 1, and Python's indices from 0.",
        *(
            edit(WEIGHING, weight_is(f"(1 - lam) * lam ** (k + {shift})"), last_weight_is(last))
            for shift, last in (
                (0, "lam ** (n - 1)"),
                (0, "lam**n"),
                (0, "1 - weights[:-1].sum()"),
                (-2, "lam ** (n - 1)"),
                (-2, "lam ** (n - 2)"),
            )
        ),
    ),
    mistake(
        "lambda-inverted",
        "λ and 1 − λ have changed places. A small λ trusts the estimates soon and favours short "
        "returns; a large one favours long returns.",
        edit(WEIGHING, first="lam = 1 - lam"),
        edit(WEIGHING, weight_is("lam * (1 - lam) ** (k - 1)")),
    ),
    mistake(
        "weights-reversed",
        "The blend runs the wrong way. The 1-step return comes first, with the weight 1 − λ, and "
        "the longest comes last.",
        edit(WEIGHING, (WEIGHTS_RETURNED, "return weights[::-1]")),
    ),
    ideas.DISCOUNT_BACKWARDS.made_by(edit(lambda_return, recursion(RECURSION, order=1))),
    mistake(
        "returns-weighted-equally",
        "All the returns count alike, whatever λ is. Each has a weight of its own, and λ sets how "
        "fast those fall.",
        edit(WEIGHING, (WEIGHTS_RETURNED, "return np.full(n, 1 / n)")),
        edit(BLENDING, (WEIGHTS_RETURNED, "return np.ones(n)")),
    ),
    mistake(
        "blend-averaged-again",
        "The weighted sum is divided by the number of returns. The weights add up to 1, so that "
        "sum is an average already.",
        edit(BLENDING, ("@ returns", "@ returns / n")),
    ),
    mistake(
        "blend-of-wrong-things",
        "The weights are applied to single rewards or single steps. Each belongs to a whole "
        "k-step return, which starts at the first reward.",
        edit(BLENDING, ("@ returns", "@ rewards")),
        edit(BLENDING, ("@ returns", "@ (rewards + gamma * next_values)")),
    ),
    ideas.INTEGER_ARRAY.made_by(edit(lambda_weights, (WEIGHTS_RETURNED, "return weights // 1"))),
    ideas.NO_DISCOUNT.made_by(*recursions("r + gamma * (1 - lam) * v + lam * later")),
    ideas.LAMBDA_HARD_CODED.made_by(
        *(edit(WEIGHING, first=f"lam = {lam}") for lam in USUAL_LAMBDAS),
        *(edit(BLENDING, first=f"lam = {lam}") for lam in (0.0, 1.0)),
    ),
    ideas.PARAMETERS_MIXED_UP.made_by(
        edit(BLENDING, first="gamma, lam = lam, gamma"),
        edit(BLENDING, first="lam = gamma"),
        edit(BLENDING, first="gamma = lam"),
        edit(BLENDING, first="lam *= gamma"),
        edit(RETURNS, first="rewards, next_values = next_values, rewards"),
    ),
]

MISTAKES = [*IN_K_STEP_RETURNS, *IN_THE_BLEND]
