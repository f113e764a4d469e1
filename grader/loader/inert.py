"""Stand-ins for plotting, progress bars, debuggers and notebook services, which do nothing."""

import builtins
import itertools
import opcode
import sys
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

INERT_PACKAGES = frozenset(
    {"matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "tqdm"}
    | {"IPython", "ipywidgets", "ipdb", "google", "grader"}
)
# What `import *` brings. None of these is a name of numpy's or a builtin.
_STARRED = """
    axhline axis axvline bar clear_output clf close colorbar errorbar figure fill_between gca gcf
    grid hist imshow legend loglog pause plot savefig scatter semilogx semilogy show subplot
    subplots suptitle tight_layout title tqdm trange xlabel xlim xscale xticks ylabel ylim yscale
    yticks
"""


class Inert:
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return _WORKING.get(name, INERT)

    def _itself(self, *_: Any, **__: Any) -> Any:
        return self

    def __call__(self, *arguments: Any, **_: Any) -> Any:
        # As a decorator, it hands the function back.
        return arguments[0] if [*map(type, arguments)] == [FunctionType] else _DRAWN

    def __mro_entries__(self, _: Any) -> tuple[type, ...]:
        return (type("Inert", (), {"__init__": lambda *_, **__: None}),)

    def __array__(self, *_: Any, **__: Any) -> Any:
        return np.ones(1)

    __getitem__ = __setitem__ = __enter__ = __neg__ = __abs__ = __round__ = __pow__ = _itself
    __add__ = __sub__ = __mul__ = __truediv__ = __lt__ = __le__ = __gt__ = __ge__ = _itself
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = _itself

    def __setattr__(self, name: str, value: Any) -> None:
        pass

    def __exit__(self, *_: Any) -> None:
        pass

    def __index__(self) -> int:
        return 1  # for `int(top)` or `range(top)` after `bottom, top = plt.ylim()`

    __len__ = __index__

    def __format__(self, _: str) -> str:
        return ""

    def __iter__(self) -> Iterator[Any]:
        # `counts, edges, _ = plt.hist(...)` needs as many items as it has names.
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        unpacks = opcode.opname[operation] in ("UNPACK_SEQUENCE", "UNPACK_EX")
        return iter([self] * count if unpacks else [])


class _Drawn(Inert):
    """What a call returns, such as a figure, whose `subplots` gives the axes alone."""

    def subplots(self, *shape: int, **options: Any) -> Any:
        return _subplots(*shape, **options)[1]


INERT, _DRAWN = Inert(), _Drawn()


class _Bar:
    """`tqdm`, which still has to yield the items and to count."""

    write = pandas = _instances = INERT  # called on the class

    def __init__(
        self, iterable: Any = None, desc: str = "", total: Any = None, *_: Any, **options: Any
    ) -> None:
        self.iterable = iterable
        self.total = len(iterable) if total is None and hasattr(iterable, "__len__") else total
        self.n = options.get("initial", 0)

    def __getattr__(self, name: str) -> Any:
        return getattr(INERT, name)

    def __enter__(self) -> "_Bar":
        return self

    def __exit__(self, *_: Any) -> None:
        pass

    def __iter__(self) -> Iterator[Any]:
        for item in self.iterable:
            yield item
            self.n += 1

    def __reversed__(self) -> Iterator[Any]:
        yield from reversed(self.iterable)

    def __len__(self) -> int:
        return len(self.iterable) if hasattr(self.iterable, "__len__") else int(self.total or 0)

    def __bool__(self) -> bool:
        return True

    def update(self, n: float = 1) -> None:
        self.n += n

    def reset(self, total: Any = None) -> None:
        self.n, self.total = 0, self.total if total is None else total


def _subplots(nrows: int = 1, ncols: int = 1, *, squeeze: bool = True, **_: Any) -> Any:
    """The axes come as a real array, since code counts, slices and flattens them."""
    axes = np.empty((nrows, ncols), dtype=object)
    axes.fill(INERT)
    return _DRAWN, axes.squeeze()[()] if squeeze else axes


INERT_BUILTINS = dict.fromkeys(("help", "breakpoint"), INERT)
NOTEBOOK_BUILTINS = dict.fromkeys(("get_ipython", "display"), INERT)
# The few calls whose results the code around them depends on.
_WORKING: dict[str, Any] = {
    **dict.fromkeys(("tqdm", "tqdm_notebook", "tqdm_gui"), _Bar),
    **dict.fromkeys(("trange", "tnrange"), lambda *bounds, **_: _Bar(range(*bounds))),
    "tenumerate": lambda iterable, start=0, **_: enumerate(iterable, start),
    "tzip": lambda *iterables, **_: zip(*iterables, strict=False),
    "product": lambda *iterables, repeat=1, **_: itertools.product(*iterables, repeat=repeat),
    "tmap": lambda *arguments, **_: map(*arguments),
    "subplots": _subplots,
}


def inert_module(name: str) -> ModuleType:
    module = ModuleType(name)
    vars(module).update(__getattr__=INERT.__getattr__, __all__=_STARRED.split())
    if name == "pylab":
        numbers = _pylab_numbers()
        vars(module).update(numbers, __all__=[*module.__all__, *numbers, "plt"])
    return module


def _pylab_numbers() -> dict[str, Any]:
    """Besides plotting, pylab passes on numpy's names, but for some that hide a builtin."""
    names: dict[str, Any] = {"np": np}
    for source in ("numpy", "numpy.fft", "numpy.random", "numpy.linalg"):
        exec(f"from {source} import *", {}, names)
    kept = ("abs", "bool", "bytes", "max", "min", "pow", "round")
    return names | {name: vars(builtins)[name] for name in kept}
