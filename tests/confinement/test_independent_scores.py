"""A score depends on the work alone: not on classmates, other exercises or the command."""

import pytest
from commands import batch, check, edited, exercises, losses, solution, starting_with, write_files

RIGHT = solution("averages")
NAME = "discounted_returns"
LOOKING = "import sys\nprint([m in sys.modules for m in ('assignments.worlds', 'csv')])\nreturn []"
WORK = {
    "a importer": starting_with(RIGHT, NAME, "import assignments.worlds, csv"),
    "b attribute": starting_with(RIGHT, NAME, "import assignments\nassignments.worlds.cliff"),
    "c onlooker": starting_with(RIGHT, NAME, LOOKING),
    "leaning": starting_with(
        starting_with(RIGHT, "running_average", "global LEFT\nLEFT = 1"), NAME, "LEFT"
    ),
    "misprint": starting_with(RIGHT, NAME, "print(gamma, flsh=True)"),
    "array": edited(RIGHT, "return returns", "import array\n    return array.array('d', returns)"),
    "empty": starting_with(RIGHT, "running_average", "return []"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    files = {f"{name}/averages.py": source for name, source in WORK.items()}
    return write_files(tmp_path_factory.mktemp("independent") / "class", files)


@pytest.fixture(scope="module")
def results(folder):
    return batch(folder, folder.parent / "out", "-j", 1)


def test_a_classmates_imports_leave_no_trace(results):
    checks = exercises(results["c onlooker"])[NAME]["checks"]
    assert [each["example"]["output"] for each in checks if each["example"]] == ["[False, False]\n"]


@pytest.mark.parametrize(
    ("student", "score"), [("b attribute", 10), ("leaning", 0), ("misprint", 0), ("array", 10)]
)
def test_batch_and_a_check_of_one_exercise_agree(folder, results, student, score):
    assert exercises(results[student])[NAME]["score"] == score
    assert check(folder / student, "-k", NAME)["score"] == score


def test_an_empty_answer_is_not_taken_for_two_mistakes(results):
    named = exercises(results["empty"])["running_average"]["diagnosis"]
    assert [diagnosis["id"] for diagnosis in named] == ["wrong-shape"]


@pytest.mark.parametrize("code", ["import copy\nenv = copy.deepcopy(env)", "env.render()"])
def test_a_learner_may_copy_or_render_its_world(tmp_path, code):
    write_files(tmp_path, {"control.py": starting_with(solution("control"), "sarsa", code)})
    assert not losses(check(tmp_path, "-k", "sarsa"))


def test_a_number_too_large_for_a_float_is_a_wrong_answer(tmp_path):
    write_files(
        tmp_path, {"control.py": "def epsilon_greedy_probs(q, e): return [10**400] * len(q)"}
    )
    result = check(tmp_path, "-k", "epsilon_greedy_probs")
    assert exercises(result)["epsilon_greedy_probs"]["status"] == "failed"
