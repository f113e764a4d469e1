from datetime import datetime, timezone

import pytest
from intake_samples import CODE, files_of, pack, read_class, said, tarred, zipped

from grader.errors import UsageError
from grader.model.work import Submission


@pytest.fixture(params=[("folder", ""), ("zip", ""), ("zip", "rl/"), ("tar.gz", "a/b/")], ids=str)
def read(request, tmp_path):
    form, wrapper = request.param
    return lambda files: read_class(pack(tmp_path, form, {wrapper + n: files[n] for n in files}))


def test_canvas(read):
    download, works = read(
        {
            "exampleada_101_5001_prediction.py": b"old",
            "exampleada_101_5004_prediction-1.py": b"new",
            "exampleada_101_5005_helpers-123e4567-e89b-12d3-a456-426614174000.py": b"help",
            "exampleada_LATE_102_5002_2_control_2.py": b"namesake",
            "müllerjo_103_5006_work.tar-2.gz": tarred({"a.py": CODE}),
            "team_3_104_5007_control.py": CODE,
            "samplebo_105_link.html": b"",
            "LATE_anon_aB3dE_5003_prediction.py": CODE,
            "notes.txt": b"",
        }
    )
    assert download.platform == "canvas"
    assert files_of(works) == {
        "anon_aB3dE": {"prediction.py": CODE},
        "exampleada_101": {"prediction.py": b"new", "helpers.py": b"help"},
        "exampleada_102": {"2_control_2.py": b"namesake"},
        "müllerjo_103": {"work.tar.gz/a.py": CODE},
        "samplebo_105": {},
        "team_3_104": {"control.py": CODE},
    }
    assert [(each.ids, each.late, each.group) for each in download.submissions] == [
        ((), True, ""),
        (("101",), False, ""),
        (("102",), True, ""),
        (("103",), False, ""),
        (("105",), False, ""),
        (("104",), False, "team_3"),
    ]
    assert download.submissions[1].prefix == "exampleada_101_5005"
    assert "older upload of prediction.py" in said(works["exampleada_101"], "info")
    assert "link.html" in said(works["samplebo_105"], "info")
    assert len(download.unassigned) == 1


def test_canvas_loses_no_file_whose_own_name_ends_in_a_number(read):
    _, works = read({"ada_101_5001_hw-1.py": b"one", "ada_101_5002_hw-2.py": b"two"})
    assert works["ada_101"].files == {"hw-1.py": b"one", "hw.py": b"two"}


def test_a_students_file_names_cannot_change_the_platform(read):
    files = {f"ada_101_500{n}_x_{n}_assignsubmission_file_a.py": CODE for n in range(5)}
    download, works = read(files | {"bo_102_6000_a.py": CODE})
    assert (download.platform, list(works)) == ("canvas", ["ada_101", "bo_102"])


def test_moodle(read):
    download, works = read(
        {
            "Ada Example_31_assignsubmission_file/src/prediction.py": b"31",
            "Ada Example_31_assignsubmission_onlinetext/onlinetext.html": b"",
            "Ada Example_32_assignsubmission_file_/prediction.py": b"32",
            "Zoë O'Neil_33_assignsubmission_file_my_work.zip": zipped({"a.py": b"33"}),
            "Team 3_31_assignsubmission_file/control.py": b"team",
            "Default group_assignsubmission_file/control.py": b"default",
        }
    )
    assert (download.platform, download.unassigned) == ("moodle", [])
    assert files_of(works) == {
        "Ada Example_31": {"src/prediction.py": b"31"},
        "Ada Example_32": {"prediction.py": b"32"},
        "Default group": {"control.py": b"default"},
        "Team 3_31": {"control.py": b"team"},
        "Zoë O'Neil_33": {"my_work.zip/a.py": b"33"},
    }
    assert [(each.ids, each.group, each.prefix) for each in download.submissions] == [
        (("31",), "", "Ada Example_31_assignsubmission_file"),
        (("32",), "", "Ada Example_32_assignsubmission_file_"),
        ((), "Default group", "Default group_assignsubmission_file"),
        ((), "Team 3", "Team 3_31_assignsubmission_file"),
        (("33",), "", "Zoë O'Neil_33_assignsubmission_file"),
    ]


METADATA = b"""---
submission_10:
  :submitters:
  - :name: Ada Example
    :sid: 0123
    :email: ada@example.edu
  - :name: !binary |-
      Wm/Dqw==
    :sid:
    :email: zoe@example.edu
  :results:
    output: |+
      \x1b[31m
      ...
      submission_11:
        :submitters: []

    other: 'unclosed on its line

'
  :created_at: 2026-03-01 01:30:00.000000000 -08:00
...
submission_9:
  :submitters:
  - :name: Ada Example
    :sid: '0123'
    :email: ada@example.edu
  :created_at: 2026-03-01 09:00:00.000000000 Z
  :history:
  - :created_at: 2027-01-01 00:00:00.000000000 Z
submission_11:
  :submitters: []
submission_12:
  :submitters:
  - :name: Bo Sample
    :sid: '7'
"""


