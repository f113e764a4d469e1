"""Parsing a cell as students leave it, so that a fault costs only the statement that holds it."""

import ast
import re
import textwrap
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from itertools import pairwise

from grader.confined.protocol import Failed

# Marks a stretch that may end the process. It raises Failed if that has happened before.
Step = Callable[[str], AbstractContextManager[None]]

MAX_MAGICS = 50
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError, Failed)

# Cell magics whose body is Python.
_PYTHON_CELLS = {"time", "timeit", "capture", "prun", "writefile", "file"}
_TIMED_LINE = re.compile(r"(\s*(?:[\w, ]+=\s*)?)%time\s+(\S.*)")
_MAGIC_LINE = re.compile(r"(\s*)(?:(?:[\w, ]+=\s*)?(?:!(?!=)|%%?[a-zA-Z]).*|\?.*|[\w.]+\?\??\s*)")
# An open string or bracket can hide these lines from any parser.
_FRESH_START = re.compile(r" {0,3}def\s|class\s|import\s|from\s\S+\simport|\w+\s*=[^=]")


@dataclass
class Broken:
    """A stretch of source that is not Python."""

    text: str
    line: int
    reason: str

    @staticmethod
    def because(error: BaseException, text: str, first_line: int) -> "Broken":
        if "\0" in text:
            return Broken(text, first_line, "this is not plain text; save the file as UTF-8")
        if isinstance(error, SyntaxError):
            last_line = first_line + text.rstrip().count("\n")
            return Broken(text, min(error.lineno or first_line, last_line), error.msg)
        return Broken(text, first_line, "this is too long or too deeply nested for Python")


def parse_cell(text: str, name: str, step: Step) -> Iterator[ast.stmt | Broken]:
    if magic := re.match(r"(?:\s*#.*\n)*\s*(%%(\w+).*)", text):
        if magic[2] not in _PYTHON_CELLS:
            return
        text = text[: magic.start(1)] + text[magic.end(1) :]
    if text.lstrip("\n")[:1].isspace():
        text = textwrap.dedent(text)
    for node in _CellParser(text, name, step).statements():
        body = _exported_cell(node)
        yield from [node] if body is None else parse_cell(body, name, step)


class _CellParser:
    def __init__(self, text: str, name: str, step: Step) -> None:
        self._lines = text.split("\n")
        self._name = name
        self._step = step

    def statements(self) -> list[ast.stmt | Broken]:
        return self._recover(0, len(self._lines), [self._by_parser, self._by_look])

    def _recover(
        self, start: int, end: int, splitters: list[Callable[[int, int], list[int]]]
    ) -> list[ast.stmt | Broken]:
        try:
            with self._step(f"{self._name} lines {start + 1} to {end}"):
                return list(self._parse(start, end))
        except UNPARSABLE as error:
            if not splitters:
                return [Broken.because(error, "\n".join(self._lines[start:end]), start + 1)]
        cuts = sorted({start, end, *(cut for cut in splitters[0](start, end) if cut < end)})
        return [node for span in pairwise(cuts) for node in self._recover(*span, splitters[1:])]

    def _by_parser(self, start: int, end: int) -> list[int]:
        from grader.confined.recovery import statement_starts

        with suppress(*UNPARSABLE), self._step(f"{self._name} recovery"):
            return statement_starts("\n".join(self._lines[start:end]))
        return []

    def _by_look(self, start: int, end: int) -> list[int]:
        return [line for line in range(start, end) if _FRESH_START.match(self._lines[line])]

    def _parse(self, start: int, end: int) -> list[ast.stmt]:
        lines = self._lines[start:end]
        magics = 0
        while True:
            text = "\n" * start + "\n".join(lines)
            try:
                return ast.parse(text, self._name).body
            except SyntaxError as error:
                if isinstance(error, IndentationError) and "\t" in text:
                    for width in (4, 8):
                        with suppress(SyntaxError):
                            return ast.parse(text.expandtabs(width), self._name).body
                # Only a line that Python refuses is taken for a magic, never one inside a string.
                at = (error.lineno or 0) - start - 1
                python = _without_magic(lines[at]) if 0 <= at < len(lines) else None
                magics += 1
                if python is None or magics > MAX_MAGICS:
                    raise
                lines[at] = python


def _without_magic(line: str) -> str | None:
    if timed := _TIMED_LINE.fullmatch(line):
        return timed[1] + timed[2]
    magic = _MAGIC_LINE.fullmatch(line)
    return magic[1] + "pass" if magic else None


def _exported_cell(node: ast.stmt | Broken) -> str | None:
    """The body of a `%%time` cell, which an export to .py turns into a string."""
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic"),
                [ast.Constant(str(magic)), _, ast.Constant(str(body))],
            )
        ) if magic in _PYTHON_CELLS:
            return "\n" * (node.lineno - 1) + body
    return None
