"""A file's top-level statements: what each one defines, uses and changes."""

import __future__

import ast
import copy
import dis
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from types import CodeType

from grader.loader.listing import Listing
from grader.loader.parsing import UNPARSABLE, Broken, Step, parse_cell
from grader.sandbox.protocol import Cell, Stop

STAR = "*"  # bound by a statement that may bind any name

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_MEANT_TO_DEFINE = re.compile(
    r"(?:@.*\n)*[^\w\n]*(?:(?i:def\w*|class|function)\s+(\w+)|(\w+)(?:\s*=|\(.*:[ \t]*\n))"
)
_REST_OF_FUNCTION = re.compile(r"\A(?:[ \t]|<<<<<<<)|^[ \t]*return\b", re.M)


@dataclass(eq=False)
class Statement:
    index: int
    place: str
    node: ast.stmt
    code: CodeType
    is_main: bool  # stands under `if __name__ == "__main__"`

    @cached_property
    def binds(self) -> set[str]:
        match self.node:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
                return {name}
            case ast.Import([alias]) | ast.ImportFrom(_, [alias]):
                return {(alias.asname or alias.name).partition(".")[0]}
        is_star = (STAR,) in self.code.co_consts or "globals" in self.code.co_names
        return _names([self.code], "STORE_NAME", "STORE_GLOBAL") | ({STAR} if is_star else set())

    @property
    def is_declaration(self) -> bool:
        return isinstance(self.node, (*_DEFINITIONS, *_IMPORTS))

    @property
    def runs_nothing(self) -> bool:
        """Whether it is a `def` with no decorator or default, and so cannot hang."""
        return isinstance(self.node, ast.FunctionDef) and not (
            self.node.decorator_list or self.node.args.defaults or self.node.args.kwonlyargs
        )

    @property
    def is_stub(self) -> bool:
        return isinstance(self.node, ast.FunctionDef) and all(map(is_filler, self.node.body))

    @property
    def binds_a_constant(self) -> bool:
        if not isinstance(self.node, ast.Assign | ast.AnnAssign) or self.node.value is None:
            return False
        arithmetic = (ast.Constant, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop)
        return all(isinstance(node, arithmetic) for node in ast.walk(self.node.value))

    @property
    def is_blank(self) -> bool:
        """Whether it only makes room for a value, as `TABLE = []` does."""
        match getattr(self.node, "value", None):
            case ast.Constant(None | 0) | ast.List([]) | ast.Dict([]) | ast.BinOp(ast.List([_])):
                return True
            case ast.Call(ast.Name(maker) | ast.Attribute(attr=maker)):
                return maker in ("list", "dict", "set", "defaultdict", "zeros", "empty")
        return self.is_stub

    @cached_property
    def words(self) -> set[str]:
        """The globals that it uses, and attributes too: quick to find, and more than `globals`."""
        words = {name for code in _nested(self.code) for name in code.co_names}
        return words | self._field_types

    @cached_property
    def globals(self) -> set[str]:
        return self.reads_now | self.reads_later | self.sets_later

    @cached_property
    def reads_now(self) -> set[str]:
        return _names([self.code], "LOAD_NAME", "LOAD_GLOBAL") - self.counters | self._field_types

    @cached_property
    def reads_later(self) -> set[str]:
        """The globals that its functions use when they are called."""
        return _names(_nested(self.code)[1:], "LOAD_NAME", "LOAD_GLOBAL") - self.counters

    @cached_property
    def sets_later(self) -> set[str]:
        return _names(_nested(self.code)[1:], "STORE_GLOBAL")

    @cached_property
    def imports(self) -> set[str]:
        """The parts of the dotted names in its top-level imports."""
        modules = _names([self.code], "IMPORT_NAME", "IMPORT_FROM")
        return {part for module in modules for part in module.split(".")}

    @cached_property
    def counters(self) -> set[str]:
        """The variables of its top-level `for` loops."""
        if self.is_declaration or not hasattr(self.node, "body"):
            return set()
        targets = (node.target for node in ast.walk(self.node) if isinstance(node, ast.For))
        return self.binds & _identifiers(targets)

    @cached_property
    def changes(self) -> set[str]:
        """The `x` of `x.size = 1`, `x[0][1] = 1` and `x.append(1)`."""
        owners = []
        for node in ast.walk(self.node):
            match node:
                case (
                    ast.Call(ast.Attribute(owner))
                    | ast.Attribute(owner, ctx=ast.Store())
                    | ast.Subscript(owner, ctx=ast.Store())
                ):
                    while isinstance(owner, ast.Attribute | ast.Subscript):
                        owner = owner.value
                    owners.append(owner)
        return {owner.id for owner in owners if isinstance(owner, ast.Name)}

    def asks_of(self, name: str) -> Iterator[str]:
        """The attributes that its functions need this global to have."""
        for node in ast.walk(self.node) if name in self.reads_later else ():
            match node:
                case ast.Attribute(ast.Name(owner), attribute, ast.Load()) if owner == name:
                    yield attribute
                case ast.Call(ast.Name(called)) if called == name:
                    yield "__call__"

    @property
    def _field_types(self) -> set[str]:
        """Annotations are never evaluated, but a dataclass looks `ClassVar` up by name."""
        fields = self.node.body if isinstance(self.node, ast.ClassDef) else []
        return _identifiers(f.annotation for f in fields if isinstance(f, ast.AnnAssign))


