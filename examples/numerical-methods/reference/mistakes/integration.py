from reference.integration import monte_carlo, trapezoid

from grader.authoring import edit, mistake

full_ends = mistake(
    "ends-not-halved",
    "The two outer heights belong to one strip each, so they count half as much as the others.",
    edit(trapezoid, ("(f(a) + f(b)) / 2", "f(a) + f(b)")),
)
no_width = mistake(
    "width-left-out",
    "This is a height. An area is a height times a width.",
    edit(trapezoid, ("width * (inner", "(inner")),
    edit(monte_carlo, ("(b - a) * sum", "sum")),
)
unit_interval = mistake(
    "points-not-scaled",
    "The random numbers stay in an interval of length 1. Stretch and shift them to cover yours.",
    edit(monte_carlo, ("rng.uniform(a, b, size=n)", "rng.random(n)")),
)
