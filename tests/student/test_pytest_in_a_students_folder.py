"""The pytest plugin, through real runs of pytest."""

import subprocess
import sysconfig
from pathlib import Path
from xml.etree import ElementTree

import pytest
from commands import ROOT, check, exercises, solution, stub, write_files
from student_work import RIGHT, WRONG, line_of, notebook

PYTEST = Path(sysconfig.get_path("scripts")) / "pytest"
TRIPWIRE = "\nopen('imported', 'w')\n"


def run_pytest(folder, *arguments, **options):
    command = [PYTEST, "-p", "no:cacheprovider", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, timeout=300, **options)


def collected(folder, *arguments):
    printed = run_pytest(folder, "--collect-only", "-q", *arguments, text=True).stdout
    return [line for line in printed.splitlines() if "::" in line]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    files = {"averages.py": WRONG + TRIPWIRE, "helpers.py": TRIPWIRE}
    return write_files(tmp_path_factory.mktemp("pytest") / "week 1 é", files)


def test_each_check_is_an_item_with_its_message_and_place(folder, tmp_path):
    report = tmp_path / "junit.xml"
    done = run_pytest(folder, f"--junitxml={report}", "-o", "junit_family=xunit1")
    assert done.returncode == 1
    items = list(ElementTree.parse(report).iter("testcase"))
    checks = [(e, c) for e in exercises(check(folder)).values() for c in e["checks"]]
    for item, (exercise, expected) in zip(items, checks, strict=True):
        assert item.get("file") == "averages.py"
        assert int(item.get("line")) + 1 == line_of(WRONG, f"def {exercise['name']}(")
        said = " ".join(item.findtext("failure", "").split())
        assert bool(said) == (expected["status"] != "passed")
        if said:
            hints = [diagnosis["hint"] for diagnosis in exercise["diagnosis"]]
            assert all(words in said for words in [expected["title"], expected["message"], *hints])
    assert not (folder / "imported").exists()


def test_items_are_chosen_by_id_or_keyword_and_no_file_is_imported(folder):
    [first, *others] = collected(folder, "-k", "running_average")
    assert all(name.startswith("averages.py::running_average::") for name in [first, *others])
    done = run_pytest(folder.parent, "--doctest-modules", f"{folder.name}/{first}", text=True)
    assert " 1 passed in " in done.stdout
    assert collected(folder, "averages.py", "helpers.py", "--doctest-modules")
    assert not list(folder.parent.rglob("imported"))


def test_a_notebook_is_run_in_place_of_the_stub_beside_it(tmp_path):
    files = {
        "averages.py": stub("averages"),
        "Copy of averages.ipynb": notebook(RIGHT),
        "test_mine.py": "def test_mine(): assert 1 + 1 == 2",
    }
    done = run_pytest(write_files(tmp_path, files), "-v", text=True)
    assert done.returncode == 0, done.stdout
    assert "Copy of averages.ipynb::mc_values::" in done.stdout
    assert "test_mine.py::test_mine PASSED" in done.stdout
    named = run_pytest(tmp_path, "averages.py", "-k", "mc_values", text=True)
    assert named.returncode == 1
    assert "Not started: " in named.stdout


def test_a_console_without_greek_gets_readable_lines(folder, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    printed = run_pytest(folder, "-k", "discounted_returns", encoding="cp1252").stdout
    assert "\nHint: " in printed
    assert "\\u03b3" not in printed


def test_a_kit_is_known_by_its_requirements(tmp_path):
    files = {
        "requirements.txt": "./wheels/grader-1.0-py3-none-any.whl\n",
        "week 2/mine.py": "def step_size_conditions(p): return p <= 1, p > 0.5",
    }
    assert collected(write_files(tmp_path, files))[0].startswith("week 2/mine.py::")


def test_another_project_is_left_alone_and_pays_for_no_import(tmp_path):
    test = (
        "import sys, control\n"
        "def test_own():\n"
        "    loaded = {name for name in sys.modules if name.startswith('grader.')}\n"
        "    assert {name.split('.')[1] for name in loaded} == {'version', 'integrations'}\n"
        "    assert 'grader.integrations.pytest.items' not in loaded\n"
    )
    lookalike = "\n".join(
        line.partition("(")[0] + "(): pass"
        for line in (solution("control") + solution("planning")).splitlines()
        if line.startswith("def ")
    )
    files = {"control.py": lookalike, "planning.py": lookalike, "test_own.py": test}
    done = run_pytest(write_files(tmp_path, files), text=True)
    assert done.returncode == 0, done.stdout
    assert " 1 passed in " in done.stdout


def test_a_lone_file_of_another_project_is_left_to_pytest(tmp_path):
    files = {"planning.py": "def value_iteration(): return 1\ndef test_it(): assert True"}
    assert collected(write_files(tmp_path, files), "planning.py") == ["planning.py::test_it"]


def test_the_course_itself_is_left_alone():
    assert collected(ROOT, "assignments", "reference") == []
