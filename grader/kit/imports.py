"""What a set of source files imports, told without running them."""

import ast
from collections.abc import Iterable, Iterator, Mapping

from grader.errors import CourseError


def imported_by(path: str, source: bytes) -> Iterator[str]:
    """Every dotted name that may be a module which the file imports, inside functions too."""
    try:
        tree = ast.parse(source, path)
    except (SyntaxError, ValueError) as error:
        raise CourseError(f"{path} goes to students, but is not valid Python: {error}") from error
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = path.split("/")[: -node.level] if node.level else []
            module = ".".join([*package, *filter(None, [node.module])])
            yield from (f"{module}.{alias.name}" for alias in node.names)


def reachable(modules: Iterable[str], files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Those of the files that importing these modules may run."""
    found: dict[str, bytes] = {}
    waiting = list(modules)
    while waiting:
        parts = waiting.pop().split(".")
        for length in range(1, len(parts) + 1):
            base = "/".join(parts[:length])
            for path in (f"{base}.py", f"{base}/__init__.py"):
                if path in files and path not in found:
                    found[path] = files[path]
                    waiting += imported_by(path, files[path])
    return found