class Script:
    """One parsed file."""

    def __init__(self, file: str, cells: list[Cell], listing: Listing, step: Step) -> None:
        self.syntax_errors: dict[str, Stop] = {}  # by the name that each was meant to define
        self.cut_short: dict[str, Stop] = {}  # functions whose last lines one may have taken
        self.loose_errors: dict[str, Stop] = {}  # those outside functions, by each word in them
        self.first_error: Stop | None = None
        self.statements: list[Statement] = []
        self._listing = listing
        for cell in cells:
            self._read(listing.add(file, cell), cell, step)
        self.binders: dict[str, list[Statement]] = defaultdict(list)
        self.users: dict[str, list[Statement]] = defaultdict(list)
        for statement in self.statements:
            for name in statement.binds:
                self.binders[name].append(statement)
            for name in statement.words:
                self.users[name].append(statement)

    @property
    def started(self) -> set[str]:
        """The names that the file itself gives more than a stub."""
        work = (s for s in self.statements if not (s.is_stub or isinstance(s.node, _IMPORTS)))
        return {name for s in work for name in s.binds}.union(self.syntax_errors, self.cut_short)

    def _read(self, name: str, cell: Cell, step: Step) -> None:
        function = ""  # the last that was defined, unless a broken one came after it
        for parsed in parse_cell(cell, name, step):
            for node, is_main in _flattened(parsed):
                broken = self._add(node, name, is_main) if isinstance(node, ast.stmt) else node
                if broken:
                    function = self._note(broken, name, function)
                elif isinstance(node, _DEFINITIONS):
                    function = node.name

    def _add(self, node: ast.stmt, name: str, is_main: bool) -> Broken | None:
        # Annotations are never evaluated, so a type that is not imported costs nothing.
        flags = __future__.annotations.compiler_flag
        try:
            code = compile(ast.Module([node], []), name, "exec", flags, dont_inherit=True)
        except UNPARSABLE as error:
            lines = self._listing.lines(name)[node.lineno - 1 : node.end_lineno]
            return Broken.because(error, "\n".join(lines), node.lineno)
        place = self._listing.place(name, node.lineno)
        self.statements.append(Statement(len(self.statements), place, node, code, is_main))
        return None

    def _note(self, broken: Broken, name: str, function: str) -> str:
        """Returns the function that a later error may still belong to."""
        reason = broken.reason.rstrip(".")
        stop = Stop(
            "syntax",
            f"Syntax error in {self._listing.place(name, broken.line)}: {reason}.",
            traceback=self._listing.quote(name, broken.line),
        )
        self.first_error = self.first_error or stop
        if meant := _MEANT_TO_DEFINE.match(broken.text):
            self.syntax_errors[meant[1] or meant[2]] = stop
            if meant[1]:
                return ""
        self.loose_errors.update(dict.fromkeys(re.findall(r"\w+", broken.text), stop))
        if function and _REST_OF_FUNCTION.search(broken.text):
            self.cut_short.setdefault(function, stop)
        return function


def _flattened(
    node: ast.stmt | Broken, is_main: bool = False
) -> Iterator[tuple[ast.stmt | Broken, bool]]:
    """The main block statement by statement, and imports name by name: each may fail alone."""
    match node:
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
            yield from (part for inner in node.body for part in _flattened(inner, True))
            yield from (part for inner in node.orelse for part in _flattened(inner, is_main))
        case ast.Import() | ast.ImportFrom():
            for alias in node.names:
                single = copy.copy(node)
                single.names = [alias]
                yield single, is_main
        case _:
            yield node, is_main


def is_filler(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise(ast.Name(error) | ast.Call(ast.Name(error))):
            return error == "NotImplementedError"
    return False


def _identifiers(trees: Iterable[ast.AST]) -> set[str]:
    return {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _nested(code: CodeType) -> list[CodeType]:
    codes = [code]
    for outer in codes:
        codes += (constant for constant in outer.co_consts if isinstance(constant, CodeType))
    return codes


def _names(codes: Iterable[CodeType], *operations: str) -> set[str]:
    steps = (step for code in codes if code.co_names for step in dis.get_instructions(code))
    return {step.argval for step in steps if step.opname in operations}
