"""Releasing a small course week by week, and what `release` refuses or holds back."""

import zipfile

import pytest
from commands import edited, run_grader, write_files
from kit_samples import (
    SIGNS,
    SMALL_COURSE,
    SUMS,
    Environment,
    release,
    requirements,
    small_course,
    tree,
)


def in_wheels(kit):
    files = {}
    for path in kit.glob("wheels/*.whl"):
        with zipfile.ZipFile(path) as wheel:
            files |= {name: wheel.read(name) for name in wheel.namelist()}
    return files


def test_kits_install_side_by_side_and_a_key_that_no_longer_fits_says_so(tmp_path):
    course, first, second = small_course(tmp_path), tmp_path / "week1", tmp_path / "week2"
    work = write_files(tmp_path / "work", {"sums.py": SUMS, "signs.py": SIGNS})
    laptop = Environment(tmp_path / "venv")
    release(first, "-a", "sums", "--course", course)
    laptop.install(first)
    assert laptop.check(work)["score"] == 2

    write_files(course, {"assignments/unrelated.py": "NEW = True\n"})
    release(second, "-a", "signs", "--course", course)
    laptop.install(second)
    assert (laptop.packages / "assignments" / "unrelated.py").is_file()
    assert laptop.check(work)["score"] == 3

    write_files(
        course, {"assignments/strict.py": SMALL_COURSE["assignments/strict.py"] + "A = 1\n"}
    )
    release(second, "-a", "signs", "--course", course)
    laptop.install(second)
    run = laptop.run("grader", "check", cwd=work)
    assert run.returncode == 2
    assert "The checks of sums come from another kit" in run.stderr
    assert laptop.check(work, "-a", "signs")["score"] == 1

    # Releasing into the first folder again brings its earlier key up to date.
    assert "earlier releases" in release(first, "-a", "signs", "--course", course)
    laptop.install(first)
    assert laptop.check(work)["score"] == 3
    assert len(list(first.glob("wheels/*.whl"))) == 3

    (laptop.packages / "assignments/keys/sums.key").write_bytes(b"cut off")
    assert "damaged" in laptop.run("grader", "check", cwd=work).stderr


def test_nothing_of_an_unreleased_assignment_goes_out(tmp_path):
    handouts = {
        "sums.md": "![](shared.png)",
        "signs.md": "![](shared.png) ![](line.png)",
        "signs-table.csv": "",
        "shared.png": "",
        "line.png": "",
        "syllabus.md": "",
    }
    changes = {f"assignments/handouts/{name}": text for name, text in handouts.items()}
    kit = tmp_path / "kit"
    release(kit, "-a", "sums", "--course", small_course(tmp_path, changes))
    assert set(tree(kit / "handouts")) == {"sums.md", "shared.png", "syllabus.md"}
    assert not [name for name in (*tree(kit), *in_wheels(kit)) if "signs" in name]
    assert b"signs" not in tree(kit)["README.md"]


def test_answers_that_staff_left_in_the_public_folder_stay_behind(tmp_path):
    strays = ["sums.py", "sums.py.bak", "old/try.py", ".ipynb_checkpoints/sums.py", "signs.py~"]
    course = small_course(tmp_path, {f"assignments/{name}": SUMS for name in strays})
    said = release(tmp_path / "kit", "--course", course)
    assert "Left out assignments/old/try.py" in said
    for content in (*tree(tmp_path / "kit").values(), *in_wheels(tmp_path / "kit").values()):
        assert b"return number + number" not in content


def test_work_is_kept_and_untouched_files_are_brought_up_to_date(tmp_path):
    course, kit = small_course(tmp_path), tmp_path / "kit"
    write_files(kit, {"README.md": "Mine.", "requirements.txt": "scipy"})
    release(kit, "--course", course)
    write_files(kit, {"sums.py": SUMS, "wheels/other-1-py3-none-any.whl": ""})
    write_files(course, {"reference/signs.py": edited(SIGNS, "-1, 0 or 1", "the sign")})
    said = release(kit, "--course", course, "--zip", tmp_path / "kit.zip")
    files = tree(kit)
    assert (files["sums.py"], files["README.md"]) == (SUMS.encode(), b"Mine.")
    assert f"Kept {kit / 'sums.py'}" in said
    assert b"the sign" in files["signs.py"]
    assert files["requirements.txt"].splitlines().count(b"scipy") == 1
    assert "wheels/other-1-py3-none-any.whl" in files
    with zipfile.ZipFile(tmp_path / "kit.zip") as archive:
        assert b"NotImplementedError" in archive.read("sums.py")


def test_the_courses_packages_are_required_under_the_names_that_pip_knows(tmp_path):
    changes = {
        "course.toml": 'name = "a"\npackages = ["yaml", "PIL", "not_installed_here"]\n',
        "assignments/worlds.py": "def world():\n    import hypothesis\n",
    }
    said = release(tmp_path / "kit", "--course", small_course(tmp_path, changes))
    names = {requirement.name for requirement in requirements(tmp_path / "kit")}
    assert {"pyyaml", "pillow", "not-installed-here", "hypothesis", "numpy"} <= names
    assert not names & {"gymnasium", "matplotlib"}
    assert "not_installed_here is not installed" in said


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["."], "folder of its own"),
        (["assignments/kit"], "folder of its own"),
        (["course.toml"], "is a file"),
        (["course.toml/kit"], "Cannot write"),
        (["kit", "-a", "sum"], "Did you mean 'sums'?"),
        (["kit", "--kit-url", "https://example.org/kit.zip"], "Add --notebooks"),
        (["kit", "--notebooks", "--kit-url", "kit.zip"], "not a web address"),
        (["kit", "--zip", "course.toml"], "does not end in .zip"),
    ],
)
def test_a_wrong_call_gets_one_line_and_changes_nothing(tmp_path, arguments, words):
    course = small_course(tmp_path)
    before = tree(course)
    run = run_grader("release", *arguments, cwd=course, env={"PYTHONDONTWRITEBYTECODE": "1"})
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)
    assert words in run.stderr
    assert tree(course) == before


def test_public_code_that_needs_the_reference_is_refused(tmp_path):
    changes = {"assignments/helper.py": "def f():\n    from reference.sums import total\n"}
    run = run_grader("release", tmp_path / "kit", "--course", small_course(tmp_path, changes))
    assert run.returncode == 3
    assert "assignments/helper.py imports reference" in run.stderr
    assert not (tmp_path / "kit").exists()
