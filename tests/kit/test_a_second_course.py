"""The engine is general: a course on another subject goes from release to grades."""

from commands import ROOT, batch, diagnoses, exercises, losses, write_files
from kit_samples import Environment, release

COURSE = ROOT / "examples/numerical-methods"
WORK = """
import random

def trapezoid(f, a, b, n):
    h = (b - a) / n
    return sum(h * (f(a + i * h) + f(a + (i + 1) * h)) / 2 for i in range(n))

def monte_carlo(f, a, b, n, rng):
    return (b - a) / n * sum(f(POINT) for _ in range(n))
"""
RIGHT, WRONG = (WORK.replace("POINT", x) for x in ("random.uniform(a, b)", "random.random()"))


def test_numerical_methods_is_released_checked_and_graded(tmp_path):
    kit = tmp_path / "kit"
    release(kit, "--course", COURSE)
    laptop = Environment(tmp_path / "laptop")
    laptop.install(kit)
    untouched = laptop.check(kit)
    assert (untouched["score"], untouched["max_score"]) == (0, 40)

    write_files(kit, {"integration.py": WRONG})
    at_home = laptop.check(kit, "-a", "integration")
    files = {"ada/integration.py": RIGHT, "bo/integration.py": WRONG}
    graded = batch(write_files(tmp_path / "class", files), tmp_path / "out", "--course", COURSE)
    assert graded["ada"]["score"] == graded["ada"]["max_score"] == 20
    for result in (at_home, graded["bo"]):
        assert losses(result) == {"monte_carlo"}
        assert result["score"] == 15
        assert diagnoses(exercises(result)["monte_carlo"]) == ["points-not-scaled"]
