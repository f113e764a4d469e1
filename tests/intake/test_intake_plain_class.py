import unicodedata

import pytest
from intake_samples import CODE, LIMITS, files_of, pack, read_class, said, tarred, write, zipped

from grader.errors import UsageError
from grader.platforms.download import open_download

FORMS = ["folder", "zip", "tar.gz"]
WORK = {"prediction.py": CODE}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("wrapper", ["", "rl/", "export/2026/"])
def test_each_folder_or_archive_is_a_student(tmp_path, form, wrapper):
    files = {
        "Zoë O'Neil/prediction.py": b"zoe",
        "ada/src/prediction.py": b"ada",
        "bo.tar.gz": tarred({"prediction.py": b"bo"}),
        "cy/": b"",
        "di.rar": b"Rar!",
        "solution.py": CODE,
        ".DS_Store": b"",
    }
    files = {wrapper + name: content for name, content in files.items()}
    download, works = read_class(pack(tmp_path, form, files | {"__MACOSX/._ada": b""}))
    assert download.platform == "plain"
    assert list(files_of(works).items()) == [
        ("Zoë O'Neil", {"prediction.py": b"zoe"}),
        ("ada", {"src/prediction.py": b"ada"}),
        ("bo", {"bo.tar.gz/prediction.py": b"bo"}),
        ("cy", {}),
        ("di", {}),
    ]
    assert "can't be read" in said(works["di"], "unreadable")
    assert download.unassigned == [f"{wrapper}solution.py: it is in no student's folder"]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "inside",
    [
        [""],
        ["prediction.py"],
        ["src/prediction.py"],
        ["rl-course/prediction.py"],
        ["rl-course/src/prediction.py"],
        ["submissions/prediction.py", "submissions/control.py"],
        ["src/prediction.py", "tests/prediction.py"],
        ["hw1/main.py", "hw2/main.py"],
        ["prediction/prediction.py", "control/control.py"],
        ["monday/prediction.py", "friday/control.py"],
        ["prediction.py", "monday/prediction.py", "friday/prediction.py"],
        ["work.zip"],
        ["prediction.zip"],
    ],
)
def test_a_class_of_one_is_not_a_wrapper(tmp_path, form, inside):
    files = {f"ada/{name}": zipped(WORK) if "zip" in name else CODE for name in inside}
    _, works = read_class(pack(tmp_path, form, files))
    assert list(works) == ["ada"]
    assert len(works["ada"].files) == len(list(filter(None, inside)))


@pytest.mark.parametrize(
    ("name", "files", "students"),
    [
        ("rl", {"rl/ada/prediction.py": CODE}, ["ada"]),
        ("ada", {"ada/src/prediction.py": CODE}, ["ada"]),
        ("x", {"submissions/ada/prediction.py": CODE}, ["ada"]),
        ("x", {"ada/rl/prediction.py": CODE, "ada/conda/pyvenv.cfg": b""}, ["ada"]),
        ("x", {"submissions/ada.py": CODE, "submissions/bo.py": CODE}, ["ada", "bo"]),
        ("x", {"hw1/ada/prediction.py": CODE}, ["ada"]),
        ("x", {"rl/ada/prediction.py": CODE, "rl/bo/control.py": CODE}, ["ada", "bo"]),
        ("class", {"rl/ada/src/a.py": CODE, "rl/bo/A.ipynb": CODE}, ["ada", "bo"]),
        ("class", {"rl/ada.zip": zipped(WORK), "rl/bo.zip": zipped(WORK)}, ["ada", "bo"]),
        ("class", {"rl.zip": zipped({"ada/a.py": CODE, "bo/a.py": CODE})}, ["ada", "bo"]),
        ("class", {"ada.zip": zipped(WORK)}, ["ada"]),
        ("class", {"ada.zip": zipped({"ada/prediction.py": CODE})}, ["ada"]),
        ("class", {"ada.zip": zipped({"project/src/prediction.py": CODE})}, ["ada"]),
        ("class", {"ada.zip": zipped(WORK), "ada/a.py": CODE, "bo/": b""}, ["ada", "bo"]),
        ("class", {"ada.py": CODE, "ada.ipynb": CODE, "bo_hw.py": CODE}, ["ada", "bo_hw"]),
        ("class", {"ada.zip": zipped(WORK), "bo.py": CODE}, ["ada", "bo"]),
        ("class", {"ada/a.py": CODE, "hw_1_2_notes.py": CODE}, ["ada"]),
        ("class", {"ada_1_2_a/a.py": CODE, "bo_3_4_b/a.py": CODE}, ["ada_1_2_a", "bo_3_4_b"]),
    ],
)
@pytest.mark.parametrize("form", FORMS)
def test_who_the_students_are(tmp_path, form, name, files, students):
    assert list(read_class(pack(tmp_path, form, files, name))[1]) == students


