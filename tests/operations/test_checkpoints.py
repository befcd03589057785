"""SQLite before 3.51.3 can lose commits when a checkpoint runs beside a write."""

import sqlite3
import time
from contextlib import closing

import pytest
from django.db import connection

from storage import sqlite
from storage.models import Chore
from tests.support.waiting import eventually

BALLAST = 5_000_000  # Bytes, and more than SQLite lets its WAL hold by default.


@pytest.mark.slow
def test_a_server_checkpoints_but_never_while_another_process_is_writing(serve):
    path = serve().folder / "pyramidekabale.sqlite3"
    with closing(sqlite3.connect(path, isolation_level=None)) as writer:
        writer.execute("PRAGMA wal_autocheckpoint=0")
        for attempt in range(5):
            writer.execute(f"CREATE TABLE ballast_{attempt} AS SELECT zeroblob({BALLAST})")
            writer.execute("BEGIN IMMEDIATE")
            if (size := path.stat().st_size) < (attempt + 1) * BALLAST:
                break
            writer.execute("COMMIT")  # A checkpoint came between the two.
        time.sleep(2.5)  # Two are due meanwhile.
        assert path.stat().st_size == size
        writer.execute("COMMIT")
        eventually(lambda: path.stat().st_size >= size + BALLAST)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It is SQLite's own.")
def test_no_commit_checkpoints_by_itself(db):
    assert connection.cursor().execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It is SQLite's own.")
def test_only_a_commit_is_followed_by_a_checkpoint(transactional_db, monkeypatch):
    made, version = [], None
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as second:
        monkeypatch.setattr(sqlite, "_second_connection", lambda _path: second)
        monkeypatch.setattr(sqlite, "checkpoint", lambda: made.append(tick))
        for tick in range(5):
            if tick == 3:
                Chore.objects.create(name="written")
            version = sqlite.checkpoint_if_written(version)
    assert made == [0, 3]
