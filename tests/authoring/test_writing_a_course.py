"""`grader new`, `stubs` and `validate`, as an author meets them."""

import re
import sys

import pytest
from commands import (
    ROOT,
    batch,
    check,
    diagnoses,
    edited,
    exercises,
    gradebook,
    run_grader,
    strict_json,
    write_files,
)

SOLUTION, CHECKS, MISTAKES = (f"reference/{part}warmup.py" for part in ("", "checks/", "mistakes/"))
DECORATOR_LINE = 7 if sys.version_info >= (3, 11) else 8  # 3.10 gives the `def` below it


@pytest.fixture
def course(tmp_path):
    assert run_grader("new", tmp_path / "Café 101").returncode == 0
    return tmp_path / "Café 101"


def change(course, file, old, new):
    write_files(course, {file: edited((course / file).read_text("utf-8"), old, new)})


def add(course, file, text):
    with (course / file).open("a", encoding="utf-8") as stream:
        stream.write(text)


def validate(course, *options):
    return run_grader("validate", *options, cwd=course)


def test_a_new_course_validates_and_is_never_overwritten(course):
    run = validate(course, "--seeds", 10)
    assert (run.returncode, "remark" in run.stdout) == (0, False)
    assert run_grader("new", course).returncode == 2


def test_the_exercise_in_the_authors_guide_can_be_graded(course):
    guide = (ROOT / "docs/authors.md").read_text("utf-8")
    files = dict(re.findall(r"```python\n# (reference/\S+)\n(.*?)```", guide, re.S))
    assert len(files) == 3
    write_files(course, files)
    assert "grader stubs" in validate(course).stdout
    run_grader("stubs", cwd=course)
    assert validate(course).returncode == 0

    wrong = "import numpy as np\ndef variance(values):\n    return np.var(values)\n"
    write_files(
        course, {"class/ada/spread.py": wrong, "class/bo/spread.py": files["reference/spread.py"]}
    )
    results = batch("class", course / "results", cwd=course)
    assert diagnoses(exercises(results["ada"])["variance"]) == ["divides-by-n"]
    assert results["bo"]["score"] == results["bo"]["max_score"] == 10


def test_a_stub_shows_no_helper_constant_or_comment(course):
    add(course, SOLUTION, "\nimport statistics\nSECRET = 3\n\ndef helper():\n    return SECRET\n")
    change(course, SOLUTION, "    ordered = ", "    # Sort first.\n    ordered = ")
    assert "up to date" in run_grader("stubs", cwd=course).stdout
    assert "helper has no checks" in validate(course).stdout


def test_stubs_does_not_overwrite_answers(course):
    change(course, "assignments/warmup.py", "raise NotImplementedError", "return 1")
    assert run_grader("stubs", cwd=course).returncode == 2
    assert "return 1" in (course / "assignments/warmup.py").read_text()


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        (
            MISTAKES,
            '"values"))',
            '"sorted(list(values))"))',
            "not-sorted in median earns full marks",
        ),
        (
            MISTAKES,
            '"sorted(values)", "values"',
            '"(low + high) / 2", "low"',
            "cannot be told from",
        ),
        (MISTAKES, '"not-sorted"', '"one-middle-value"', "another hint"),
        (SOLUTION, "    low =", "    __import__('click')\n    low =", "the reference loses points"),
        (
            CHECKS,
            "rng.permutation(100)",
            "__import__('numpy').random.permutation(100)",
            "run to run",
        ),
        (SOLUTION, "in any order", "in some order", "grader stubs"),
    ],
)
def test_validate_fails_a_faulty_course(course, file, old, new, words):
    change(course, file, old, new)
    run = validate(course)
    assert run.returncode == 1
    assert words in run.stdout


def test_validate_fails_a_right_solution_that_loses_points(course):
    write_files(
        course, {"reference/solutions/mean/warmup.py": "def median(v): return sum(v) / len(v)"}
    )
    run = validate(course)
    assert run.returncode == 1
    assert "the solution mean loses points in median" in run.stdout


def test_validate_remarks_on_weak_checks(course):
    add(
        course,
        CHECKS,
        "\n@check(median, points=5, title='One.')\ndef one(rng):\n    yield ([1],)\n",
    )
    run = validate(course)
    assert run.returncode == 0
    assert "catches no known mistake" in run.stdout
    assert "by rote" in run.stdout


