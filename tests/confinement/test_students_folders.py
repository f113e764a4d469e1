"""No command runs a student's files unconfined, even from inside their folder."""

import shutil
import subprocess
import sys

import pytest
from commands import ROOT, run_grader, solution, starting_with, write_files

RIGHT = solution("averages")


@pytest.fixture
def trace(tmp_path):
    """The file that the student's code makes, if it ever has the right to."""
    return tmp_path / "ran"


@pytest.fixture
def touch(trace):
    return f"open({str(trace)!r}, 'w').close()\n"


@pytest.fixture
def user(tmp_path):
    return {"XDG_DATA_HOME": str(tmp_path / "data")}


@pytest.fixture
def checkout(tmp_path, touch):
    """A copy of the course, with the work in its stubs and code of the student's beside them."""
    folder = tmp_path / "class" / "eve"
    for part in ("assignments", "reference"):
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "course.toml", folder)
    return write_files(folder, {"assignments/averages.py": RIGHT, "reference/__init__.py": touch})


@pytest.mark.parametrize("inside", [".", "assignments"])
@pytest.mark.parametrize("command", [["check"], ["plot", "step_sizes"], ["check", "--watch"]])
def test_a_course_that_was_only_found_is_not_run(checkout, trace, user, inside, command):
    run = run_grader(*command, cwd=checkout / inside, env=user)
    assert run.returncode == 2
    assert f"--course {checkout}" in run.stderr
    assert run.stderr.count("\n") == 1
    assert not trace.exists()


def test_the_line_that_it_gives_trusts_the_course_from_then_on(checkout, trace, user):
    assert run_grader("check", "-a", "averages", "--course", checkout, env=user).returncode == 1
    assert run_grader("check", "-a", "averages", cwd=checkout, env=user).returncode == 0
    assert trace.exists()


def test_an_authors_command_trusts_it_too(checkout, user):
    assert run_grader("stubs", "-a", "control", cwd=checkout, env=user).returncode == 0
    assert run_grader("check", "-a", "averages", cwd=checkout, env=user).returncode == 0


def test_a_new_course_is_trusted(tmp_path, user):
    run_grader("new", "mine", cwd=tmp_path, env=user)
    assert "warmup: 0/" in run_grader("check", cwd=tmp_path / "mine", env=user).stdout


def test_a_mere_copy_of_the_course_needs_no_trust(checkout, user):
    shutil.copy(ROOT / "reference/__init__.py", checkout / "reference")
    write_files(checkout, {"assignments/my_tools.py": "ONE = 1"})
    assert run_grader("check", "-a", "averages", cwd=checkout, env=user).returncode == 0
    assert not list(checkout.rglob("__pycache__")), "the copy itself was imported"


@pytest.mark.parametrize(
    ("command", "code"),
    [
        (["check", "-a", "averages"], 0),
        (["check", "averages.py"], 0),
        (["batch", "..", "-a", "averages", "--out", "../../out"], 0),
        (["seed"], 0),
        (["validate"], 2),
        (["stubs"], 2),
        (["release", "../../kit"], 2),
        (["gradescope", "../../autograder.zip"], 2),
    ],
)
def test_a_folder_with_answers_at_its_top_is_no_course(checkout, trace, user, command, code):
    write_files(checkout, {"averages.py": RIGHT})
    assert run_grader(*command, cwd=checkout, env=user).returncode == code
    assert not trace.exists()


@pytest.mark.parametrize(
    "command",
    [
        ["-m", "grader", "check"],
        ["-m", "grader", "plot", "step_sizes"],
        ["-c", "import grader; assert grader.check().score == 40"],
    ],
)
def test_python_imports_nothing_from_the_current_folder(tmp_path, trace, touch, command):
    names = ("msvcrt", "__future__", "json", "click", "numpy", "_winapi", "winreg", "org", "nt")
    files = {f"{name}.py": touch for name in names} | {"averages.py": RIGHT}
    folder = write_files(tmp_path / "work", files)
    subprocess.run([sys.executable, *command], cwd=folder, check=True, capture_output=True)
    assert not trace.exists()


def test_plot_confines_what_only_a_figure_reaches(tmp_path, trace, touch):
    source = starting_with(RIGHT, "running_average", f"if len(samples) == 3000:\n    {touch}")
    run = run_grader("plot", "step_sizes", cwd=write_files(tmp_path, {"averages.py": source}))
    assert run.returncode == 1
    assert "tried to write a file" in run.stdout
    assert not trace.exists()
