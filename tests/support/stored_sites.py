"""Each file in tests/data/sites is a site as some version stored it. See docs/developing.md."""

import sqlite3
from contextlib import closing

from tests.support.server import ROOT, run_command

SITES = sorted((ROOT / "tests" / "data" / "sites").glob("*.sql"))


def unpack(dump, path):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(dump.read_text("utf-8"))
    return path


def succeed(folder, *command, **settings):
    result = run_command(folder, *command, **settings)
    assert result.returncode == 0, result.stderr.decode()
