"""Keeps released import paths working. Each of our packages imports this first."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pkgutil import resolve_name
from types import ModuleType

from compat.aliases import ALIASES, RENAMED


class AliasImporter(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in ALIASES else None

    def exec_module(self, module: ModuleType) -> None:
        moved = sys.modules[module.__name__] = import_module(ALIASES[module.__name__])
        for old_name, place in RENAMED.get(module.__name__, {}).items():
            setattr(moved, old_name, resolve_name(place))


sys.meta_path.append(AliasImporter())
