import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from game.models import LogRow
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.logs import logged
from tests.support.markup import listed
from tests.support.server import DATABASE, run_command
from tests.support.stored import command, query, ready_to_win
from tests.support.stored_sites import SITES, unpack
from tests.support.visitors import play
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


def keep_winning(bot_factory, stop):
    while not stop.is_set():
        bot = bot_factory()
        ready_to_win(bot).play("p0")
        bot.close()


def results(server):
    return query(
        server,
        "SELECT name, ms, moves FROM leaderboard_attempt JOIN players_player ON player_id = "
        "players_player.id WHERE standing = 'ranked' "
        "ORDER BY ms, moves, finished_at, leaderboard_attempt.id",
    )


def check_a_move_under_load(source, target, visit, name, file):
    player = visit(source)
    player.sign_up(name)
    for bot in (player, visit(source)):
        ready_to_win(bot).play("p0")
    unfinished = player.deal(QUICK).play(*QUICK_LINE[:10])
    stop = Event()
    with ThreadPoolExecutor(1) as thread:
        load = thread.submit(keep_winning, lambda: visit(source), stop)
        try:
            command(source, "backup", file)
        finally:
            stop.set()
    load.result()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    command(target, "restore", file)
    eventually(lambda: target.get("/readyz").status_code == 200)
    restored, at_source = results(target), results(source)
    assert 1 < len(restored) <= len(at_source)
    assert restored == [row for row in at_source if row in restored]
    wins = [row for row in logged(target) if row.action == "p0"]
    assert len(wins) == len(restored)  # One moment: no win without its result.
    returning = visit(target)
    returning.log_in(name)
    shown = listed(returning.get("/leaderboard/").text)
    assert [(row.name, row.ms, row.moves) for row in shown] == restored[:50]
    assert returning.sit(unfinished.path).play(*QUICK_LINE[10:-1]).status["moves"] == 15
    assert ready_to_win(visit(target)).play("p0").status["status"] == "won"


def test_a_backup_taken_under_load_restores_to_the_same_standings_on_the_other_database(
    serve, visit, services, tmp_path
):
    on_sqlite, on_postgresql = serve(), serve(**services)
    check_a_move_under_load(on_sqlite, on_postgresql, visit, "Inge", tmp_path / "there")
    check_a_move_under_load(on_postgresql, on_sqlite, visit, "Ole", tmp_path / "back")


def test_a_wrong_file_is_refused_and_changes_nothing(guest, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    good, cut, newer = tmp_path / "good", tmp_path / "cut", tmp_path / "newer"
    game = guest.game_at(f"/play/?deal={QUICK}")
    call_command("backup", good)
    play(game, "draw")
    cut.write_bytes(good.read_bytes()[:30_000])
    (tmp_path / "empty").touch()
    newer.write_bytes(good.read_bytes())
    with closing(sqlite3.connect(newer)) as database, database:
        database.execute(
            "INSERT INTO django_migrations VALUES (999, 'game', '9999_x', '2030-01-01')"
        )
    for arguments, message in [
        (("restore", cut), "is damaged"),
        (("restore", tmp_path / "empty"), "not a backup"),
        (("restore", newer), "newer version"),
        (("restore", tmp_path / "absent"), "No such file"),
        (("backup", connection.settings_dict["NAME"]), "own database"),
    ]:
        with pytest.raises(CommandError, match=message):
            call_command(*arguments)
    assert [row.action for row in LogRow.objects.all()] == ["draw"]


def test_a_folder_with_no_site_is_not_mistaken_for_one(tmp_path):
    result = run_command(tmp_path, "backup", tmp_path / "file")
    assert (result.returncode, (tmp_path / "file").exists()) == (1, False)


def test_a_ruined_database_names_the_remedy_and_is_set_aside_by_it(tmp_path):
    def games_in(path):
        with closing(sqlite3.connect(path)) as database:
            return database.execute("SELECT key FROM game_game ORDER BY key").fetchall()

    backup = unpack(SITES[-1], tmp_path / "file")
    for suffix in ("", "-wal", "-shm"):
        (tmp_path / f"{DATABASE}{suffix}").write_bytes(b"ruin" * 5000)
    assert b"pyramidekabale restore" in run_command(tmp_path, "serve", "--port", 0).stderr
    assert run_command(tmp_path, "restore", backup).returncode == 0
    assert games_in(tmp_path / DATABASE) == games_in(backup) != []
    assert len(list((tmp_path / "backups").glob("*-damaged.sqlite3"))) == 1
