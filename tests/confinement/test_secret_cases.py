"""Secret cases yield a status and a diagnosis, and nothing else."""

import pickle

import pytest
from commands import (
    ROOT,
    batch,
    check,
    edited,
    exercises,
    messages,
    solution,
    starting_with,
    write_files,
)

from grader.course.finding import find_course
from grader.course.key.keys import Keys
from reference.averages import discounted_returns

NAME = "discounted_returns"
RIGHT = solution("averages")
REMEMBERING = RIGHT + "\nSEEN = []\n"
TELLTALES = {
    "printer": starting_with(REMEMBERING, NAME, "SEEN.append(rewards)\nprint(SEEN)\nreturn []"),
    "raiser": starting_with(REMEMBERING, NAME, "SEEN.append(rewards)\nraise ValueError(SEEN)"),
    "returner": starting_with(RIGHT, NAME, "return rewards + 1"),
    "opener": starting_with(RIGHT, NAME, "open(str(rewards))"),
    "importer": starting_with(RIGHT, NAME, "__import__(f'json.x{rewards.sum()}')"),
    "mistaken": edited(RIGHT, "gamma * following", "following"),
}


def memoriser():
    """Right on every practice case, by rote."""
    key = Keys(find_course(ROOT)).practice("averages")[NAME]
    table = {
        repr((rewards.tolist(), gamma)): discounted_returns(rewards, gamma).tolist()
        for rewards, gamma, *_ in (case.arguments for case in key.cases())
    }
    lookup = f"pickle.loads({pickle.dumps(table)!r}).get(repr((rewards.tolist(), gamma)), rewards)"
    return f"import pickle\n\ndef {NAME}(rewards, gamma):\n    return {lookup}\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    work = TELLTALES | {"memoriser": memoriser()}
    files = {f"{name}/averages.py": source for name, source in work.items()}
    return write_files(tmp_path_factory.mktemp("secret") / "class", files)


@pytest.fixture(scope="module")
def results(folder):
    return batch(folder, folder.parent / "out")


def test_feedback_is_the_same_under_another_seed(folder, results):
    write_files(folder.parent, {"data/grader/reinforcement-learning.seed": "0dd5" * 16})
    others = batch(
        folder, folder.parent / "other", env={"XDG_DATA_HOME": str(folder.parent / "data")}
    )
    for name in TELLTALES:
        assert others[name]["provenance"]["seed_id"] != results[name]["provenance"]["seed_id"]
        assert others[name]["assignments"] == results[name]["assignments"]


def test_memorising_the_practice_cases_earns_almost_nothing(folder, results):
    assert exercises(check(folder / "memoriser"))[NAME]["score"] == 10
    exercise = exercises(results["memoriser"])[NAME]
    assert exercise["score"] <= 2
    assert "passes the practice cases" in messages(exercise)
    assert not any(each["example"] for each in exercise["checks"])
