"""Turning a student's files into functions, running only the top-level code that those need."""

import builtins
import functools
import importlib
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from importlib.machinery import ModuleSpec
from pathlib import PurePosixPath
from types import ModuleType
from typing import Any, Protocol

from grader.confined.inert import INERT, INERT_BUILTINS, INERT_PACKAGES, inert_module
from grader.confined.listing import Listing, Unlisted
from grader.confined.protocol import Failed, Failure, Program, Rules
from grader.confined.statements import STAR, Script, Statement


class Host(Protocol):
    """The process in which the code is loaded."""

    rules: Rules
    listing: Listing

    def step(self, name: str) -> AbstractContextManager[None]:
        """Marks a stretch that may end the process. Raises Failed if that has happened before."""

    def before_import(self, module: str) -> None:
        """Called for a module that is neither loaded, nor inert, nor the student's."""


class Loader:
    """Also the finder, on `sys.meta_path`, of the student's own modules and the inert ones."""

    def __init__(self, program: Program, host: Host) -> None:
        self.program = program
        self.host = host
        self.builtins = vars(builtins) | INERT_BUILTINS | {"__import__": self._import}
        self.answers: set[str] = set()
        self.files: dict[str, _File] = {}
        self.stubs: list[object] = []  # the functions whose body is still to be written

    def prepare(self, names: Iterable[str]) -> None:
        self.answers.update(names)
        self._main.provide(self.answers)

    def function(self, name: str) -> Callable[..., Any]:
        main = self._main
        function: Any = main.namespace.get(name)
        is_stub = self.is_stub(function)
        if function is None or is_stub:
            problem = main.problem(name) or main.script.cut_short.get(name)
            raise Failed(problem or (Failure("not_started") if is_stub else self._absence(name)))
        if not callable(function):
            raise Failed(main.problem(name) or Failure("raised", f"{name} is not a function."))
        error = main.script.cut_short.get(name)
        return _returning(function, error) if error else function

    def is_stub(self, value: object) -> bool:
        return any(value is stub for stub in self.stubs)

    def suspicion(self, name: str) -> Failure | None:
        """A fault that left the function in force, but perhaps not as it was meant."""
        main = self._main
        errors = main.script.syntax_errors.get(name) or main.script.cut_short.get(name)
        setbacks = (failure for file in self.files.values() for failure in file.setbacks())
        return errors or next(setbacks, None)

    def failure(self, error: BaseException) -> Failure:
        """The failure, traced to its root if a name is missing because its statement failed."""
        if isinstance(error, NameError) and error.name:
            for file in self.files.values():
                if problem := file.problem(error.name) or file.problem(STAR):
                    message = (
                        f"This needs `{error.name}`, which could not be loaded. {problem.message}"
                    )
                    return Failure(problem.kind, message, traceback=problem.traceback)
        return self.host.listing.failure(error)

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        if self._own(name) is not None or name.partition(".")[0] in INERT_PACKAGES:
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        self.host.before_import(name)
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        file = self._own(spec.name)
        if file is None:
            return inert_module(spec.name)
        return self._file(file).module if file else ModuleType(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """Nothing runs until a name is asked for."""

    def module_at(self, path: PurePosixPath) -> ModuleType | None:
        """The student's module or package at a path that has no suffix."""
        files = (f"{path}.py", str(path / "__init__.py"))
        return next((self._file(file).module for file in files if file in self.program.files), None)

    @property
    def _main(self) -> "_File":
        return self._file(self.program.main)

    def _file(self, path: str) -> "_File":
        if path not in self.files:
            self.files[path] = _File(path, self)
        return self.files[path]

    def _absence(self, name: str) -> Failure:
        """Where the file defines nothing at all, what went wrong in it is the likely reason."""
        main = self._main
        reason = None if main.script.started else main.problem(STAR)
        if not any(statement.is_declaration for statement in main.script.statements):
            reason = reason or main.script.first_error
        return reason or Failure("not_started", f"{main.path} has no function named {name}.")

    def _own(self, module: str) -> str | None:
        """The student's file of this name, or "" for a folder. None shadows an allowed module."""
        if self.host.rules.allows(module):
            return None
        return self.program.modules.get(module.removeprefix(f"{self.host.rules.public_package}."))

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> Any:
        rules = self.host.rules
        if name.startswith("<"):  # pickle looks up the module of a student's class
            return sys.modules[name]
        if level:
            folder = PurePosixPath(*PurePosixPath(globals["__file__"]).parts[:-level])
            if folder.name != rules.public_package and (
                module := self.module_at(folder.joinpath(*name.split(".")))
            ):
                return module
            # Otherwise all the student's files count as siblings in the public package.
            name = f"{rules.public_package}.{name}".rstrip(".")
        top = name.partition(".")[0]
        if not rules.allows(top) and self._own(top) is None:
            if top in INERT_PACKAGES:
                # The real package may be loaded, for the grader's own use.
                return INERT if fromlist and STAR not in fromlist else inert_module(top)
            if top in rules.public_modules:  # as it is written beside the course's files
                return importlib.import_module(f"{rules.public_package}.{name}")
            self.host.before_import(top)
            raise Unlisted(
                f"{top} is neither one of your files nor a package that answers may use: the "
                f"standard library{''.join(f', {package}' for package in rules.packages)}.",
                name=top,
            )
        return importlib.__import__(name, None, None, fromlist or ())


def _returning(function: Callable[..., Any], error: Failure) -> Callable[..., Any]:
    """If the function returns nothing, the syntax error below it has taken its `return`."""

    @functools.wraps(function)
    def whole(*arguments: Any) -> Any:
        if (result := function(*arguments)) is None:
            raise Failed(error)
        return result

    return whole


class _Module(ModuleType):
    def __setattr__(self, name: str, value: Any) -> None:
        # The file's own assignment must come first, or it would undo this one.
        with suppress(AttributeError, Failed):
            getattr(self, name)
        super().__setattr__(name, value)


class _File:
    """One of the student's files, as a module whose names appear when they are asked for."""

    def __init__(self, path: str, loader: Loader) -> None:
        host = loader.host
        self.path = path
        self.script = Script(path, loader.program.files[path], host.listing, host.step)
        self.answers = loader.answers if path == loader.program.main else set()
        self.needs = self.script.needed_for(self.answers, loader.program.modules)
        self.module = _Module(f"<{path}>")
        self.namespace = vars(self.module)
        self.namespace.update(
            __builtins__=loader.builtins, __file__=path, __path__=[], __getattr__=self._attribute
        )
        sys.modules[self.module.__name__] = self.module  # dataclasses look their module up
        self._loader = loader
        self._problems: dict[str, Failure] = {}
        self._setbacks: list[Failure] = []
        self._replaced: dict[str, list[Any]] = defaultdict(list)
        self._done: set[Statement] = set()
        self._running: set[Statement] = set()

    def problem(self, name: str) -> Failure | None:
        return self._problems.get(name) or self.script.syntax_errors.get(name)

    def setbacks(self) -> Iterator[Failure]:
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
            with self._loader.host.step(f"{statement.place} ({statement.index})"):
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
        cause = self._loader.failure(error)
        message = f"Loading stopped in {statement.place}. {cause.message}"
        failure = Failure(cause.kind, message, cause.tag, cause.traceback)
        self._problems |= dict.fromkeys(statement.binds, failure)
        if not (statement.is_declaration or self._lacks_a_name(error)):
            self._setbacks.append(failure)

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
                raise Failed(problem)
        raise AttributeError(f"{self.path} has no {name!r}")
