"""A score depends on the work and the course alone, and a change in either is noticed."""

import subprocess
import sys

import pytest
from commands import batch, check, feedback, run_grader, write_files

SOLUTION = '''
def missing(wanted, present):
    """Return the words of `wanted` that are not in `present`."""
    return list(set(wanted) - set(present))
'''
CHECKS = '''
from pathlib import Path
from grader.authoring import check
from reference.words import missing

@check(missing)
def some_words(rng):
    """Only the missing words are listed."""
    words = list(set(Path(__file__).parents[{up}].joinpath("words.txt").read_text().split()))
    yield words, [words[rng.integers(len(words))]]
'''
WORDS = "ant bee cat dog eel fox gnu hen"


def course(folder, words_in="reference", solution=SOLUTION):
    files = {
        "course.toml": 'name = "words"',
        "assignments/__init__.py": "",
        "reference/__init__.py": "",
        "reference/words.py": solution,
        "reference/checks/words.py": CHECKS.format(up=1 if words_in == "reference" else 2),
        f"{words_in}/words.txt": WORDS,
    }
    write_files(folder / "class", {"ada/words.py": SOLUTION})
    return write_files(folder / "course", files)


@pytest.mark.parametrize("hash_seed", ["1", "2", "random"])
def test_the_order_of_a_set_is_the_same_for_the_reference(tmp_path, hash_seed):
    root, env = course(tmp_path), {"PYTHONHASHSEED": hash_seed}
    assert check(tmp_path / "class/ada", "--course", root, env=env)["score"] == 1
    by_command = batch(tmp_path / "class", tmp_path / "out", "--course", root, env=env)
    assert by_command["ada"]["score"] == 1

    script = (
        "import grader\n"
        "assert grader.check('class/ada', course='course').score == 1\n"
        "grader.batch('class', 'by script', course='course')"
    )
    shell = ["env", f"PYTHONHASHSEED={hash_seed}", sys.executable, "-c", script]
    subprocess.run(shell, cwd=tmp_path, check=True)
    assert feedback(tmp_path / "by script") == by_command


def test_a_kit_is_the_same_under_any_hash_seed(tmp_path):
    course(tmp_path)
    for seed in "12":
        script = f"import grader; grader.release('kit{seed}', course='course')"
        shell = ["env", f"PYTHONHASHSEED={seed}", sys.executable, "-c", script]
        subprocess.run(shell, cwd=tmp_path, check=True)
    first, second = ({w.name for w in tmp_path.glob(f"kit{n}/wheels/*.whl")} for n in "12")
    assert len(first) == 2
    assert first == second  # a wheel's name holds a hash of its content


@pytest.mark.parametrize(("place", "is_outside"), [("reference", False), (".", True)])
def test_editing_the_data_of_a_check_regrades(tmp_path, place, is_outside):
    root = course(tmp_path, words_in=place)

    def again():
        return run_grader("batch", "class", "--course", root, cwd=tmp_path).stdout

    assert "Graded 1" in again()
    assert "Graded 0" in again()
    before = feedback(tmp_path / "results")["ada"]["provenance"]
    (root / place / "words.txt").write_text(WORDS + " ibis")
    summary = again()
    after = feedback(tmp_path / "results")["ada"]["provenance"]
    assert "Graded 1" in summary
    assert before["fingerprints"] != after["fingerprints"]
    assert (before["course_version"] == after["course_version"]) == is_outside
    assert ("but the cases or their answers are not" in " ".join(summary.split())) == is_outside


def test_a_numpy_that_draws_other_numbers_is_noticed(tmp_path):
    other = (
        "import numpy.random as r\n"
        "usual = r.default_rng\n"
        "r.default_rng = lambda seed: usual(seed + 1 if seed > 2**64 else seed)"
    )
    env = {"PYTHONPATH": str(write_files(tmp_path / "site", {"sitecustomize.py": other}))}
    arguments = "batch", "examples/class", "--out", tmp_path / "out"
    run_grader(*arguments)
    summary = run_grader(*arguments, env=env).stdout
    assert "numpy may have changed" in " ".join(summary.split())
    assert "Graded 4" in summary


@pytest.mark.parametrize("command", [["release", "kit"], ["gradescope", "autograder.zip"]])
def test_a_reference_that_fails_its_own_checks_is_not_handed_out(tmp_path, command):
    by_chance = SOLUTION.replace("list(set(wanted) - set(present))", "__import__('os').getpid()")
    run = run_grader(*command, "--course", course(tmp_path, solution=by_chance), cwd=tmp_path)
    assert run.returncode == 3
    assert "loses points in missing" in run.stderr
    assert not (tmp_path / command[1]).exists()
