from reference.roots import bisect, newton

from grader.authoring import edit, mistake

step_count = mistake(
    "steps-off-by-one",
    "The method takes one step too few, or one too many.",
    edit([bisect, newton], ("range(steps)", "range(steps - 1)")),
    edit([bisect, newton], ("range(steps)", "range(steps + 1)")),
)
assumes_rising = mistake(
    "assumes-rising",
    "The sign at the midpoint alone cannot say where the root is: the function may be falling.",
    edit(bisect, ("f(a) * f(middle) < 0", "f(middle) > 0")),
)
uphill = mistake(
    "step-reversed",
    "The step leads away from the axis. Where the function is positive and rising, go left.",
    edit(newton, ("x - f(x)", "x + f(x)")),
)
