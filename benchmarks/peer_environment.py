"""The environment in which the peers are installed, and the room that each tool takes."""

import sys
import sysconfig
from collections.abc import Iterable, Sequence
from importlib import metadata
from pathlib import Path

from measuring import ROOT, run
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

PEERS = ("gradescope-utils", "pytest", "otter-grader", "nbgrader")
ANSWERS_NEED = ("numpy", "gymnasium")
JUDGES_NEED = ("msgspec",)


class PeerEnvironment:
    """Installed on first use. What the answers and judges import has the same version as ours."""

    def __init__(self, folder: Path) -> None:
        self.scripts = folder / "bin"
        self.python = self.scripts / "python"
        self._path = [sysconfig.get_path("purelib", "posix_prefix", {"base": str(folder)})]
        pinned = [f"{name}=={metadata.version(name)}" for name in ANSWERS_NEED + JUDGES_NEED]
        wanted, installed = "\n".join([*PEERS, *pinned]), folder / "installed.txt"
        if not installed.is_file() or installed.read_text() != wanted:
            print(f"Installing the peers in {folder}.", file=sys.stderr)
            if not self.python.exists():
                run([sys.executable, "-m", "venv", folder])
            run([self.python, "-m", "pip", "install", *PEERS, *pinned])
            installed.write_text(wanted)

    def version(self, name: str) -> str:
        return _distribution(name, self._path).version

    def size(self, name: str) -> int:
        """In bytes, with all that it and the answers require."""
        return _size(_files([name, *ANSWERS_NEED], self._path))


def our_size() -> int:
    """An editable install does not list the project's own files, so the checkout's are added."""
    own = (ROOT / package for package in ("grader", "assignments", "reference"))
    return _size(_files(["grader"], sys.path).union(*(folder.rglob("*") for folder in own)))


def _distribution(name: str, path: Sequence[str]) -> metadata.Distribution:
    return next(iter(metadata.distributions(name=name, path=list(path))))


def _files(names: Iterable[str], path: Sequence[str]) -> set[Path]:
    needed = [(canonicalize_name(name), "") for name in names]
    files: set[Path] = set()
    for name, extra in needed:
        found = _distribution(name, path)
        files.update(Path(str(found.locate_file(file))) for file in found.files or ())
        for requirement in map(Requirement, found.requires or ()):
            if requirement.marker is None or requirement.marker.evaluate({"extra": extra}):
                parts = [
                    (canonicalize_name(requirement.name), e) for e in ("", *requirement.extras)
                ]
                needed += [part for part in parts if part not in needed]
    return files


def _size(files: Iterable[Path]) -> int:
    return sum(file.stat().st_size for file in files if file.is_file())
