"""Turning a student's files into functions, running only the top-level code that those need."""

import builtins
import functools
import importlib
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from importlib.machinery import ModuleSpec
from pathlib import PurePosixPath
from types import ModuleType
from typing import Any, Protocol

from grader.loader.inert import INERT, INERT_BUILTINS, INERT_PACKAGES, inert_module
from grader.loader.lazy_file import LazyFile
from grader.loader.listing import Listing, Unlisted
from grader.loader.statements import STAR, Script
from grader.sandbox.protocol import Program, Rules, Stop, Stopped


class Host(Protocol):
    """The process in which the code is loaded."""

    rules: Rules
    listing: Listing

    def step(self, name: str) -> AbstractContextManager[None]:
        """Marks a stretch that may end the process. Raises Stopped if that has happened before."""

    def before_import(self, module: str) -> None:
        """Called for a module that is neither loaded, nor inert, nor the student's."""


class Loader:
    """Also the finder, on `sys.meta_path`, of the student's own modules and the inert ones."""

    def __init__(self, program: Program, host: Host) -> None:
        self.program = program
        self.host = host
        self.builtins = vars(builtins) | INERT_BUILTINS | {"__import__": self._import}
        self.scripts: dict[str, Script] = {}  # parsed once, however often they are loaded
        self._imported: list[str] = []
        self.answers: set[str] = set()
        self.files: dict[str, LazyFile] = {}
        self.stubs: list[object] = []  # the functions whose body is still to be written

    def prepare(self, names: Iterable[str]) -> None:
        self.answers.update(names)
        self._main.provide(self.answers)

    def unload(self) -> None:
        """Forget all that has run, so that one exercise finds nothing that another left."""
        for name in self._imported:
            sys.modules.pop(name, None)
            parent, _, child = name.rpartition(".")
            getattr(sys.modules.get(parent), "__dict__", {}).pop(child, None)
        self._imported, self.answers, self.files, self.stubs = [], set(), {}, []

    def function(self, name: str) -> Callable[..., Any]:
        main = self._main
        function: Any = main.namespace.get(name)
        is_stub = self.is_stub(function)
        if function is None or is_stub:
            problem = main.problem(name) or main.script.cut_short.get(name)
            raise Stopped(problem or (Stop("not_started") if is_stub else self._absence(name)))
        if not callable(function):
            raise Stopped(main.problem(name) or Stop("raised", f"{name} is not a function."))
        error = main.script.cut_short.get(name)
        return _returning(function, error) if error else function

    def is_stub(self, value: object) -> bool:
        return any(value is stub for stub in self.stubs)

    def suspicion(self, name: str) -> Stop | None:
        """A fault that left the function in force, but perhaps not as it was meant."""
        main = self._main
        errors = main.script.syntax_errors.get(name) or main.script.cut_short.get(name)
        setbacks = (stop for file in self.files.values() for stop in file.setbacks())
        return errors or next(setbacks, None)

    def stop(self, error: BaseException) -> Stop:
        """The stop, traced to its root if a name is missing because its statement failed."""
        if isinstance(error, NameError) and error.name:
            for file in self.files.values():
                if problem := file.problem(error.name) or file.problem(STAR):
                    message = (
                        f"This needs `{error.name}`, which could not be loaded. {problem.message}"
                    )
                    return Stop(problem.kind, message, traceback=problem.traceback)
        return self.host.listing.stop(error)

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        if self._own(name) is not None or name.partition(".")[0] in INERT_PACKAGES:
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        self.host.before_import(name)
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        self._imported.append(spec.name)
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
    def _main(self) -> LazyFile:
        return self._file(self.program.main)

    def _file(self, path: str) -> LazyFile:
        if path not in self.files:
            if path not in self.scripts:
                cells = self.program.files[path]
                self.scripts[path] = Script(path, cells, self.host.listing, self.host.step)
            self.files[path] = LazyFile(path, self)
        return self.files[path]

    def _absence(self, name: str) -> Stop:
        """Where the file defines nothing at all, what went wrong in it is the likely reason."""
        main = self._main
        reason = None if main.script.started else main.problem(STAR)
        if not any(statement.is_declaration for statement in main.script.statements):
            reason = reason or main.script.first_error
        return reason or Stop("not_started", f"{main.path} has no function named {name}.")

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


def _returning(function: Callable[..., Any], error: Stop) -> Callable[..., Any]:
    """If the function returns nothing, the syntax error below it has taken its `return`."""

    @functools.wraps(function)
    def whole(*arguments: Any) -> Any:
        if (result := function(*arguments)) is None:
            raise Stopped(error)
        return result

    return whole
