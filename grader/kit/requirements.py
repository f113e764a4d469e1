"""The packages that a kit installs besides its own wheels."""

import re
import sys
from collections.abc import Iterable
from importlib import metadata

from grader.course.layout import PUBLIC_PACKAGE, Course
from grader.kit.contents import has_figures, top_level_imports
from grader.kit.wheels import ENGINE, Files, engine_requirements

# What the grader requires only for staff's commands, or for the course that it comes with.
# A command must get as far as saying that it is for staff, so nothing here is imported at its top.
_NOT_FOR_CHECKING = {
    "babel",
    "chardet",
    "gymnasium",
    "python-dateutil",
    "pyyaml",
    "tzdata",
    "wheel",
}


def student_requirements(course: Course, public: Files) -> tuple[list[str], list[str]]:
    """The requirements, and those of the course's `packages` that are not installed here."""
    listed = set(course.settings.packages)
    imported = {
        module
        for path, source in public.items()
        if path.endswith(".py")
        for module in top_level_imports(path, source)
    }
    ours = {ENGINE, PUBLIC_PACKAGE, *sys.stdlib_module_names}
    providers = _providers((listed | imported) - ours)
    missing = sorted(listed - ours - providers.keys())
    wanted = {_name(name) for name in (*providers.values(), *missing)} - {ENGINE}
    if has_figures(public):
        wanted.add("matplotlib")
    for_checking = {_name(line) for line in engine_requirements()} - _NOT_FOR_CHECKING
    bounded = [line for line in engine_requirements("plot") if _name(line) in wanted | for_checking]
    return sorted({*bounded, *(wanted - set(map(_name, bounded)))}), missing


def _providers(modules: Iterable[str]) -> dict[str, str]:
    """The installed distribution of each module, such as scikit-learn for sklearn."""
    # Before Python 3.11, importlib.metadata.packages_distributions misses most modern wheels.
    pattern = re.compile(rf"^({'|'.join(map(re.escape, modules))})(?:/|\.[\w.-]+,)", re.M)
    return {
        module: distribution.name
        for distribution in metadata.distributions()
        for module in set(pattern.findall(distribution.read_text("RECORD") or ""))
        if module
    }


def _name(requirement: str) -> str:
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()
