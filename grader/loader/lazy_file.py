"""One of a student's files as a module that runs its statements only when they are needed."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from pathlib import PurePosixPath
from types import ModuleType
from typing import TYPE_CHECKING, Any

from grader.loader.needs import Needs
from grader.loader.statements import STAR, Statement
from grader.sandbox.protocol import Stop, Stopped

if TYPE_CHECKING:
    from grader.loader.modules import Loader


class _Module(ModuleType):
    def __setattr__(self, name: str, value: Any) -> None:
        # The file's own assignment must come first, or it would undo this one.
        with suppress(AttributeError, Stopped):
            getattr(self, name)
        super().__setattr__(name, value)


class LazyFile:
    """One of the student's files, as a module whose names appear when they are asked for."""

    def __init__(self, path: str, loader: "Loader") -> None:
        self.path = path
        self.script = loader.scripts[path]
        self.answers = loader.answers if path == loader.program.main else set()
        self.needs = Needs(self.script, self.answers, loader.program.modules)
        self.module = _Module(f"<{path}>")
        self.namespace = vars(self.module)
        self.namespace.update(
            __builtins__=loader.builtins, __file__=path, __path__=[], __getattr__=self._attribute
        )
        sys.modules[self.module.__name__] = self.module  # dataclasses look their module up
        self._loader = loader
        self._problems: dict[str, Stop] = {}
        self._setbacks: list[Stop] = []
        self._replaced: dict[str, list[Any]] = defaultdict(list)
        self._done: set[Statement] = set()
        self._running: set[Statement] = set()

    def problem(self, name: str) -> Stop | None:
        return self._problems.get(name) or self.script.syntax_errors.get(name)

    def setbacks(self) -> Iterator[Stop]:
        """What went wrong in statements that may have been meant to make or fill a needed name."""
        yield from self._setbacks
        for name in sorted(self.script.loose_errors.keys() & self.needs.names):
            is_declared = any(source.is_declaration for source in self.needs.sources(name))
            if not is_declared and name not in self._loader.builtins:
                yield self.script.loose_errors[name]

    def provide(self, names: Iterable[str]) -> None:
        known = len(self.needs.names), len(self.needs.statements)
        self.needs.add(names)
        pending = self.needs.statements
        # What is newly needed must meet the values of its own moment, and `import *` must bring
        # the new names too. Then all is run again, unless a circular import has led back here.
        if not self._running and known != (len(self.needs.names), len(pending)):
            binds = (name for statement in pending for name in statement.binds)
            if any(name == STAR or len(self.script.binders[name]) > 1 for name in binds):
                self._done.clear()
        while pending:
            postponed = self._run_in_order(pending)
            if len(postponed) == len(pending):
                self._done.add(postponed.pop(0))
            pending = postponed
        self._undo_scratch_work()

    def _run_in_order(self, statements: list[Statement]) -> list[Statement]:
        """Returns those that need a name from further down, as notebook cells may."""
        postponed = []
        held: set[str] = set()
        for statement in statements:
            if statement in self._done:
                continue
            if statement.binds & held or self._lacks_a_name(self._run(statement)):
                self._done.discard(statement)
                postponed.append(statement)
                held |= statement.binds
        return postponed

    def _lacks_a_name(self, error: BaseException | None) -> bool:
        """Whether the error is for want of a name that another statement may yet bind."""
        if not isinstance(error, NameError):
            return False
        needed = (s for s in self.needs.statements if s not in self._done)
        return any(not {error.name, STAR}.isdisjoint(s.binds | s.sets_later) for s in needed)

    def _run(self, statement: Statement) -> BaseException | None:
        namespace, binds = self.namespace, statement.binds
        at_stake = self.script.binders if STAR in binds else binds
        before = {name: namespace[name] for name in at_stake if name in namespace}
        self._done.add(statement)
        self._running.add(statement)
        try:
            place = f"{statement.place} ({statement.index})"
            with nullcontext() if statement.runs_nothing else self._loader.host.step(place):
                exec(statement.code, namespace)
        except BaseException as error:
            self._record(statement, error)
            return error
        finally:
            self._running.discard(statement)
            for name, value in before.items():
                if name in binds and statement not in self.needs.sources(name):
                    namespace[name] = value
                elif namespace.get(name) is not value:
                    self._replaced[name].append(value)
        for name in binds:
            self._problems.pop(name, None)
        if statement.is_stub:
            self._loader.stubs += (namespace[name] for name in binds)
        return None

    def _record(self, statement: Statement, error: BaseException) -> None:
        cause = self._loader.stop(error)
        message = f"Loading stopped in {statement.place}. {cause.message}"
        stop = Stop(cause.kind, message, cause.tag, cause.traceback)
        self._problems |= dict.fromkeys(statement.binds, stop)
        if not (statement.is_declaration or self._lacks_a_name(error)):
            self._setbacks.append(stop)

    def _undo_scratch_work(self) -> None:
        """A value that the code cannot use gives way to an earlier one that it can.

        So `sum = 0`, `np = n * p`, `td_zero = td_zero(...)` and a stub left below do no harm.
        """
        shadowed = self.script.binders.keys() & self._loader.builtins.keys()
        for name in (shadowed | self._replaced.keys()) & self.namespace.keys():
            users = set(self.script.users[name]).intersection(self._done)
            asked = {attribute for user in users for attribute in user.asks_of(name)}
            asked |= {"__call__"} if name in self.answers else set()
            builtin = [self._loader.builtins[name]] if name in shadowed else []
            values = [self.namespace[name], *reversed(self._replaced[name]), *builtin]
            written = [value for value in values if not self._loader.is_stub(value)] or values
            with suppress(Exception):  # an attribute may be the student's code
                fits = [sum(hasattr(value, attribute) for attribute in asked) for value in written]
                self.namespace[name] = written[fits.index(max(fits))]

    def _attribute(self, name: str) -> Any:
        if name == "__all__":
            others = (file for file in self._loader.files.values() if file is not self)
            wanted = {word for file in others for word in file.needs.names if word[0] != "_"}
            self.provide(wanted)
            broken = {word: problem for word in wanted if (problem := self.problem(word))}
            for file in self._loader.files.values():
                file._problems = broken | file._problems
            return sorted(wanted & self.namespace.keys())
        if not name.startswith("__"):
            self.provide([name])
            if name in self.namespace:
                return self.namespace[name]
            path = PurePosixPath(self.path)
            if path.stem == "__init__" and (module := self._loader.module_at(path.parent / name)):
                return module
            if problem := self.problem(name):
                raise Stopped(problem)
        raise AttributeError(f"{self.path} has no {name!r}")