@pytest.mark.parametrize(
    ("file", "old", "new", "line"),
    [
        (CHECKS, "(3, 3, 5, 15)", "(3, 1 // 0)", f"{CHECKS}:10: ZeroDivisionError"),
        (CHECKS, "(3, 3, 5, 15):", "(3, 3, 5, 15)", f"{CHECKS}:10: SyntaxError"),
        (CHECKS, ".tolist(),)", ".tolist())", f"{CHECKS}:7: TypeError: yield a tuple"),
        (CHECKS, ".tolist(),)", ".tolist(), lambda: 0)", f"{CHECKS}:7"),
        (CHECKS, "@check(median, points=5)", "@check", f"{CHECKS}:{DECORATOR_LINE}: write @check("),
        (CHECKS, "(3, 3, 5, 15)", "()", f"{CHECKS}:7: this check yields no case"),
        (CHECKS, "(3, 3, 5, 15)", "(0,)", f"{SOLUTION}:12: IndexError"),
        (
            MISTAKES,
            '"sorted(values)"',
            '"sort(values)"',
            f"{MISTAKES}:9: 'sort(values)' must occur",
        ),
        (MISTAKES, '"values"))', '"values)"))', f"{MISTAKES}:9: after this edit"),
        (MISTAKES, "not_sorted = ", "", f"{MISTAKES}:6: keep the mistake"),
        ("course.toml", "packages", "pakages", "pakages"),
    ],
)
def test_an_authors_error_points_at_its_line(course, file, old, new, line):
    change(course, file, old, new)
    run = validate(course)
    assert run.returncode in (2, 3)
    assert len(run.stderr.splitlines()) == 1
    assert line in run.stderr


def test_an_unlucky_seed_lets_no_known_mistake_through(course):
    # Of this check's draws, only one in four can show the mistake.
    unlucky = "yield ([3, 1, 2] if rng.random() < 0.25 else [1, 2, 3],)"
    checks = f"@check(median, title='Rarely unsorted.')\ndef rare(rng):\n    {unlucky}\n"
    imports = "from grader.authoring import *\nfrom reference.warmup import median\n"
    mistake = "m = mistake('unsorted', 'Sort.', edit(median, ('sorted(values)', 'values')))"
    work = "def median(values): return values[1]"
    write_files(
        course, {CHECKS: imports + checks, MISTAKES: imports + mistake, "class/a/warmup.py": work}
    )
    for digit in "123":
        run_grader("seed", "--set", "-", input=digit * 64, cwd=course)
        assert batch("class", course / digit, cwd=course)["a"]["score"] == 0


def test_a_fault_in_a_judge_is_no_ones_zero(course):
    judge = (
        "from grader.methods.base import Method\n"
        "class Brittle(Method):\n"
        "    def judge(self, case, seen, expected):\n"
        "        assert seen != 'boom', case\n"
        "        return super().judge(case, seen, expected)\n"
    )
    write_files(
        course, {"assignments/judging.py": judge, "class/a/warmup.py": "median = lambda v: 'boom'"}
    )
    change(course, CHECKS, "points=5)", "points=5, method=Brittle())")
    change(
        course, CHECKS, "from reference", "from assignments.judging import Brittle\nfrom reference"
    )
    run = run_grader("check", "class/a", "--json", "-", cwd=course)
    assert run.returncode == 3
    assert exercises(strict_json(run.stdout))["median"]["status"] == "grader_fault"
    assert run_grader("batch", "class", cwd=course).returncode == 3
    assert gradebook(course / "results")["a"]["score"] == ""
    assert "AssertionError" not in (course / "results/feedback/a.json").read_text()


def test_limits_are_set_in_the_course(course):
    add(course, "course.toml", "\n[limits]\ncall_seconds = 0.2\noutput_characters = 5\n")
    write_files(course, {"a/warmup.py": "def median(v):\n    while True: pass"})
    write_files(course, {"b/warmup.py": "def median(v):\n    print('abcdefgh')"})
    hung, noisy = (exercises(check(name, cwd=course))["median"]["checks"] for name in "ab")
    assert "0.2 seconds" in hung[0]["message"]
    assert [each["example"]["output"] for each in noisy if each["example"]] == ["abcde"]


@pytest.mark.parametrize(
    ("right", "wrong", "shown"),
    [
        ("{4: 3}", "{'4': 3}", ["{4: 3}", "{'4': 3}"]),
        ("8", "'8'", ["'8'"]),
        ("'dog'", "'dog '", ["'dog'", "'dog '"]),
        ("10**20", "10**20 + 1", ["100000000000000000001"]),
        ("10**400", "1.5", ["not the expected"]),
    ],
)
def test_other_kinds_of_answer_are_told_apart_and_shown_apart(course, right, wrong, shown):
    change(course, SOLUTION, "return (low + high) / 2", f"return {right}")
    (course / MISTAKES).unlink()
    write_files(course, {"a/warmup.py": f"def median(values): return {wrong}"})
    run = run_grader("check", "a", cwd=course)
    assert run.returncode == 1
    assert all(text in run.stdout for text in shown)


def test_a_driver_that_cannot_run_is_no_ones_zero(course):
    driver = (
        "from grader.methods.base import Method\n"
        "class Broken(Method):\n"
        "    def drive(self, function, case): return 1 / 0\n"
    )
    write_files(
        course, {"assignments/judging.py": driver, "a/warmup.py": "def median(v): return 1"}
    )
    change(course, CHECKS, "points=5)", "points=5, method=Broken())")
    change(
        course, CHECKS, "from reference", "from assignments.judging import Broken\nfrom reference"
    )
    run = run_grader("check", "a", cwd=course)
    assert run.returncode == 3
    assert "judging.py:3" in run.stdout
