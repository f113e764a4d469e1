"""A file's top-level statements: what each defines and uses, and which ones a name depends on."""

import __future__

import ast
import copy
import dis
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from types import CodeType

from grader.confined.listing import Listing
from grader.confined.parsing import UNPARSABLE, Broken, Step, parse_cell
from grader.confined.protocol import Cell, Failure

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_STAR = "*"


@dataclass(eq=False)
class Statement:
    place: str
    node: ast.stmt
    code: CodeType
    binds: set[str] = field(init=False)

    def __post_init__(self) -> None:
        if isinstance(self.node, _DEFINITIONS):
            self.binds = {self.node.name}
        elif isinstance(self.node, _IMPORTS):
            self.binds = {(name.asname or name.name).partition(".")[0] for name in self.node.names}
        else:
            self.binds = _names([self.code], ("STORE_NAME", "STORE_GLOBAL"))
            if any(step.opname == "IMPORT_NAME" for step in dis.get_instructions(self.code)):
                inner = (node for node in ast.walk(self.node) if isinstance(node, ast.alias))
                self.binds |= {alias.name for alias in inner} & {_STAR}

    @property
    def is_declaration(self) -> bool:
        return isinstance(self.node, (*_DEFINITIONS, *_IMPORTS))

    @cached_property
    def is_stub(self) -> bool:
        return isinstance(self.node, ast.FunctionDef) and all(map(_is_filler, self.node.body))

    @cached_property
    def words(self) -> set[str]:
        """The globals that it uses, and attributes too: quick to find, and more than `globals`."""
        return {name for code in _nested(self.code) for name in code.co_names}

    @cached_property
    def globals(self) -> set[str]:
        return _names(_nested(self.code), ("LOAD_NAME", "LOAD_GLOBAL", "STORE_GLOBAL"))

    @cached_property
    def stores_into(self) -> set[str]:
        """The `x` of `x.size = 1` and `x[0] = 1`."""
        return {
            node.value.id
            for node in ast.walk(self.node)
            if isinstance(node, ast.Attribute | ast.Subscript)
            and isinstance(node.ctx, ast.Store)
            and isinstance(node.value, ast.Name)
        }

    @property
    def binds_a_constant(self) -> bool:
        if not isinstance(self.node, ast.Assign | ast.AnnAssign) or self.node.value is None:
            return False
        arithmetic = (ast.Constant, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop)
        return all(isinstance(node, arithmetic) for node in ast.walk(self.node.value))


