"""Turning a student's files into functions, running only the top-level code that those need."""

import builtins
import importlib
import pickle
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from importlib.machinery import ModuleSpec
from types import FunctionType, ModuleType
from typing import Any, Protocol

from grader.confined.inert import INERT, INERT_PACKAGES, inert_module
from grader.confined.listing import Listing, Unlisted
from grader.confined.protocol import Failed, Failure, Program, Rules
from grader.confined.statements import Script, Statement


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
        self.builtins = {**vars(builtins), "__import__": self._import}
        self.builtins |= {"get_ipython": INERT, "display": INERT, "help": INERT}
        self._files: dict[str, _File] = {}

    def prepare(self, names: Iterable[str]) -> None:
        if self.program.live:
            vars(self._main.module).update(pickle.loads(self.program.live))
        else:
            self._main.provide(names)

    def function(self, name: str) -> Callable[..., Any]:
        script = self._main.script
        function = vars(self._main.module).get(name)
        if function is None and (problem := self._main.problem(name)):
            raise Failed(problem)
        if name in script.binders and name not in script.started:
            raise Failed(Failure("not_started"))
        if function is None:
            if script.first_error and not any(s.is_declaration for s in script.statements):
                raise Failed(script.first_error)
            message = f"{self.program.main} has no function named {name}."
            raise Failed(Failure("not_started", message))
        if not callable(function):
            raise Failed(Failure("raised", f"{name} is not a function."))
        return function  # type: ignore[no-any-return]

    def suspicion(self, name: str) -> Failure | None:
        """A syntax error that left the function in force, but perhaps not as it was meant."""
        script = self._main.script
        return script.syntax_errors.get(name) or script.nearby_errors.get(name)

    def failure(self, error: BaseException) -> Failure:
        """The failure, traced to its root if a name is missing because its statement failed."""
        if isinstance(error, NameError) and error.name:
            for file in self._files.values():
                if problem := file.problem(error.name):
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

    @property
    def _main(self) -> "_File":
        return self._file(self.program.main)

    def _file(self, path: str) -> "_File":
        if path not in self._files:
            self._files[path] = _File(path, self)
        return self._files[path]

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
        if level:  # all the student's files count as siblings in the public package
            name = f"{rules.public_package}.{name}".rstrip(".")
        top = name.partition(".")[0]
        if not rules.allows(top) and self._own(top) is None:
            if top in INERT_PACKAGES:
                # The real package may be loaded, for the grader's own use.
                return INERT if fromlist and "*" not in fromlist else inert_module(top)
            self.host.before_import(top)
            raise Unlisted(
                f"{top} is neither one of your files nor a package that answers may use: the "
                f"standard library{''.join(f', {package}' for package in rules.packages)}.",
                name=top,
            )
        return importlib.__import__(name, None, None, fromlist or ())


class _File:
    """One of the student's files, as a module whose names appear when they are asked for."""

    def __init__(self, path: str, loader: Loader) -> None:
        host = loader.host
        self._path = path
        self._loader = loader
        self.script = Script(path, loader.program.files[path], host.listing, host.step)
        self._problems: dict[str, Failure] = {}
        self._done: set[Statement] = set()
        self._running: set[Statement] = set()
        self.module = ModuleType(f"<{path}>")
        sys.modules[self.module.__name__] = self.module  # dataclasses look their module up
        vars(self.module).update(
            __builtins__=loader.builtins, __file__=path, __path__=[], __getattr__=self._attribute
        )

    def problem(self, name: str) -> Failure | None:
        return (
            self._problems.get(name)
            or self.script.syntax_errors.get(name)
            or self._problems.get("*")
        )

    def provide(self, names: Iterable[str]) -> None:
        needed = [s for s in self.script.needed_for(names) if s not in self._running]
        pending = [statement for statement in needed if statement not in self._done]
        # Where a name is bound twice, a new statement must meet the value of its own moment.
        if pending and any(len(self.script.binders[name]) > 1 for s in needed for name in s.binds):
            pending = needed
        while pending:
            postponed = self._run_in_order(pending)
            pending = postponed if len(postponed) < len(pending) else postponed[1:]

    def _run_in_order(self, statements: list[Statement]) -> list[Statement]:
        """Returns those that need a name from further down, as notebook cells may."""
        postponed = []
        held: set[str] = set()
        for statement in statements:
            if statement.binds & held or self._run(statement) in self.script.binders:
                postponed.append(statement)
                held |= statement.binds
        return postponed

    def _run(self, statement: Statement) -> str | None:
        """Returns the name for lack of which it failed, if any."""
        namespace = vars(self.module)
        before = {name: namespace[name] for name in statement.binds if name in namespace}
        self._done.add(statement)
        self._running.add(statement)
        try:
            with self._loader.host.step(statement.place):
                exec(statement.code, namespace)
        except BaseException as error:
            self._problems |= dict.fromkeys(statement.binds, self._loader.failure(error))
            return error.name if isinstance(error, NameError) else None
        finally:
            self._running.discard(statement)
            # `td_zero = td_zero(...)` in scratch work does not take the function away.
            for name, value in before.items():
                now = namespace.get(name)
                if isinstance(value, FunctionType | type | ModuleType) and not (
                    callable(now) or isinstance(now, ModuleType)
                ):
                    namespace[name] = value
        for name in statement.binds:
            self._problems.pop(name, None)
        return None

    def _attribute(self, name: str) -> Any:
        namespace = vars(self.module)
        if name == "__all__":
            others = (
                cells for path, cells in self._loader.program.files.items() if path != self._path
            )
            words = {
                word for cells in others for cell in cells for word in re.findall(r"\w+", cell.text)
            }
            self.provide(words)
            return [word for word in words if word in namespace and not word.startswith("_")]
        if not name.startswith("__"):
            self.provide([name])
            if name in namespace:
                return namespace[name]
            if problem := self.problem(name):
                raise Failed(problem)
        raise AttributeError(f"{self._path} has no {name!r}")
