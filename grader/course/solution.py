"""The source of one reference file, from which its stub and its mistaken variants are made."""

import ast
import re
import sys
import textwrap
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache
from pathlib import Path

from grader.authoring import Edit
from grader.course.layout import PUBLIC_PACKAGE, STAFF_PACKAGE, Course
from grader.errors import CourseError


class Solution:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = path.read_text("utf-8-sig")
        self._lines = self.text.split("\n")

    @cached_property
    def _tree(self) -> ast.Module:
        return ast.parse(self.text, self.path)

    @cached_property
    def _functions(self) -> dict[str, ast.FunctionDef]:
        return {node.name: node for node in self._tree.body if isinstance(node, ast.FunctionDef)}

    def stub(self, exercises: Collection[str]) -> str:
        """The file's docstring and imports, and each exercise's signature and docstring."""
        signatures = "".join(self._split(self._functions[name])[0] for name in exercises)
        imports = [node for node in self._tree.body if _is_given(node, signatures)]
        heading = self._tree.body[:1] if ast.get_docstring(self._tree) else []
        opening = ""
        for node in (*heading, *imports):
            apart = opening and not self._lines[node.lineno - 2].strip()
            opening += ("\n" if apart else "") + self._source(node) + "\n"
        parts = [opening] if opening else []
        for name in exercises:
            node = self._functions[name]
            head, indent, _ = self._split(node)
            docstring = self._source(node.body[0]) + "\n" if ast.get_docstring(node) else ""
            parts.append(f"{head}{docstring}{indent}raise NotImplementedError\n")
        return "\n\n".join(parts)

    def edited(self, exercise: str, edits: Iterable[Edit]) -> dict[str, str]:
        """The exercise and the functions that it calls, without docstrings, after the edits."""
        parts = {name: self._split(self._functions[name]) for name in self._called_by(exercise)}
        bodies = {name: body for name, (_, _, body) in parts.items()}
        for edit in edits:
            for old, new in edit.replacements:
                holders = [name for name, body in bodies.items() if old in body]
                holders = [exercise] if exercise in holders else holders
                count = sum(bodies[name].count(old) for name in holders)
                if count != 1:
                    raise CourseError(
                        f"{edit.origin}: {old!r} must occur once in {exercise}, not {count} times."
                    )
                bodies[holders[0]] = _replace(bodies[holders[0]], old, new)
            if edit.first:
                opening = textwrap.indent(edit.first, parts[exercise][1])
                bodies[exercise] = f"{opening}\n{bodies[exercise]}"
        return {name: f"{head}{bodies[name]}\n" for name, (head, _, _) in parts.items()}

    def as_submission(self, replaced: dict[str, str]) -> str:
        """The file as a student would hand it in, with some functions replaced."""
        lines = list(self._lines)
        for name, node in reversed(self._functions.items()):
            if name in replaced:
                lines[node.lineno - 1 : node.end_lineno] = [replaced[name]]
        staff_import = rf"^(\s*from ){STAFF_PACKAGE}\b"
        return re.sub(staff_import, rf"\1{PUBLIC_PACKAGE}", "\n".join(lines), flags=re.M)

    def _called_by(self, exercise: str) -> list[str]:
        found = [exercise]
        for name in found:
            words = re.findall(r"\w+", self._split(self._functions[name])[2])
            found += [word for word in self._functions if word in words and word not in found]
        return found

    def _split(self, node: ast.FunctionDef) -> tuple[str, str, str]:
        """A function's `def` lines, its body's indentation, and its body less its docstring."""
        first = node.body[0]
        if not self._lines[first.lineno - 1][: first.col_offset].isspace():
            raise CourseError(f"{self.path}:{node.lineno}: start the body on a line of its own.")
        head = self._lines[node.lineno - 1 : first.lineno - 1]
        while not head[-1].strip() or head[-1].lstrip().startswith("#"):
            head.pop()  # a comment above the first statement belongs to the solution
        start = (first.end_lineno or 0) if ast.get_docstring(node, False) else first.lineno - 1
        indent = self._lines[first.lineno - 1][: first.col_offset]
        return "\n".join(head) + "\n", indent, "\n".join(self._lines[start : node.end_lineno])

    def _source(self, node: ast.stmt) -> str:
        return "\n".join(self._lines[node.lineno - 1 : node.end_lineno])


def solution_of(course: Course, assignment: str) -> Solution:
    path = course.staff / f"{assignment}.py"
    return _read(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=64)
def _read(path: Path, changed_at: int) -> Solution:
    return Solution(path)


def _is_given(node: ast.stmt, signatures: str) -> bool:
    """Whether a stub keeps this import. One from the standard library may give the method away."""
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return False
    package = (getattr(node, "module", None) or node.names[0].name).partition(".")[0]
    if package not in sys.stdlib_module_names:
        return package != STAFF_PACKAGE
    words = re.findall(r"\w+", signatures)
    return package == "__future__" or any((a.asname or a.name) in words for a in node.names)


def _replace(body: str, old: str, new: str) -> str:
    before, _, after = body.partition(old)
    line = before.rpartition("\n")[2] + old
    indent = line[: len(line) - len(line.lstrip())]
    return before + new.replace("\n", "\n" + indent) + after
