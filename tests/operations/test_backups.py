import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest

from tests.support.deals import ORDINARY, ORDINARY_LINE
from tests.support.logs import logged
from tests.support.markup import listed
from tests.support.server import run_command
from tests.support.stored import command, query, ready_to_win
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


@pytest.mark.parametrize("direction", ["sqlite to postgres", "postgres to sqlite"])
def test_a_backup_taken_under_load_restores_to_the_same_standings(
    serve, visit, services, tmp_path, direction
):
    source, target = serve(), serve(**services)
    if direction.startswith("postgres"):
        source, target = target, source
    inge = visit(source)
    inge.sign_up("Inge")
    ready_to_win(inge).play("p0")
    unfinished = inge.deal(ORDINARY).play(*ORDINARY_LINE[:20])
    file, stop = tmp_path / "site.backup", Event()
    with ThreadPoolExecutor(2) as threads:
        load = [threads.submit(keep_winning, lambda: visit(source), stop) for _ in range(2)]
        try:
            command(source, "backup", file)
        finally:
            stop.set()
    assert [each.result() for each in load] == [None, None]
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    command(target, "restore", file)
    eventually(lambda: target.get("/readyz").status_code == 200)
    restored, at_source = results(target), results(source)
    assert 1 < len(restored) <= len(at_source)
    assert restored == [row for row in at_source if row in restored]
    wins = [row for row in logged(target) if row.action == "p0"]
    assert len(wins) == len(restored)  # One moment: no win without its result.
    returning = visit(target)
    returning.log_in("Inge")
    shown = listed(returning.get("/leaderboard/").text)
    assert [(row.name, row.ms, row.moves) for row in shown] == restored[:50]
    assert returning.sit(unfinished.path).play(*ORDINARY_LINE[20:]).status["status"] == "won"
    assert ready_to_win(visit(target)).play("p0").status["status"] == "won"


def test_a_wrong_file_is_refused_and_changes_nothing(serve, visit, tmp_path):
    server = serve()
    visit(server).deal(ORDINARY).play("draw")
    good, cut, newer = tmp_path / "good", tmp_path / "cut", tmp_path / "newer"
    command(server, "backup", good)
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
        (("backup", server.folder / "pyramidekabale.sqlite3"), "own database"),
    ]:
        result = run_command(server.folder, *arguments)
        assert (result.returncode, message in result.stderr.decode()) == (1, True)
    assert query(server, "SELECT action FROM game_logrow") == [("draw",)]


def test_a_folder_with_no_site_is_not_mistaken_for_one(tmp_path):
    result = run_command(tmp_path, "backup", tmp_path / "file")
    assert (result.returncode, (tmp_path / "file").exists()) == (1, False)


def test_a_ruined_database_names_the_remedy_and_is_set_aside_by_it(serve, visit, tmp_path):
    server = serve()
    visit(server).deal(ORDINARY).play("draw")
    command(server, "backup", tmp_path / "file")
    server.stop()
    for part in server.folder.glob("pyramidekabale.sqlite3*"):
        part.write_bytes(b"ruin" * 5000)
    assert b"pyramidekabale restore" in run_command(server.folder, "serve", "--port", 0).stderr
    command(server, "restore", tmp_path / "file")
    assert query(server, "SELECT action FROM game_logrow") == [("draw",)]
    assert len(list((server.folder / "backups").glob("*-damaged.sqlite3"))) == 1
