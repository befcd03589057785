"""Which files a backup may replace, and which automatic ones go."""

import os
import shutil
import sqlite3
from contextlib import closing
from datetime import date, timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from players.models import Player
from pyramide_site.models import CookiePrefix
from pyramide_site.operations import backup_files, backups
from storage import jobs
from storage.models import Chore
from tests.support.jobs import do_jobs

TODAY = date(2026, 6, 10)
on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="These are about the file.")


@pytest.fixture
def folder(transactional_db, settings, tmp_path):
    settings.DATA_DIR, settings.BACKUP_DIR = tmp_path, tmp_path / "daily-backups"
    settings.BACKUP_DIR.mkdir()
    (tmp_path / "backups").mkdir()
    CookiePrefix.stored()
    return tmp_path


def stand_in(path, site=None, joined_at="2020-01-01"):
    """As much of a backup as says whose it is."""
    with closing(sqlite3.connect(path)) as file, file:
        site = site or CookiePrefix.stored()
        file.execute("CREATE TABLE pyramide_site_cookieprefix AS SELECT ? AS text", [site])
        file.execute("CREATE TABLE players_player AS SELECT ? AS joined_at", [joined_at])
    return path


def daily(days_ago, **whose):
    return stand_in(backup_files.daily_path(TODAY - timedelta(days=days_ago)), **whose)


@on_sqlite
@pytest.mark.postgres
def test_only_the_sites_own_backup_or_an_empty_file_is_replaced(folder):
    Player.objects.create(guest_key="x")
    (own := folder / "own").touch()
    for _ in range(2):
        call_command("backup", own)
    (letter := folder / "letter.txt").write_text("Kære mormor")
    with closing(sqlite3.connect(twin := shutil.copy(own, folder / "twin"))) as database:
        database.execute("PRAGMA journal_mode=WAL")
    for other in (letter, twin, stand_in(folder / "theirs", site="pyramide_0_")):
        content = other.read_bytes()
        with pytest.raises(CommandError, match="is not a backup of this site"):
            call_command("backup", other)
        assert other.read_bytes() == content


@on_sqlite
@pytest.mark.postgres
def test_an_emptied_site_does_not_replace_its_backup(folder):
    Player.objects.create(guest_key="x")
    call_command("backup", folder / "own")
    Player.objects.all().delete()
    Player.objects.create(guest_key="newcomer")
    with pytest.raises(CommandError, match="has none of them left"):
        call_command("backup", folder / "own")


@on_sqlite
def test_a_backup_that_fails_its_check_replaces_nothing(folder, monkeypatch):
    call_command("backup", own := folder / "own")
    content = own.read_bytes()
    monkeypatch.setattr(os, "fsync", lambda file: os.pwrite(file, b"ruin" * 5000, 8192))
    with pytest.raises(CommandError, match="did not pass its check"):
        backups.write(own)
    assert own.read_bytes() == content


@on_sqlite
def test_a_site_whose_only_guest_signs_up_is_not_taken_for_an_emptied_one(folder, guest):
    guest.post("/play/new/")
    call_command("backup", folder / "own")
    guest.sign_up("Inge")
    call_command("backup", folder / "own")
    assert backup_files._read(folder / "own", "SELECT name FROM players_player") == "Inge"


def test_the_one_to_restore_is_the_sites_latest_and_never_a_neighbours(
    folder, settings, tmp_path_factory
):
    settings.BACKUP_DIR = tmp_path_factory.mktemp("shared")
    backup_files.note_site()
    daily(2)
    daily(0, site="pyramide_0_")
    upgrade = stand_in(folder / "backups" / "2026-06-09-200000-before-migrating.sqlite3")
    stand_in(folder / "backups" / "2026-06-09-210000-before-restoring.sqlite3")
    assert (backup_files.best_to_restore(), backup_files.of_earlier_sites()) == (upgrade, [])


def test_a_copy_of_the_site_leaves_the_originals_backups_alone(folder, settings, clock):
    backup_files.stamp(original := daily(45))
    settings.SECRET_KEY = "another key"
    assert backup_files.expired() == [original]
    settings.DATA_DIR = folder / "staging"
    assert backup_files.expired() == []


def test_rotation_spares_other_sites_and_what_an_emptied_site_has_lost(folder, settings):
    settings.BACKUPS_KEPT = 2
    now = {"joined_at": "2026-01-01"}
    spared = [daily(9, site="pyramide_0_"), daily(8), daily(1, **now)]
    daily(2, **now)
    daily(-3, **now)
    backup_files.rotate(latest := daily(0, **now))
    assert {*settings.BACKUP_DIR.iterdir()} == {*spared, latest}


def test_a_clock_that_is_years_behind_deletes_none(folder, settings, clock):
    settings.BACKUPS_KEPT = 1
    real = daily(-3000)
    backup_files.rotate(daily(0))
    do_jobs("expire backups")
    assert real.exists()


def test_a_clock_that_has_just_jumped_ahead_deletes_none(folder, machine):
    backup = daily(1)
    machine.set_clock(days=400)
    do_jobs("expire backups")
    assert backup.exists()


def test_every_automatic_backup_expires_even_with_daily_ones_off(folder, settings, clock):
    occasional = f"{folder}/backups/{{}}-120000-{{}}.sqlite3".format
    kept = [
        daily(28),
        daily(40, site="pyramide_0_"),
        stand_in(folder / "backups" / "2020-01-01-my-own.sqlite3"),
        stand_in(folder / occasional(TODAY, "before-migrating")),
    ]
    daily(29)
    stand_in(occasional("2026-05-01", "before-restoring"))
    (folder / (occasional("2026-05-01", "damaged") + "-wal")).write_text("ruin")
    (draft := folder / "backups" / ".x.sqlite3.draft-killed").mkdir()
    os.utime(draft, (0, 0))
    settings.SECRET_KEY = "a new key"
    do_jobs("expire backups")
    assert {*folder.glob("*backups/*")} == {*kept}


def test_a_site_that_has_been_off_is_backed_up_before_its_last_backups_expire(folder, settings):
    settings.BACKUPS_KEPT = 7
    Player.objects.create(guest_key="x")
    Chore.objects.create(name="backup", failure="The disk is full.")
    stand_in(backup_files.daily_path("2020-01-01"))
    assert (jobs.TASKS["backup"].due(), jobs.TASKS["expire backups"].due()) == (["daily"], [])


@pytest.mark.postgres
def test_the_days_backup_is_not_made_again_after_a_restore(folder, settings, clock):
    settings.BACKUPS_KEPT = 7
    Player.objects.create(guest_key="x", joined_at=timezone.now())
    content = (today := daily(0)).read_bytes()
    do_jobs("backup")
    assert (today.read_bytes(), jobs.TASKS["backup"].due()) == (content, [])
