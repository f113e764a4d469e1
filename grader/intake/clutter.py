"""What systems and tools leave beside the work. It is passed over and counts towards no limit."""

import re

from grader.intake.names import role
from grader.intake.tree import Entry, File, Folder

_NAMES = re.compile(
    r"__macosx|__pycache__|node_modules|site-packages|dist-packages|thumbs\.db|desktop\.ini"
    r"|\$recycle\.bin|\._.*|\.#.*|.*\.(?:dist|egg)-info|\..*_cache|\.trash.*"
    r"|\.(?:git|github|hg|svn|ipynb_checkpoints|virtual_documents|idea|vscode|venv|tox|nox)"
)
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
# Only these parts go, since `python -m venv .` puts an environment around the work itself.
_ENVIRONMENT_PARTS = re.compile(
    r"pyvenv\.cfg|bin|sbin|lib|lib64|libs|libexec|library|include|scripts|share|etc|man|ssl|dlls"
    r"|tools|pkgs|envs|shell|conda-meta|condabin|compiler_compat|\w+-conda(?:_cos\d)?-linux-gnu"
)


def contents(folder: Folder) -> list[Entry]:
    return without_clutter(folder.entries())


def without_clutter(entries: list[Entry]) -> list[Entry]:
    names = [entry.name.lower() for entry in entries]
    in_environment = not _ENVIRONMENT_MARKS.isdisjoint(names)
    installed = {name.partition("-")[0] for name in names if name.endswith(".dist-info")}
    return [
        entry
        for entry, name in zip(entries, names, strict=True)
        if not (
            _NAMES.fullmatch(name)
            or (isinstance(entry, File) and name.startswith(".") and role(name) == "other")
            or (in_environment and _ENVIRONMENT_PARTS.fullmatch(name))
            or (isinstance(entry, Folder) and name.removesuffix(".libs") in installed)
        )
    ]
