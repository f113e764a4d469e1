import os
import stat
import subprocess
import sys
import tarfile
import unicodedata
import zipfile

import pytest
from intake_samples import CODE, LIMITS, pack, said, tarred, write, zipped

from grader.errors import UsageError
from grader.intake.files import read_path
from grader.model.limits import MB, Limits

FORMS = ["folder", "zip", "tar", "tar.gz"]


def read(tmp_path, files, form="folder", limits=LIMITS):
    work = read_path(pack(tmp_path, form, files, "work"), limits)
    work.files = {key.removeprefix(f"work.{form}/"): value for key, value in work.files.items()}
    return work


@pytest.mark.parametrize("form", FORMS)
def test_code_is_read_and_clutter_is_passed_over_in_silence(tmp_path, form):
    code = {"prediction.py": CODE, "a/b/c/Control.ipynb": b"{}", "empty.py": b""}
    clutter = [
        "__MACOSX/._prediction.py",
        "._prediction.py",
        ".DS_Store",
        ".ipynb_checkpoints/prediction-checkpoint.py",
        ".git/hooks/hook.py",
        "a/__pycache__/prediction.pyc",
        "node_modules/gyp/gyp.py",
    ]
    work = read(tmp_path, code | dict.fromkeys(clutter, b"x"), form)
    assert (work.files, work.notes, work.chosen) == (code, [], None)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "environment",
    [
        ["rl/pyvenv.cfg", "rl/bin/activate_this.py", "rl/lib/python3.11/site-packages/six.py"],
        ["rl/conda-meta/history", "rl/Lib/os.py", "rl/Tools/demo.py"],
        ["pyvenv.cfg", "Scripts/tool.py", "Lib/site-packages/six.py"],
        ["vendor/numpy-2.0.dist-info/RECORD", "vendor/numpy/__init__.py"],
    ],
)
def test_an_environment_under_any_name_counts_towards_no_limit(tmp_path, form, environment):
    files = dict.fromkeys([*environment, "z/src/prediction.py"], CODE)
    work = read(tmp_path, files, form, Limits(files=2))
    assert (work.files, work.notes) == ({"z/src/prediction.py": CODE}, [])


@pytest.mark.parametrize(
    ("saved", "key"),
    [
        ("Prediction.PY", "Prediction.py"),
        ("prediction.py.txt", "prediction.py"),
        ("prediction.py.py", "prediction.py"),
        ("prediction.IPYNB.json", "prediction.ipynb"),
        (unicodedata.normalize("NFD", "prédiction.py"), "prédiction.py"),
    ],
)
def test_names_as_browsers_and_editors_save_them(tmp_path, saved, key):
    assert read(tmp_path, {saved: CODE}).files == {key: CODE}


def test_a_renamed_file_displaces_no_other(tmp_path):
    work = read(tmp_path, {"a.py.txt": b"notepad", "a.py": b"stub"})
    assert work.files == {"a.py": b"stub", "a (2).py": b"notepad"}
    assert said(work, "info") == "a.py.txt was read as a (2).py."


def test_a_file_added_to_an_archive_again_takes_the_name(tmp_path):
    work = read(tmp_path, {"a.py": b"old", "./a.py": b"new"}, "tar")
    assert work.files == {"a.py": b"new", "a (2).py": b"old"}


def test_other_files_are_listed_in_one_bounded_note(tmp_path):
    work = read(tmp_path, {f"figure{n:02}.png": b"" for n in range(50)} | {".old/a.py": CODE})
    [note] = work.notes
    assert (note.kind, work.files) == ("info", {})
    assert ".old/, figure00.png" in note.message
    assert "and 41 more" in note.message


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("work.ZIP", zipped({"src/a.py": CODE})),
        ("work.zip", zipped({"src\\a.py": CODE})),
        ("work.zip", zipped({"/src/a.py": CODE})),
        ("work.zip", zipped({"src/a.py": CODE}, zipfile.ZIP_BZIP2)),
        ("work.zip", zipped({"src/a.py": CODE}, zipfile.ZIP_LZMA)),
        ("work.zip", tarred({"./src/a.py": CODE})),
        ("work.tar.gz", tarred({"src/a.py": CODE}, "w")),
        ("work.tar.bz2", tarred({"src/a.py": CODE}, "w:bz2")),
        ("work.tar (1).gz", tarred({"src/a.py": CODE})),
    ],
    ids=range(9),
)
def test_students_archives_are_unpacked(tmp_path, name, content):
    work = read(tmp_path, {name: content})
    assert (work.files, work.notes) == ({f"{name}/src/a.py": CODE}, [])


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_accents_in_a_zip_without_the_utf8_flag(tmp_path, encoding):
    name = "é.py".encode(encoding)
    content = zipped({"x" * len(name): CODE}).replace(b"x" * len(name), name)
    assert read(tmp_path, {"w.zip": content}).files == {"w.zip/é.py": CODE}


