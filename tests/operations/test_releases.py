"""Each release's stored site is migrated whole, and the cookies that it set are still recognised.

tests/data/released-cookies.json holds what each release gave two browsers on its stored site, and
the session that it stored. A backup is a SQLite database too, so one dump stands for both.
A start runs the same migrations as a restore, and test_upgrades.py starts on every stored site.
"""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.site.test_cookies import name_of, plant
from tests.support.markup import socket_path
from tests.support.server import DATABASE, ROOT, run_command, template
from tests.support.stored_sites import unpack

RELEASES = json.loads((ROOT / "tests/data/released-cookies.json").read_text())


def store(release, path):
    unpack(ROOT / "tests/data/sites" / release["site"], path)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(
            "INSERT INTO django_session VALUES (?, ?, '2999-01-01')", release["session"]
        )
    return path


def row_counts(path):
    with closing(sqlite3.connect(path)) as database:
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            name: database.execute(f"SELECT count(*) FROM {name}").fetchone()[0]
            for (name,) in tables
        }


def losses(before, path):
    after = row_counts(path)
    return {table: count for table, count in before.items() if after.get(table, 0) < count}


@pytest.mark.parametrize("release", RELEASES.values(), ids=RELEASES)
def test_a_backup_is_restored_whole_and_knows_its_log_in_and_its_guest(
    release, serve, visit, tmp_path
):
    before = row_counts(backup := store(release, tmp_path / "backup"))
    shutil.copy(template() / DATABASE, tmp_path)
    restored = run_command(tmp_path, "restore", backup)
    assert restored.returncode == 0, restored.stderr.decode()
    assert losses(before, tmp_path / DATABASE) == {}

    server = serve(folder=tmp_path, SECRET_KEY=release["secret_key"])
    # The server's jobs may have run by now, and have packed the finished games' rows.
    assert losses(before, tmp_path / DATABASE).keys() <= {"storage_job", "game_logrow"}
    account, guest = visit(server), visit(server)
    plant(account, **release["account"])
    plant(guest, **release["guest"])
    for _ in range(2):  # The second time without the plain cookies.
        assert name_of(account) == "Søren"
        assert guest.sit(socket_path(guest.get("/").text)).status["moves"] == 23
        for bot in (account, guest):
            for name in ("guest", "sessionid", "csrftoken"):
                bot.http.cookies.delete(name)
    assert "You are logged out" in account.post("/accounts/logout/").text