def test_the_output_folder_is_not_a_student(tmp_path, monkeypatch):
    folder = write(tmp_path / "class", {"ada/a.py": CODE, "results/feedback/ada.json": b"{}"})
    monkeypatch.chdir(folder)
    download, works = read_class(folder.relative_to(folder), skip=[folder / "results"])
    assert (list(works), download.unassigned) == (["ada"], [])


def test_a_linked_folder_is_a_student_whose_work_is_not_read(tmp_path):
    folder = write(tmp_path / "class", {"ada/a.py": CODE})
    (folder / "bo").symlink_to(folder / "ada")
    (tmp_path / "shortcut").symlink_to(folder)
    _, works = read_class(tmp_path / "shortcut")
    assert files_of(works) == {"ada": {"a.py": CODE}, "bo": {}}
    assert "link" in said(works["bo"], "unreadable")


def test_no_path_puts_a_file_into_a_neighbours_work(tmp_path):
    files = {"ada/a.py": CODE, "bo/../ada/a.py": b"spoilt", "/cy/a.py": CODE, "../di/a.py": CODE}
    download, works = read_class(pack(tmp_path, "zip", files))
    assert files_of(works) == {"ada": {"a.py": CODE}, "bo": {}}
    assert [line.split(":")[0] for line in download.unassigned] == ["../di/a.py", "/cy/a.py"]


def test_a_huge_tar_header_in_the_download_stops_nobody(tmp_path):
    _, works = read_class(pack(tmp_path, "tar", {"ada/" + "a" * 50_000: CODE, "bo/a.py": CODE}))
    assert files_of(works) == {"ada": {}, "bo": {"a.py": CODE}}


def test_work_that_vanishes_is_a_note(tmp_path):
    folder = write(tmp_path / "class", {"ada/": b"", "bo.zip": zipped(WORK)})
    with open_download(folder, LIMITS) as download:
        (folder / "ada").rmdir()
        (folder / "bo.zip").unlink()
        kinds = [download.read(each).notes[0].kind for each in download.submissions]
    assert kinds == ["unreadable", "unreadable"]


def test_clashing_names_stay_apart_and_keep_their_keys_as_the_class_grows(tmp_path):
    names = ["ada", "Ada", "a:b", "a_b", "con", "é", unicodedata.normalize("NFD", "é")]
    folder = write(tmp_path / "class", {f"{name}/a.py": name.encode() for name in names})
    before = {work.files["a.py"].decode(): key for key, work in read_class(folder)[1].items()}
    assert len({key.lower() for key in before.values()}) == len(names)
    assert (before["ada"], before["a_b"], before["con"]) == ("ada", "a_b", "con_")
    write(folder, {"ADA/a.py": b"ADA", "a?b/a.py": b"a?b"})
    after = {work.files["a.py"].decode(): key for key, work in read_class(folder)[1].items()}
    assert before.items() < after.items()


def test_names_in_an_unknown_encoding_stay_apart(tmp_path):
    files = {f"J{chr(0xDCF6)}rg/a.py": b"1", f"J{chr(0xDCFC)}rg/a.py": b"2"}
    _, works = read_class(pack(tmp_path, "tar", files))
    assert files_of(works) == {"J%DCF6rg": {"a.py": b"1"}, "J%DCFCrg": {"a.py": b"2"}}


@pytest.mark.parametrize(
    ("files", "name", "message"),
    [
        ({"class/": b""}, "class", "no student's work"),
        ({"class/notes.txt": b"", "class/a.py": CODE}, "class", "grader check"),
        ({"class.zip": zipped({})}, "class.zip", "no student's work"),
        ({"class.zip": zipped({"ada/a.py": CODE})[:-9]}, "class.zip", "Download it again"),
        ({"class.tar": tarred({"a/a.py": CODE, "b/a.py": CODE}, "w")[:1024]}, "class.tar", "cut"),
        ({"class.7z": b""}, "class.7z", "unpack it"),
        ({"class/": b""}, "clas", "Did you mean"),
    ],
)
def test_a_download_without_a_whole_class_is_a_wrong_call(tmp_path, files, name, message):
    with pytest.raises(UsageError, match=message):
        open_download(write(tmp_path, files) / name, LIMITS)
