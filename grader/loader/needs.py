"""Which of a file's top-level statements its answers depend on."""

import ast
from collections.abc import Collection, Iterable, Iterator

from grader.loader.statements import STAR, Script, Statement, is_filler


class Needs:
    """The statements that some names depend on. All others are scratch work."""

    def __init__(self, script: Script, answers: Collection[str], own: Collection[str] = ()) -> None:
        """`answers` are the functions to be graded, and `own` the student's modules."""
        self._script = script
        self._answers = set(answers)
        self._own = {module.rpartition(".")[2] for module in own}
        self._found: set[Statement] = set()
        self._end = len(script.statements)
        self.names: dict[str, int] = {}  # each with the index of the statement that reads it last
        # Where nothing but definitions could run, there is no need to look closely.
        self._is_plain = STAR not in script.binders and all(
            is_filler(s.node) or (s.is_declaration and not getattr(s.node, "decorator_list", ()))
            for s in script.statements
        )
        self.add(answers)

    @property
    def statements(self) -> list[Statement]:
        return sorted(self._found, key=lambda statement: statement.index)

    def add(self, names: Iterable[str]) -> None:
        waiting = [(name, self._end) for name in (*names, STAR)]
        while waiting:
            name, reader = waiting.pop()
            if self.names.get(name, -1) < reader:
                self.names[name] = reader
                for statement in set(self._making(name, reader)) - self._found:
                    self._found.add(statement)
                    waiting += self._read_by(statement)

    def _making(self, name: str, reader: int) -> list[Statement]:
        """The statements that make the value which is read at this index."""
        sources = self.sources(name)
        found = sources if self._is_plain else [*sources, *self._preparing(name)]
        # A notebook's cells may have been run in any order, so look below if nothing is above.
        if not sources or sources[0].index >= reader:
            return found
        rebound = next((s.index for s in sources if s.index >= reader), self._end)
        return [statement for statement in found if statement.index < rebound]

    def _read_by(self, statement: Statement) -> Iterator[tuple[str, int]]:
        later = statement.words if self._is_plain else statement.reads_later
        yield from ((name, self._end) for name in later)
        if later & {"globals", "eval"}:  # it may look up any function by its name
            declarations = (s for s in self._script.statements if s.is_declaration)
            yield from ((name, self._end) for s in declarations for name in s.binds)
        for name in () if self._is_plain else statement.reads_now:
            if name not in statement.binds or self._script.binders[name][0] is not statement:
                yield name, statement.index

    def sources(self, name: str) -> list[Statement]:
        """Its binders. Neither a loop's variable nor the main block replaces a value."""
        binders = self._script.binders.get(name, [])
        if len(binders) > 1 and self._has_value(name):
            return [s for s in binders if not s.is_main and name not in s.counters]
        return binders

    def _has_value(self, name: str) -> bool:
        binders = self._script.binders.get(name, ())
        return any(not (s.is_main or name in s.counters or s.is_blank) for s in binders)

    def _preparing(self, name: str) -> list[Statement]:
        """Statements that may set a name or fill it in, as `setup()` and `TABLE.append(1)` do."""
        sources = self.sources(name)
        if any(s.imports and not s.imports & self._own for s in sources):
            return [s for s in self._script.users[name] if self._adds_to_library(s)]
        has_value = self._has_value(name)
        is_object = any(s.imports or not (s.is_declaration or s.binds_a_constant) for s in sources)
        reaching = [
            s
            for s in self._script.users.get(name, ())
            if (sources and name in s.globals and name in s.changes)
            or (s.is_declaration and name in s.sets_later)
            # What passes a finished value to an answer is trying that answer out.
            or (is_object and name in s.globals and not (has_value and s.words & self._answers))
        ]
        handles = {name}  # the functions that reach it and, while it is blank, other names for it
        for statement in reaching:
            if statement.is_declaration or not has_value:
                for handle in statement.binds.difference(handles, self._answers):
                    handles.add(handle)
                    reaching += (s for s in self._script.users[handle] if handle in s.globals)
        found = [s for s in reaching if s.reads_now & handles] + self._setting_up(sources)
        return [statement for statement in found if not (statement.is_main and has_value)]

    def _adds_to_library(self, statement: Statement) -> bool:
        """As `np.float = float` does, for code that was written for an older numpy."""
        match statement.node:
            case ast.Assign([ast.Attribute(ast.Name(), attribute)]):
                return len(self._script.users[attribute]) > 1
        return False

    def _setting_up(self, sources: list[Statement]) -> list[Statement]:
        """Each plain `setup()` that is imported from the same file of the student's as these."""
        home = self._own.intersection(part for source in sources for part in source.imports)
        found = []
        for statement in self._script.statements if home else ():
            match statement.node:
                case ast.Expr(ast.Call(ast.Name(called), [], [])) if called not in self._answers:
                    if any(source.imports & home for source in self.sources(called)):
                        found.append(statement)
        return found
