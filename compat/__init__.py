"""Keeps released import paths working. Each of our packages imports this first."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pkgutil import resolve_name
from types import ModuleType

from compat.aliases import ALIASES


class AliasImporter(MetaPathFinder, Loader):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in ALIASES else None

    def exec_module(self, module: ModuleType) -> None:
        alias = ALIASES[module.__name__]
        if isinstance(alias, str):
            sys.modules[module.__name__] = import_module(alias)  # One module under both names.
            return
        path, renamed = alias
        vars(module).update({k: v for k, v in vars(import_module(path)).items() if k[0] != "_"})
        for old, new in renamed.items():
            setattr(module, old, resolve_name(new if ":" in new else f"{path}:{new}"))


sys.meta_path.append(AliasImporter())
