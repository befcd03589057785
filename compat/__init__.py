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
        sources = ALIASES[module.__name__].split()
        if len(sources) == 1 and "=" not in sources[0]:
            sys.modules[module.__name__] = import_module(sources[0])
            return
        for source in sources:
            old_name, _, place = source.rpartition("=")
            found = resolve_name(place)
            names = {old_name: found} if old_name else vars(found)
            vars(module).update({k: v for k, v in names.items() if not k.startswith("_")})


sys.meta_path.append(AliasImporter())
