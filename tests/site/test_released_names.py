"""Each line of tests/data/released-names.txt is a released module and the names promised in it."""

import subprocess
import sys
from importlib import import_module

from compat.aliases import ALIASES
from tests.support.server import ROOT, clean_environment

RELEASED = [
    line.split() for line in (ROOT / "tests/data/released-names.txt").read_text().splitlines()
]


def test_every_released_path_imports_and_has_its_promised_names():
    modules = {path: import_module(path) for path, *_ in RELEASED}
    assert [(p, n) for p, *names in RELEASED for n in names if not hasattr(modules[p], n)] == []
    assert ALIASES.keys() <= modules.keys()


def test_a_moved_module_is_one_module_under_both_paths():
    from game import log

    assert log is import_module("game.play.log")
    assert log.__spec__.name == "game.play.log"


def test_the_rules_import_by_an_old_path_without_django():
    program = "import sys, game.engine.deal_file; sys.exit('django' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, env=clean_environment(), check=True)