def test_links_and_pipes_on_disk_are_never_opened(tmp_path):
    secret = write(tmp_path / "secret", {"answer.py": b"secret"})
    folder = write(tmp_path / "work", {"a.py": CODE})
    (folder / "b.py").symlink_to(secret / "answer.py")
    (folder / "more").symlink_to(secret)
    os.mkfifo(folder / "pipe.py")
    work = read_path(folder, LIMITS)
    assert work.files == {"a.py": CODE}
    assert said(work, "unreadable").splitlines() == [
        "b.py was not read: it is a link, and links are not followed.",
        "more was not read: it is a link, and links are not followed.",
        "pipe.py was not read: it is not a regular file.",
    ]
    assert read_path(folder / "a.py", LIMITS).files == {"a.py": CODE}
    for name in ("b.py", "pipe.py"):
        with pytest.raises(UsageError):
            read_path(folder / name, LIMITS)


def test_links_and_devices_in_archives_are_noted(tmp_path):
    link = zipfile.ZipInfo("link.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    members = {"a.py": CODE}
    for kind in (tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE, tarfile.CHRTYPE):
        info = tarfile.TarInfo(f"{kind.decode()}.py")
        info.type, info.linkname = kind, "a.py"
        members[info] = b""
    work = read(tmp_path, {"w.zip": zipped({link: b"a.py"}), "w.tgz": tarred(members)})
    assert work.files == {"w.tgz/a.py": CODE}
    assert said(work, "unreadable").count("is a link") == 3
    assert said(work, "unreadable").count("not a regular file") == 2


@pytest.mark.parametrize("form", FORMS[1:])
@pytest.mark.parametrize("path", ["../b.py", "x/../../b.py", "..\\b.py", "/b.py", "C:\\b.py"])
def test_paths_that_lead_outside_are_refused(tmp_path, form, path):
    work = read(tmp_path, {"a.py": CODE, path: CODE}, form)
    assert work.files == {"a.py": CODE}
    assert "leads out" in said(work, "unreadable")


def encrypted():
    content = bytearray(zipped({"b.py": CODE}))
    content[content.index(b"PK\1\2") + 8] |= 1
    return bytes(content)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("w.zip", zipped({"b.py": CODE})[:-30], "damaged or cut off"),
        ("w.zip", zipped({"b.py": CODE}, 0).replace(b"return", b"RETURN"), "damaged"),
        ("w.zip", b"", "damaged or cut off"),
        ("w.tgz", tarred({"b.py": CODE})[:40], "damaged or cut off"),
        ("w.zip", encrypted(), "encrypted"),
        ("w.zip", b"Rar!\x1a\x07", "RAR or 7z"),
        ("w.rar", b"Rar!\x1a\x07", "hand in a zip"),
        ("w.7z", b"7z", "hand in a zip"),
    ],
    ids=range(8),
)
def test_an_unreadable_archive_costs_only_itself(tmp_path, name, content, reason):
    work = read(tmp_path, {"a.py": CODE, name: content})
    assert work.files == {"a.py": CODE}
    assert reason in said(work, "unreadable")


@pytest.mark.parametrize("length", [1024, 1100, 1540])
def test_a_cut_off_tar_gives_its_whole_files_and_says_so(tmp_path, length):
    work = read(tmp_path, {"w.tar": tarred({"a.py": CODE, "b.py": CODE}, "w")[:length]})
    assert work.files == {"w.tar/a.py": CODE}
    assert "only in part" in said(work, "unreadable")


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("limits", "extra", "reason"),
    [
        (Limits(source_mb=0.5), {"big.py": bytes(MB)}, "limit of 0.5 MB"),
        (Limits(notebook_mb=0.5), {"big.ipynb": bytes(MB)}, "limit of 0.5 MB"),
        (Limits(unpacked_mb=0.5), {"big.py": bytes(MB)}, "past the limit of 0.5 MB"),
        (Limits(folder_depth=3), {"a/b/c/d/deep.py": CODE}, "more than 3 folders deep"),
    ],
)
def test_past_a_limit_that_file_alone_is_refused(tmp_path, form, limits, extra, reason):
    work = read(tmp_path, extra | {"work.py": CODE}, form, limits)
    assert work.files == {"work.py": CODE}
    assert reason in said(work, "unreadable")


