"""Each line of tests/data/released-names.txt is a released module and the names promised in it."""

import re
import subprocess
import sys
from pkgutil import resolve_name

from tests.support.server import ROOT, clean_environment

RELEASED = [
    line.split() for line in (ROOT / "tests/data/released-names.txt").read_text().splitlines()
]
DOCUMENTED = [
    re.findall("`(.+?)`", line)
    for line in (ROOT / "docs/python.md").read_text().splitlines()
    if line.startswith("| `")
]


def exists(path):
    try:
        resolve_name(path)
    except (ImportError, AttributeError):
        return False
    return True


def test_every_released_name_is_still_at_its_path(settings, tmp_path):
    settings.STATIC_ROOT = tmp_path  # The ASGI application expects the folder that `serve` makes.
    paths = [f"{module}:{name}" for module, *names in RELEASED + DOCUMENTED for name in names]
    assert [path for path in paths if not exists(path)] == []


def test_the_engine_and_the_solver_import_without_django():
    pure = [module for module, *_ in RELEASED if module.startswith(("game.engine", "game.solver"))]
    program = f"import sys, {', '.join(pure)}; sys.exit('django' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, env=clean_environment(), check=True)