@pytest.mark.parametrize("metadata", [METADATA, b"\xef\xbb\xbf" + METADATA.replace(b"\n", b"\r\n")])
def test_gradescope(read, metadata):
    files = {f"submission_{n}/a.py": b"%d" % n for n in (9, 10, 11, 13)}
    download, works = read(files | {"submission_metadata.yml": metadata})
    assert (download.platform, download.unassigned) == ("gradescope", [])
    assert files_of(works) == {
        "7": {},
        "ada@example.edu": {"a.py": b"10"},
        "submission_11": {"a.py": b"11"},
        "submission_13": {"a.py": b"13"},
        "zoe@example.edu": {"a.py": b"10"},
    }
    assert download.submissions[1] == Submission(
        student="ada@example.edu",
        name="Ada Example",
        ids=("0123", "ada@example.edu"),
        group="submission_10",
        submitted_at=datetime(2026, 3, 1, 9, 30, tzinfo=timezone.utc),
        prefix="submission_10",
    )
    assert download.submissions[-1].name == "Zoë"
    assert "Of 2 attempts" in said(works["ada@example.edu"], "info")
    assert "missing from the export" in said(works["7"], "unreadable")
    assert "does not say whose" in said(works["submission_13"], "ambiguous")


def test_gradescope_without_readable_metadata_stops(read):
    with pytest.raises(UsageError, match=r"Export .* again"):
        read({"submission_1/a.py": CODE, "submission_metadata.yml": b"submission_1: ["})


@pytest.mark.parametrize("receipts", [True, False])
def test_blackboard(read, receipts):
    first, second = (f"HW_1_ada_e_attempt_2026-03-0{day}-09-30-00" for day in (1, 2))
    other = "HW_1_bo_attempt_2026-03-01-23-59-59"
    files = {f"{first}_a.py": b"old", f"{first}_b.py": b"old", f"{second}_a.py": b"new"}
    files[f"{other}_my_work.py.txt"] = CODE
    if receipts:
        files[f"{second}.txt"] = b"Name: Ada (Addy) Example (ada_e)\r\nAssignment: HW_1\r\n"
    download, works = read(files)
    assert (download.platform, download.unassigned) == ("blackboard", [])
    assert files_of(works) == {"ada_e": {"a.py": b"new"}, "bo": {"my_work.py": CODE}}
    assert download.submissions[0] == Submission(
        student="ada_e",
        name="Ada (Addy) Example" if receipts else "",
        ids=("ada_e",),
        submitted_at=datetime(2026, 3, 2, 9, 30),
        prefix=second,
    )
    assert [note.kind for note in works["ada_e"].notes] == ["info"]


def test_a_last_attempt_without_code_asks_for_a_look(read):
    stamp = "HW_ada_attempt_2026-03-0{}-09-30-00"
    _, works = read({stamp.format(1) + "_a.py": CODE, stamp.format(2) + "_report.pdf": b""})
    assert "holds no code" in said(works["ada"], "ambiguous")


def test_brightspace(read):
    download, works = read(
        {
            "2101-880 - Ada Example - Mar 1, 2026 930 PM/a.py": b"new",
            "2101-880 - Ada Example - Mar 1, 2026 1130 AM/a.py": b"old",
            "2101-881 - Ada Example - Feb 1, 2026 1130 AM/b.py": b"other task",
            "2102-880 - Ada Example - Mar 1, 2026 1205 AM - a - 2026.py": CODE,
            "2103-880 - Bo - Sample - 1 mars 2026 0930/a.py": CODE,
            "2103-880 - Bo - Sample - 2 mars 2026 0930/a.py": CODE,
            "index.html": b"",
        }
    )
    assert (download.platform, download.unassigned) == ("brightspace", [])
    assert files_of(works) == {
        "Ada Example_2101": {"a.py": b"new", "b.py": b"other task"},
        "Ada Example_2102": {"a - 2026.py": CODE},
        "Bo - Sample_2103": {"a.py": CODE},
    }
    times = [each.submitted_at for each in download.submissions]
    assert times == [datetime(2026, 3, 1, 21, 30), datetime(2026, 3, 1, 0, 5), None]
    assert "may not be the latest" in said(works["Bo - Sample_2103"], "ambiguous")


@pytest.mark.parametrize(
    ("spelled", "time"),
    [
        ("01 March, 2026 9_30 PM", datetime(2026, 3, 1, 21, 30)),
        ("Mar 1, 2026 930\u202fp.m.", datetime(2026, 3, 1, 21, 30)),
        ("1 March 2026 2130", datetime(2026, 3, 1, 21, 30)),
        ("2026-03-01 2130", datetime(2026, 3, 1, 21, 30)),
        ("13.03.2026 2130", datetime(2026, 3, 13, 21, 30)),
        ("01-03-2026 2130", None),
        ("March 2026 2130", None),
        ("Mar 1, 2026", None),
    ],
)
def test_brightspace_dates_are_read_or_left_unknown(tmp_path, spelled, time):
    download, _ = read_class(pack(tmp_path, "zip", {f"1-2 - Ada - {spelled}/a.py": CODE}))
    assert (download.platform, download.submissions[0].submitted_at) == ("brightspace", time)
