"""The daily backup and pruning."""

import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from io import StringIO
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from players.models import Player
from pyramide_site.operations import backup_files, backups
from storage import jobs
from storage.models import Chore
from tests.support.deals import QUICK
from tests.support.jobs import do_jobs
from tests.support.server import run_command
from tests.support.stored import backed_up, deal_quick_daily, query
from tests.support.visitors import copenhagen
from tests.support.waiting import eventually

DONE = "SELECT name FROM storage_chore WHERE done_at IS NOT NULL ORDER BY done_at"


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def complaint_of_doctor(server):
    result = run_command(server.folder, "doctor", **server.settings)
    assert result.returncode == 1
    return result.stdout.decode()


def restart(server, **settings):
    server.stop()
    server.settings |= settings
    server.start()


def ask_for_a_backup(server):
    """As each process does when it finds one due. Returns when the job is done."""
    job = "(task, argument, turn, due_at, runs) VALUES ('backup', 'daily', 0, '2020-01-01', 0)"
    query(server, f"INSERT INTO storage_job {job} ON CONFLICT DO NOTHING")
    eventually(lambda: not query(server, "SELECT 1 FROM storage_job WHERE task = 'backup'"), 300)


def test_two_workers_make_one_backup_a_day(serve, services):
    deal_quick_daily(SimpleNamespace(settings=services))  # An empty site is not backed up.
    server = serve("--workers", "2", PYRAMIDE_BACKUPS_KEPT="7", **services)
    eventually(lambda: query(server, DONE), patience=300)  # Its process has low priority.
    (backup,) = (server.folder / "daily-backups").iterdir()
    written, done = backup.stat().st_mtime_ns, query(server, "SELECT * FROM storage_chore")
    ask_for_a_backup(server)
    assert [each.stat().st_mtime_ns for each in backup.parent.iterdir()] == [written]
    assert query(server, "SELECT * FROM storage_chore") == done
    assert "It opens" in run_command(server.folder, "doctor", **server.settings).stdout.decode()
    with closing(sqlite3.connect(backup)) as file:
        assert file.execute("SELECT deal FROM leaderboard_daily").fetchall() == [(QUICK,)]


@pytest.mark.slow
def test_the_stated_number_is_kept_and_pruning_waits_to_be_asked(serve, visit):
    server = serve()
    visit(server).post("/play/new/")
    query(server, "UPDATE players_player SET last_seen = '2020-01-01'")
    first = backed_up(server, PYRAMIDE_BACKUPS_KEPT="2")
    folder, today, day = first.parent, first.name, backups.day_of(timezone.now())
    older, old = (f"{day - timedelta(days=ago)}{today[10:]}" for ago in (2, 1))
    shutil.copy(first, folder / older)
    first.rename(folder / old)
    others = ["2020-01-01-0ther000.sqlite3", "draft-of-my-thesis"]
    for name in others:
        (folder / name).touch()
    (folder / f".{older}.draft-killed").mkdir()
    query(server, "DELETE FROM storage_chore")
    ask_for_a_backup(server)
    assert names_in(folder) == sorted([old, today, *others])
    assert query(server, "SELECT 1 FROM players_player")
    restart(server, PYRAMIDE_PRUNE_DAILY="1")
    eventually(lambda: not query(server, "SELECT 1 FROM players_player"), patience=90)

    (folder / today).write_bytes((folder / today).read_bytes()[:20_000])
    assert "doesn't open" in complaint_of_doctor(server)
    (folder / today).unlink()
    assert f"{today} is missing" in complaint_of_doctor(server)
    server.stop()
    (server.folder / "pyramidekabale.sqlite3").unlink()
    assert f"restore {folder / old}" in complaint_of_doctor(server)


@pytest.fixture
def backing_up(transactional_db, settings, tmp_path):
    settings.BACKUPS_KEPT, settings.BACKUP_DIR = 1, tmp_path
    Player.objects.create(guest_key="x")


def test_a_full_disk_leaves_the_older_one_whole_and_shows_in_doctor(
    backing_up, tmp_path, monkeypatch
):
    (older := backup_files.daily_path("2020-01-01")).write_text("whole")
    monkeypatch.setattr(backups, "SPARE_BYTES", 2 * shutil.disk_usage(tmp_path).total)
    monkeypatch.setattr(backups, "SPARE_SHARE", 2)
    with pytest.raises(OSError, match="is full"):
        do_jobs()
    assert (names_in(tmp_path), older.read_text()) == ([older.name], "whole")
    with pytest.raises(CommandError):
        call_command("doctor", stdout=(report := StringIO()))
    assert "PROBLEM Backups: The last one failed: The disk of" in report.getvalue()


@pytest.mark.parametrize("day", ["2026-06-10", "2026-03-29", "2026-10-25"])
def test_the_next_is_due_at_four_in_the_morning_when_the_clocks_change_too(backing_up, clock, day):
    clock.move_to(copenhagen(f"{day} 03:59"))
    Chore.objects.create(name="backup", done_at=timezone.now() - timedelta(hours=20))
    assert not jobs.TASKS["backup"].due()
    clock.shift(timedelta(minutes=1))
    assert jobs.TASKS["backup"].due()
