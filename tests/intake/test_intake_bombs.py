"""Archives that are built to swell or to stall, read by a real process with little memory."""

import bz2
import gzip
import json
import struct
import subprocess
import sys
import tarfile
import zipfile
import zlib

import pytest
from intake_samples import CODE, pack, tarred, zipped

from grader.model.limits import MB

READER = """
import json, pathlib, resource, sys
from grader.platforms.download import open_download
from grader.model.limits import Limits
resource.setrlimit(resource.RLIMIT_AS, (300 * 2**20, 300 * 2**20))
with open_download(pathlib.Path(sys.argv[1]), Limits(exercise_seconds=1)) as download:
    works = [download.read(each) for each in download.submissions]
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(json.dumps({
    "files": [list(work.files) for work in works],
    "notes": " ".join(note.message for note in works[0].notes),
    "peak_mb": int(peak.split()[1]) / 1024,
}))
"""


def forged_zip(data, method, stated_size):
    content = bytearray(zipped({"b.py": data}, zipfile.ZIP_STORED))
    index = content.rindex(b"PK\1\2")
    struct.pack_into("<H", content, index + 10, method)
    struct.pack_into("<I", content, index + 24, stated_size)
    return bytes(content)


def deflated_zeros(megabytes):
    packer = zlib.compressobj(wbits=-15)
    return (packer.compress(bytes(MB)) + packer.flush(zlib.Z_FULL_FLUSH)) * megabytes


def tar_of_zeros(name, megabytes, kind=tarfile.REGTYPE):
    info = tarfile.TarInfo(name)
    info.size, info.type = megabytes * MB, kind
    return gzip.compress(info.tobuf()) + gzip.compress(bytes(MB)) * megabytes


def zip_of_names(count):
    content = zipped({"a": b""})
    start, end = content.index(b"PK\1\2"), content.index(b"PK\5\6")
    index, closing = content[start:end] * count, bytearray(content[end:])
    struct.pack_into("<I", closing, 12, len(index))
    return content[:start] + index + closing


def tar_that_points_backwards():
    info = tarfile.TarInfo("b.py")
    info.size = -512
    return tarred({"c.txt": b""}, "w")[:512] + info.tobuf(tarfile.GNU_FORMAT) + bytes(1024)


BOMBS = {
    "3 GB in a zip": (lambda: forged_zip(deflated_zeros(3000), 8, 3000 * MB), "larger than"),
    "3 GB stated as 9 bytes": (lambda: forged_zip(deflated_zeros(3000), 8, 9), "damaged"),
    "bzip2": (lambda: forged_zip(bz2.compress(bytes(8 * MB)) * 400, 12, 9), "damaged"),
    "3 GB in a tar": (lambda: tar_of_zeros("data.bin", 3000), "too large when unpacked"),
    "a tar header of 3 GB": (lambda: tar_of_zeros("x", 3000, tarfile.XHDTYPE), "too long"),
    "endless tar headers": (
        lambda: gzip.compress(tarfile.TarInfo("a").tobuf() * 2000) * 2000,
        "only in part",
    ),
    "a tar loop": (tar_that_points_backwards, "damaged"),
    "gzip padding": (lambda: gzip.compress(b"") + bytes(40 * MB), "takes too long"),
    "300,000 names": (lambda: zip_of_names(300_000), "too many files"),
    "deep paths": (lambda: zipped({f"{n}/" + "a/" * 500: b"" for n in range(500)}), "deep"),
    "long paths": (lambda: zipped({"a" * 60_000 + ".py": CODE}), "path is too long"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="measures memory through /proc")
@pytest.mark.parametrize("bomb", BOMBS)
def test_a_bomb_costs_only_itself(tmp_path, bomb):
    build, reason = BOMBS[bomb]
    files = {"ada/bomb.zip": build(), "ada/a.py": CODE, "bo/a.py": CODE}
    command = [sys.executable, "-c", READER, pack(tmp_path, "zip", files)]
    seen = json.loads(subprocess.check_output(command, timeout=120))
    assert seen["files"] == [["a.py"], ["a.py"]]
    assert reason in seen["notes"]
    assert len(seen["notes"]) < 3000
    assert seen["peak_mb"] < 150
