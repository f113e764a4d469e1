"""Replacements that fit the loop which all the TD predictions share."""

Replacement = tuple[str, str]


def before(text: str, code: str) -> Replacement:
    """Put lines of code before the line that starts with `text`."""
    return text, f"{code}\n{text}"


def at_start(code: str) -> Replacement:
    """Unlike `first`, this lands in the loop's own function when an exercise only calls that."""
    return before("values = values.copy()", code)


def each_episode(code: str) -> Replacement:
    return before("step_size = ", code)


def each_step(code: str) -> Replacement:
    return before("error = ", code)


def step_size(expression: str) -> Replacement:
    """The step size, as it is worked out at the start of each episode."""
    return "alpha(number)", expression


def applied_size(expression: str) -> Replacement:
    """The step size, as it is worked out in each update."""
    return "step_size *", f"{expression} *"


def applied_error(expression: str) -> Replacement:
    return "* error", f"* ({expression})"


def skipping(condition: str) -> Replacement:
    return each_step(f"if {condition}:\n    continue")


COUNTING_VISITS = (at_start("visits = np.zeros(len(values), int)"), each_step("visits[state] += 1"))
COUNTING_STEPS = (each_episode("place = 0"), each_step("place += 1"))
FIRST_VISITS = (each_episode("seen = []"), each_step("seen.append(state)"))
NO_COPY = ("old = values.copy()", "old = values")


def error_is(formula: str, table: str) -> Replacement:
    """`formula` calls the values of the state left and the state entered {here} and {there}."""
    names = {"here": f"{table}[state]", "there": f"{table}[next_state]"}
    return "reward + gamma * {there} - {here}".format(**names), formula.format(**names)


STEPS_BACKWARDS = ("in episode:", "in episode[::-1]:")

FULL_RETURN = (
    *COUNTING_STEPS,
    each_step("full = sum(gamma**i * s.reward for i, s in enumerate(episode[place - 1 :]))"),
)
