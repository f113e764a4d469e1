"""Finding roots. Numbers must be right within 1e-4."""

from collections.abc import Callable


def bisect(f: Callable[[float], float], a: float, b: float, steps: int) -> float:
    """Halve the interval exactly `steps` times, and return the midpoint of what is left.

    f has opposite signs at a and b, with a < b, and is never exactly 0 at a midpoint. Each step
    keeps the half whose ends differ in sign.
    """
    for _ in range(steps):
        middle = (a + b) / 2
        if f(a) * f(middle) < 0:
            b = middle
        else:
            a = middle
    return (a + b) / 2


def newton(
    f: Callable[[float], float], slope: Callable[[float], float], x: float, steps: int
) -> float:
    """Return the guess after exactly `steps` steps of Newton's method, starting from x.

    slope: the derivative of f, which is never 0 at a guess.
    """
    for _ in range(steps):
        x = x - f(x) / slope(x)
    return x
