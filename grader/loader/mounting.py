"""Importing one package from a folder, without putting the folder on the import path."""

import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path


def mount(package: str, folder: str) -> None:
    present = getattr(sys.modules.get(package), "__path__", [])
    if [Path(entry) for entry in present] == [Path(folder, package)]:
        return
    for name in [name for name in sys.modules if name.partition(".")[0] == package]:
        del sys.modules[name]
    spec = PathFinder.find_spec(package, [folder])
    if spec is None or spec.origin is None or spec.loader is None:
        raise ModuleNotFoundError(f"{Path(folder, package, '__init__.py')} is missing")
    sys.modules[package] = module = module_from_spec(spec)
    spec.loader.exec_module(module)
