"""Stand-ins for plotting, progress bars and notebook services: every call does nothing."""

import opcode
import sys
from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import Any

INERT_PACKAGES = frozenset(
    {"matplotlib", "mpl_toolkits", "seaborn", "plotly", "tqdm"}
    | {"IPython", "ipywidgets", "google", "grader"}
)


class Inert:
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return _PROGRESS_BARS.get(name, INERT)

    def _itself(self, *_: Any, **__: Any) -> Any:
        return self

    __call__ = __getitem__ = __setitem__ = __enter__ = __neg__ = _itself
    __add__ = __sub__ = __mul__ = __truediv__ = _itself
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = _itself

    def __setattr__(self, name: str, value: Any) -> None:
        pass

    def __exit__(self, *_: Any) -> None:
        pass

    def __iter__(self) -> Iterator[Any]:
        # `figure, (left, right) = plt.subplots(1, 2)` needs as many items as it has names.
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        return iter([self] * count if operation == opcode.opmap["UNPACK_SEQUENCE"] else [])


class _Bar(Inert):
    """`tqdm(iterable)`, which still has to yield the items."""

    iterable: Any

    def __init__(self, iterable: Iterable[Any] = ()) -> None:
        vars(self)["iterable"] = iterable

    def __call__(self, iterable: Iterable[Any] = (), *_: Any, **__: Any) -> "_Bar":
        return _Bar(iterable)

    def __iter__(self) -> Iterator[Any]:
        yield from self.iterable

    def __len__(self) -> int:
        return len(self.iterable)


def _range_bar(*bounds: int, **_: Any) -> _Bar:
    return _Bar(range(*bounds))


INERT = Inert()
_PROGRESS_BARS = {
    "tqdm": _Bar(),
    "tqdm_notebook": _Bar(),
    "trange": _range_bar,
    "tnrange": _range_bar,
    "tenumerate": lambda iterable, start=0, **_: enumerate(iterable, start),
}


def inert_module(name: str) -> ModuleType:
    module = ModuleType(name)
    vars(module)["__getattr__"] = INERT.__getattr__
    return module
