"""A restore while the site is serving."""

import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext

import psycopg
import pytest

from tests.support.deals import ORDINARY
from tests.support.stored import command, query
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

WAITING = "SELECT count(DISTINCT pid) FROM pg_locks WHERE NOT granted AND mode = '{}'"


def check_a_restore_during_play(server, visit, file, meanwhile=lambda *_: nullcontext()):
    bot = visit(server)
    board = bot.deal(ORDINARY).play("draw")
    command(server, "backup", file)
    board.play("draw", "draw")
    (newer := visit(server)).post("/clubs/", name="Hemmelig", nickname="Ny")
    watcher = newer.watch()
    highest = "SELECT (SELECT max(id) FROM players_player), (SELECT max(id) FROM leaderboard_club)"
    (used,) = query(server, highest)

    with ThreadPoolExecutor(1) as thread:
        with meanwhile(bot, board):
            restoring = thread.submit(command, server, "restore", file)
            assert (board.close_code(), watcher.close_code()) == (4502, 4502)
        restoring.result()
    eventually(lambda: all(server.get("/readyz").is_success for _ in range(10)))  # Each worker.

    assert bot.sit(board.path).play("p24").status["moves"] == 2
    visit(server).post("/clubs/", name="Senere", nickname="Næste")
    (now,) = query(server, highest)
    assert (now[0] > used[0], now[1] > used[1]) == (True, True)
    (kept,) = (server.folder / "backups").iterdir()
    with closing(sqlite3.connect(kept)) as before:
        assert before.execute("SELECT count(*) FROM game_logrow").fetchone() == (3,)


def test_a_restore_closes_every_socket_uses_no_id_twice_and_keeps_what_was_there(
    serve, visit, tmp_path
):
    check_a_restore_during_play(serve(), visit, tmp_path / "file")


@contextmanager
def in_a_transaction_that_it_would_deadlock_with(bot, board):
    """The restore gives way, and players are told of it for as long."""
    server = bot.server
    with psycopg.connect(server.settings["DATABASE_URL"]) as other:
        other.execute("LOCK storage_submission IN ROW EXCLUSIVE MODE")
        yield
        eventually(lambda: query(server, WAITING.format("AccessExclusiveLock"))[0][0], 90)
        page, ready = bot.get("/"), server.get("/readyz")
        assert (page.status_code, "being restored" in page.text) == (503, True)
        assert (ready.status_code, ready.text) == (503, "restoring a backup\n")
        assert bot.connect(board.path).close_code() == 4502
        other.execute("LOCK game_game IN ROW EXCLUSIVE MODE")


def test_so_does_one_on_postgresql_with_two_workers_and_a_transaction_in_its_way(
    serve, visit, services, tmp_path
):
    server = serve("--workers", "2", **services)
    meanwhile = in_a_transaction_that_it_would_deadlock_with
    check_a_restore_during_play(server, visit, tmp_path / "file", meanwhile)


def test_a_server_that_slept_through_it_closes_its_sockets_and_spoils_no_log(
    serve, visit, tmp_path
):
    server = serve()
    board = (bot := visit(server)).deal(ORDINARY).play("draw")
    command(server, "backup", tmp_path / "file")
    board.play("draw", "draw")
    watcher = bot.watch()
    path = server.folder / "pyramidekabale.sqlite3"
    with closing(sqlite3.connect(path, isolation_level=None, timeout=30)) as other:
        other.execute("BEGIN IMMEDIATE")  # Or it might be stopped while it holds that lock.
        server.process.send_signal(signal.SIGSTOP)
    try:
        command(server, "restore", tmp_path / "file")
        board.raw.send(board.message("draw", 4))
    finally:
        server.process.send_signal(signal.SIGCONT)
    assert (board.close_code() in (4401, 4502), watcher.close_code()) == (True, 4502)
    assert query(server, 'SELECT "index" FROM game_logrow') == [(0,)]


def test_a_backup_begun_during_a_restore_has_every_player(serve, visit, services, tmp_path):
    server = serve(**services)
    for _ in range(5):
        visit(server).post("/play/new/")
    server.stop()
    with ThreadPoolExecutor(1) as thread:
        with psycopg.connect(services["DATABASE_URL"]) as restore:
            restore.execute("CREATE TEMPORARY TABLE kept AS SELECT * FROM players_player")
            restore.execute("TRUNCATE players_player CASCADE")
            backing_up = thread.submit(command, server, "backup", tmp_path / "file")
            eventually(lambda: query(server, WAITING.format("AccessShareLock"))[0][0], 90)
            restore.execute("INSERT INTO players_player SELECT * FROM kept")
        backing_up.result()
    with closing(sqlite3.connect(tmp_path / "file")) as backup:
        assert backup.execute("SELECT count(*) FROM players_player").fetchone() == (5,)
