"""Generated names and damaged archives. Set FUZZ_EXAMPLES for a longer run."""

import os
import re
import tempfile
import unicodedata
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st
from intake_samples import CODE, LIMITS, pack, read_class, tarred, write, zipped

from grader.errors import UsageError
from grader.intake.files import read_path

fuzz = settings(
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", "100")),
)

PIECES = [
    *["_", "/", "\\", "..", ".", " - ", " ", "-1", "1-2", "101", "5001", "9" * 30, "²", "CON"],
    *["_LATE", "anon", "_assignsubmission_file", "_attempt_", "2026-03-01-09-30-00", "\udcff"],
    *["Mar 1, 2026 930 AM", "2026", ".py", ".zip", ".txt", "text.html", "submission_1", "\x1b\n"],
]
STARTS = [
    *["", "a_101_5001_", "A_1_assignsubmission_file", "1-2 - A - ", "submission_metadata.yml"],
    "H_a_attempt_2026-03-01-09-30-00",
]
words = st.text(st.characters(categories=["L", "N", "P", "S", "M", "Zs", "Cf"]), max_size=4)
paths = st.builds(
    lambda start, rest: start + "".join(rest),
    st.sampled_from(STARTS),
    st.lists(st.sampled_from(PIECES) | words, max_size=7),
)


def assert_plain_text(text):
    assert len(text.encode()) < 6000
    assert not any(unicodedata.category(c) in ("Cc", "Cs") for c in text)


@fuzz
@given(st.lists(paths, min_size=1, max_size=5))
def test_any_names_give_safe_unique_students_or_a_clear_error(names):
    with tempfile.TemporaryDirectory() as place:
        try:
            download, works = read_class(pack(Path(place), "tar", dict.fromkeys(names, CODE)))
        except UsageError as error:
            assert re.search("no student's work|submission_metadata", str(error))
            return
    assert len({key.casefold() for key in works}) == len(download.submissions)
    for key, work in works.items():
        assert re.fullmatch(r'(?![. ])[^<>:"/\\|?*]+(?<![. ])', key)
        assert len(key.encode()) < 240
        assert key.upper().split(".")[0] != "CON"
        assert all(".." not in name.split("/") for name in work.files)
        for text in (key, *work.files, *download.unassigned, *(n.message for n in work.notes)):
            assert_plain_text(text)


LAYOUTS = {
    "canvas": "{letters}_{number}_9{number}_{file}",
    "moodle": "{name}_{number}_assignsubmission_file/{file}",
    "blackboard": "HW_1_s{number}_attempt_2026-03-01-09-30-00_{file}",
    "brightspace": "{number}-7 - {name} - Mar 1, 2026 930 AM/{file}",
    "plain": "{name} {number}/{file}",
}


@fuzz
@given(
    st.sampled_from(sorted(LAYOUTS)),
    st.dictionaries(
        st.integers(100, 10**7),
        st.tuples(
            st.from_regex(r"[A-Zé李][a-zë'.-]{0,5}( [A-Z][a-z]{0,5})?", fullmatch=True),
            st.from_regex(r"[a-z0-9][a-z0-9_ ()]{0,12}\.py", fullmatch=True),
        ),
        min_size=1,
        max_size=4,
    ),
)
@example("canvas", {101: ("Ada", "2026_3_a.py"), 102: ("Ada", "1_2_3_a.py")})
def test_everyone_gets_exactly_their_own_file(platform, people):
    files, expected = {}, []
    for number, (name, file) in people.items():
        letters = "".join(filter(str.isalpha, name.lower()))
        path = LAYOUTS[platform].format(name=name, letters=letters, number=number, file=file)
        files[path] = b"%d" % number
        expected.append((number, {file: files[path]}))
    with tempfile.TemporaryDirectory() as place:
        download, works = read_class(pack(Path(place), "zip", files))
    assert (download.platform, download.unassigned) == (platform, [])
    found = [(int(re.search("[0-9]+$", key)[0]), work.files) for key, work in works.items()]
    assert sorted(found) == sorted(expected)


INSIDE = {"a.py": CODE, "é/" + "b" * 120 + ".py": CODE}
ARCHIVES = [zipped(INSIDE), zipped(INSIDE, 12), zipped(INSIDE, 14), tarred(INSIDE, "w")[:4096]]


@fuzz
@given(
    st.sampled_from([*ARCHIVES, tarred(INSIDE)]),
    st.lists(st.tuples(st.integers(0, 4096), st.binary(min_size=1, max_size=4)), max_size=4),
    st.none() | st.integers(0, 4096),
)
def test_any_damage_to_an_archive_spares_the_work_beside_it(archive, changes, length):
    damaged = bytearray(archive)
    for place, new in changes:
        start = place % len(archive)
        damaged[start : start + len(new)] = new
    with tempfile.TemporaryDirectory() as place:
        work = read_path(write(Path(place), {"w.zip": damaged[:length], "a.py": CODE}), LIMITS)
    assert work.files["a.py"] == CODE
    for note in work.notes:
        assert_plain_text(note.message)