def test_of_too_many_files_the_shallow_ones_are_read(tmp_path):
    files = {f"a/{n}.py": CODE for n in range(40)} | {"z.py": CODE}
    work = read(tmp_path, files, limits=Limits(files=5))
    assert len(work.files) == 5
    assert "z.py" in work.files
    assert said(work, "unreadable").endswith("26 more were not read.")


def test_an_archive_nested_200_deep(tmp_path):
    content = zipped({"a.py": CODE})
    for _ in range(200):
        content = zipped({"a.py": CODE, "n.zip": content}, zipfile.ZIP_STORED)
    work = read(tmp_path, {"n.zip": content})
    assert list(work.files) == ["n.zip/" * depth + "a.py" for depth in range(1, 5)]
    assert "nested more than 4 deep" in said(work, "unreadable")


def test_files_that_may_not_be_read(tmp_path):
    folder = write(tmp_path / "work", {"a.py": CODE, "b.py": CODE, "locked/c.py": CODE})
    (folder / "b.py").chmod(0)
    (folder / "locked").chmod(0)
    folder.chmod(0o755)
    script = """
import os, pathlib
from grader.intake.files import read_path
from grader.model.limits import Limits
if os.getuid() == 0:  # root may read anything
    os.setuid(65534)
work = read_path(pathlib.Path(), Limits())
print(list(work.files), [note.message.split()[0] for note in work.notes])
"""
    run = subprocess.run([sys.executable, "-c", script], cwd=folder, capture_output=True, text=True)
    (folder / "locked").chmod(0o755)
    assert run.stdout == "['a.py'] ['locked', 'b.py']\n", run.stderr


def test_a_chosen_file_brings_its_possible_helpers_and_no_notes(tmp_path):
    helpers = ["helpers.py", "package/__init__.py", "package/more.py", "bare/tools.py"]
    others = {"other.ipynb": b"{}", "x.zip": b"", "photos/a.py": CODE, "big.py": bytes(3 * MB)}
    chosen = {"Work.ipynb": b"from bare import tools"}
    folder = write(tmp_path, dict.fromkeys(helpers, CODE) | others | chosen)
    work = read_path(folder / "Work.ipynb", LIMITS)
    assert (work.chosen, work.notes) == ("Work.ipynb", [])
    assert work.files == dict.fromkeys(helpers, CODE) | chosen


def test_in_a_crowded_folder_the_imported_helper_comes_first(tmp_path):
    files = {f"a{n}.py": CODE for n in range(30)} | {"zeal.py": CODE, "work.py": b"import zeal"}
    assert "zeal.py" in read_path(write(tmp_path, files) / "work.py", Limits(files=3)).files


def test_a_chosen_file_past_the_limit_is_named(tmp_path):
    work = read_path(write(tmp_path, {"a.py": bytes(3 * MB), "b.py": CODE}) / "a.py", LIMITS)
    assert work.files == {}
    assert said(work, "unreadable") == "a.py was not read: it is larger than the limit of 2 MB."


@pytest.mark.parametrize(
    ("name", "advice"),
    [("predicton.py", "Did you mean .*prediction.py"), ("r.pdf", "Name one"), ("w.7z", "Unpack")],
)
def test_a_wrong_path_gets_a_suggestion(tmp_path, name, advice):
    write(tmp_path, {"prediction.py": CODE, "r.pdf": b"", "w.7z": b""})
    with pytest.raises(UsageError, match=advice):
        read_path(tmp_path / name, LIMITS)


def test_other_files_can_go_unmentioned_while_refusals_are_still_noted(tmp_path):
    folder = write(tmp_path, {"a.py": CODE, "report.pdf": b"%PDF", "old.rar": b"Rar!"})
    refusal, others = read_path(folder, LIMITS).notes
    assert "report.pdf" in others.message
    assert read_path(folder, LIMITS, note_other_files=False).notes == [refusal]


def test_reading_plain_files_imports_no_archive_library(tmp_path):
    script = """
import pathlib, sys
before = set(sys.modules)
from grader.intake.files import read_path
from grader.model.limits import Limits
assert read_path(pathlib.Path(sys.argv[1]), Limits()).files
print((set(sys.modules) - before) & {"zipfile", "tarfile", "gzip", "yaml", "dateutil"})
"""
    command = [sys.executable, "-c", script, write(tmp_path, {"a.py": CODE})]
    assert subprocess.check_output(command, text=True) == "set()\n"