class Script:
    """One parsed file."""

    def __init__(self, file: str, cells: list[Cell], listing: Listing, step: Step) -> None:
        self.syntax_errors: dict[str, Failure] = {}  # by the name that each was meant to define
        self.nearby_errors: dict[str, Failure] = {}  # by the function that each may have cut short
        self.first_error: Failure | None = None
        self.statements: list[Statement] = []
        self._listing = listing
        for cell in cells:
            self._read(listing.add(file, cell), cell.text, step)
        # A stub left further down, as in a notebook, does not undo the work above it.
        self.started = {name for s in self.statements if not s.is_stub for name in s.binds}
        self.started |= self.syntax_errors.keys()
        self.statements = [
            s for s in self.statements if not (s.is_stub and s.binds <= self.started)
        ]
        self.binders: dict[str, list[Statement]] = defaultdict(list)
        for statement in self.statements:
            for name in statement.binds:
                self.binders[name].append(statement)
        self._actions = [
            s for s in self.statements if not s.is_declaration and not _is_filler(s.node)
        ]

    def needed_for(self, names: Iterable[str]) -> list[Statement]:
        """The statements that these names depend on, in order. All others are scratch work."""
        needed: set[Statement] = set()
        wanted: set[str] = set()
        fresh = {*names, _STAR}
        while fresh:
            wanted |= fresh
            found = {statement for name in fresh for statement in self.binders.get(name, ())}
            fresh = self._used_by(found) - wanted
            if not fresh:
                found |= set(self._preparing(wanted))
                fresh = self._used_by(found) - wanted
            needed |= found
        return [statement for statement in self.statements if statement in needed]

    def _used_by(self, statements: Iterable[Statement]) -> set[str]:
        return {name for s in statements for name in (s.globals if self._actions else s.words)}

    def _preparing(self, wanted: set[str]) -> Iterator[Statement]:
        """Statements that may fill in a wanted object, as `TABLE.append(...)` and `setup()` do."""
        if not self._actions:
            return
        own = {name for name in wanted if not self._is_imported(name)}
        changeable = {name for name in own if self._is_changeable(name)}
        helpers = [s for s in self.statements if s.is_declaration and not s.binds & wanted]
        for statement in helpers:
            if statement.globals & changeable or statement.words & self._set_by_functions & wanted:
                changeable |= statement.binds
        for statement in self._actions:
            if statement.globals & changeable or statement.stores_into & own:
                yield statement

    @cached_property
    def _set_by_functions(self) -> set[str]:
        functions = (s.code for s in self.statements if s.is_declaration)
        return _names((inner for code in functions for inner in _nested(code)), ("STORE_GLOBAL",))

    def _is_imported(self, name: str) -> bool:
        return any(
            "IMPORT" in step.opname
            for s in self.binders.get(name, ())
            for step in dis.get_instructions(s.code)
        )

    def _is_changeable(self, name: str) -> bool:
        return any(not (s.is_declaration or s.binds_a_constant) for s in self.binders.get(name, ()))

    def _read(self, name: str, text: str, step: Step) -> None:
        previous: ast.stmt | None = None
        for parsed in parse_cell(text, name, step):
            for node in _one_import_each(parsed):
                if isinstance(node, ast.stmt):
                    try:
                        code = _compile(node, name)
                    except UNPARSABLE as error:
                        lines = text.split("\n")[node.lineno - 1 : node.end_lineno]
                        node = Broken.because(error, "\n".join(lines), node.lineno)
                    else:
                        place = f"{self._listing.place(name, node.lineno)}:{node.col_offset}"
                        self.statements.append(Statement(place, node, code))
                if isinstance(node, Broken):
                    self._note(node, name, previous)
                previous = node if isinstance(node, ast.stmt) else None

    def _note(self, broken: Broken, name: str, previous: ast.stmt | None) -> None:
        failure = Failure(
            "syntax",
            f"Syntax error in {self._listing.place(name, broken.line)}: {broken.reason}.",
            traceback=self._listing.quote(name, broken.line),
        )
        self.first_error = self.first_error or failure
        meant = re.match(r"(?:@.*\n)*\s*(?:(?i:def\w?|class)\s+(\w+)|(\w+)\s*=)", broken.text)
        if meant:
            self.syntax_errors[meant[1] or meant[2]] = failure
        if isinstance(previous, ast.FunctionDef) and not (meant and meant[1]):
            self.nearby_errors[previous.name] = failure


def _compile(node: ast.stmt, name: str) -> CodeType:
    # Annotations are never evaluated, so a type that is not imported costs nothing.
    flags = __future__.annotations.compiler_flag
    code: CodeType = compile(ast.Module([node], []), name, "exec", flags, dont_inherit=True)
    return code


def _one_import_each(node: ast.stmt | Broken) -> Iterator[ast.stmt | Broken]:
    """`import seaborn, numpy` must bring numpy even where the other fails."""
    if not isinstance(node, _IMPORTS):
        yield node
        return
    for alias in node.names:
        single = copy.copy(node)
        single.names = [alias]
        yield single


def _is_filler(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise(ast.Name(error) | ast.Call(ast.Name(error))):
            return error == "NotImplementedError"
    return False


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _names(codes: Iterable[CodeType], operations: tuple[str, ...]) -> set[str]:
    steps = (step for code in codes for step in dis.get_instructions(code))
    return {step.argval for step in steps if step.opname in operations}
