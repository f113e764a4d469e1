"""`grader plot`, with right, missing and broken answers."""

import shutil

import pytest
from commands import ROOT, edited, run_grader, solution, starting_with, stub, write_files
from student_work import ENDLESS, RIGHT, line_of, notebook

PNG = b"\x89PNG"
SCRATCH = "\nimport seaborn\nopen('/scratch/ran', 'w')\nwhile True: pass\n"
# The checks never pass this many samples, so only the figure meets what follows.
ONLY_IN_FIGURE = "if len(samples) == 3000:\n    "


def test_it_draws_what_it_can_and_says_what_the_rest_wait_for(tmp_path):
    plotting = "import matplotlib.pyplot as plt\nplt.plot(samples); plt.show(); print('chatter')"
    files = {
        "Averages (1).ipynb": notebook(starting_with(RIGHT, "running_average", plotting), SCRATCH),
        "prediction.py": stub("prediction"),
        "random.py": "raise SystemExit",
    }
    folder = write_files(tmp_path / "my work é", files)
    done = run_grader("plot", cwd=folder)
    assert (done.returncode, done.stderr) == (0, "")
    assert "td_and_monte_carlo: waiting for td_zero (in prediction)\n" in done.stdout
    assert "cliff: waiting for sarsa (in control) and q_learning (in control)" in done.stdout
    assert "chatter" not in done.stdout
    [picture] = (folder / "figures").iterdir()
    assert picture.name == "step_sizes.png"
    assert picture.read_bytes().startswith(PNG)


def test_one_figures_trouble_spares_the_others(tmp_path):
    crashing = starting_with(RIGHT, "running_average", ONLY_IN_FIGURE + "import os; os._exit(1)")
    raising = starting_with(solution("prediction"), "td_lambda", "[0][len(values) == 21]")
    wrong = edited(raising, "gamma * old[next_state] - old", "old[next_state] - old")
    write_files(tmp_path / "work", {"averages.py": crashing, "prediction.py": wrong})
    names = "step_sizes", "lambda_sweep", "td_and_monte_carlo"
    done = run_grader("plot", *names, "--path", "work", "--out", "a/b", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (1, "")
    assert "step_sizes: not drawn\n  running_average: The code ended its own process" in done.stdout
    assert "td_lambda: The code raised IndexError" in done.stdout
    assert f"prediction.py, line {line_of(wrong, '[0][len')}, in td_lambda" in done.stdout
    assert "It may mislead, since td_zero fails a check" in done.stdout
    assert [path.name for path in (tmp_path / "a/b").iterdir()] == ["td_and_monte_carlo.png"]


@pytest.fixture(scope="module")
def hasty_course(tmp_path_factory):
    """The course with only its first weeks, and short time limits."""
    root = tmp_path_factory.mktemp("hasty")
    for package in ("assignments", "reference"):
        shutil.copytree(ROOT / package, root / package)
    (root / "reference/control.py").unlink()
    limits = "\n[limits]\ncall_seconds = 0.5\nexercise_seconds = 3\n"
    return write_files(root, {"course.toml": (ROOT / "course.toml").read_text("utf-8") + limits})


@pytest.mark.parametrize(
    "source",
    [ENDLESS, starting_with(RIGHT, "running_average", ONLY_IN_FIGURE + "while True: pass")],
    ids=["always", "only in the figure"],
)
def test_an_endless_loop_is_stopped_at_its_line(tmp_path, hasty_course, source):
    write_files(tmp_path, {"averages.py": source})
    done = run_grader("plot", "step_sizes", "cliff", "--course", hasty_course, cwd=tmp_path)
    assert done.returncode == 1
    assert "Look for a loop that never ends" in done.stdout
    assert f"line {line_of(source, 'while True')}, in running_average" in done.stdout
    assert "cliff: waiting for sarsa (not released yet)" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["clif"], "Did you mean 'cliff'?"),
        (["averages.py"], "--path averages.py"),
        (["step_sizes", "--out", "averages.py"], "Name another with --out"),
    ],
)
def test_a_wrong_call_gets_one_line(tmp_path, arguments, words):
    done = run_grader("plot", *arguments, cwd=write_files(tmp_path, {"averages.py": RIGHT}))
    assert done.returncode == 2
    assert words in done.stderr
    assert done.stderr.count("\n") == 1


def test_a_missing_matplotlib_is_named(tmp_path):
    hiding = {"sitecustomize.py": "import sys; sys.modules['matplotlib'] = None"}
    env = {"PYTHONPATH": str(write_files(tmp_path / "site", hiding))}
    done = run_grader("plot", cwd=write_files(tmp_path / "work", {"averages.py": RIGHT}), env=env)
    assert done.returncode == 2
    assert "pip install matplotlib" in done.stderr
