"""A small course, and clean environments to install kits in without an index."""

import os
import subprocess
import sysconfig
import venv
import zipfile
from email import message_from_bytes
from importlib import metadata
from pathlib import Path

from commands import run_grader, strict_json, write_files
from packaging.requirements import Requirement

SUMS = '''\
"""Sums."""


def total(numbers):
    """Return the sum."""
    return sum(numbers)


def doubled(number):
    """Return twice the number."""
    return number + number
'''
SIGNS = '''\
def sign(number):
    """Return -1, 0 or 1."""
    return (number > 0) - (number < 0)
'''
SMALL_COURSE = {
    "course.toml": 'name = "arithmetic"\npackages = []\norder = ["sums", "signs"]\n',
    "assignments/__init__.py": "",
    "assignments/strict.py": (
        "from grader.methods.base import Method\n\n\nclass Strict(Method):\n    pass\n"
    ),
    "reference/__init__.py": "",
    "reference/sums.py": SUMS,
    "reference/signs.py": SIGNS,
    "reference/checks/__init__.py": "",
    "reference/checks/sums.py": '''\
from assignments.strict import Strict
from grader.authoring import check
from reference.sums import doubled, total


@check(total, method=Strict())
def lists(rng):
    """Lists of numbers."""
    yield (rng.integers(1, 9, 4),)


@check(doubled)
def numbers(rng):
    """Numbers of any size."""
    yield (10**30,)
''',
    "reference/checks/signs.py": '''\
from grader.authoring import check
from reference.signs import sign


@check(sign)
def both(rng):
    """Both signs."""
    yield (-2,)
    yield (3,)
''',
}


def small_course(folder, changes=None):
    return write_files(folder / "course", SMALL_COURSE | (changes or {}))


def release(kit, *options, **how):
    """What `grader release` prints."""
    run = run_grader("release", kit, *options, **how)
    assert run.returncode == 0, run.stderr
    return run.stdout


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def requirements(kit):
    with zipfile.ZipFile(next(kit.glob("wheels/grader-*.whl"))) as wheel:
        [name] = [name for name in wheel.namelist() if name.endswith(".dist-info/METADATA")]
        return [
            Requirement(r) for r in message_from_bytes(wheel.read(name)).get_all("Requires-Dist")
        ]


class Environment:
    """A new virtual environment. In place of an index, it is lent just what a kit requires."""

    def __init__(self, folder):
        venv.create(folder, with_pip=True, symlinks=True)
        places = {"base": str(folder), "platbase": str(folder)}
        self.scripts = Path(sysconfig.get_path("scripts", "posix_prefix", places))
        self.packages = Path(sysconfig.get_path("purelib", "posix_prefix", places))
        self.variables = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
        self.variables["PIP_NO_INDEX"] = "1"

    def install(self, kit):
        self.lend(requirements(kit))
        run = self.run("pip", "install", "-r", "requirements.txt", cwd=kit)
        assert run.returncode == 0, run.stderr

    def lend(self, wanted):
        for requirement in wanted:
            if requirement.marker and not requirement.marker.evaluate({"extra": ""}):
                continue
            found = metadata.distribution(requirement.name)
            tops = {file.parts[0] for file in found.files} - {"..", "__pycache__"}
            if new := [top for top in tops if not (self.packages / top).exists()]:
                for top in new:
                    (self.packages / top).symlink_to(found.locate_file(top))
                self.lend(map(Requirement, found.requires or ()))

    def run(self, command, *arguments, cwd):
        return subprocess.run(
            [self.scripts / command, *map(str, arguments)],
            cwd=cwd,
            env=self.variables,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )

    def check(self, folder, *options):
        run = self.run("grader", "check", "--json", "-", *options, cwd=folder)
        assert run.returncode in (0, 1), run.stderr
        return strict_json(run.stdout)
