"""Open connections fall silent while new ones work, as after a failover behind a proxy."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from tests.support.deals import ORDINARY
from tests.support.logs import logged
from tests.support.markup import listed
from tests.support.relay import Relay
from tests.support.services import PgBouncer
from tests.support.stored import query, ready_to_win
from tests.support.waiting import eventually


@pytest.fixture
def behind_relay(running, services):
    def settings(name, service):
        relay = running.enter_context(Relay(service.port))
        url = services[name].replace(f":{service.port}/", f":{relay.port}/")
        return relay, services | {name: url}

    return settings


def resend_until_acknowledged(board, move):
    def is_acknowledged():
        board.send(board.message(move, board.counter + 1))
        return board.status["acked"] > board.counter

    eventually(is_acknowledged, patience=60)
    board.counter += 1


def test_moves_resume_by_themselves_and_none_is_doubled(serve, visit, behind_relay, postgres):
    relay, settings = behind_relay("DATABASE_URL", postgres)
    server = serve(**settings)
    free, daily = visit(server).deal(ORDINARY).play("draw"), ready_to_win(visit(server))
    relay.fall_silent()
    assert server.get("/readyz").text == "database unreachable\n"
    with ThreadPoolExecutor() as threads:
        list(threads.map(resend_until_acknowledged, (free, daily), ("draw", "p0")))
    assert (free.status["moves"], daily.status["status"]) == (2, "won")
    assert len(logged(server)) == 2 + 16
    eventually(lambda: server.get("/readyz").status_code == 200)


def test_a_win_that_is_cut_off_halfway_leaves_no_lock_behind(
    serve, visit, behind_relay, postgres, services
):
    relay, settings = behind_relay("DATABASE_URL", postgres)
    server = serve(**settings)
    board = ready_to_win(visit(server))
    with psycopg.connect(services["DATABASE_URL"]) as other:
        other.execute("LOCK leaderboard_band")
        board.raw.send(board.message("p0", board.counter + 1))
        eventually(lambda: query(server, "SELECT 1 FROM pg_locks WHERE NOT granted"))
        relay.fall_silent()
    resend_until_acknowledged(board, "p0")
    assert [row.moves for row in listed(server.get("/leaderboard/").text)] == [16]


def test_a_query_that_is_given_up_while_it_waits_for_a_lock_ends(serve, visit, services):
    server = serve(**services)
    board = visit(server).deal(ORDINARY)
    waiting = "SELECT pid FROM pg_stat_activity WHERE query LIKE 'INSERT INTO game_logrow%'"
    with psycopg.connect(services["DATABASE_URL"]) as other:
        other.execute("LOCK game_logrow")
        board.raw.send(board.message("draw", 1))
        eventually(lambda: query(server, waiting))
        (first, *_) = query(server, waiting)
        eventually(lambda: first not in query(server, waiting))


def test_a_win_appears_live_on_another_process_and_pushes_resume_by_themselves(
    serve, visit, behind_relay, redis
):
    relay, settings = behind_relay("REDIS_URL", redis)
    first, second = serve(count=2, **settings)
    watcher = visit(second).watch()
    watcher.receive()
    eventually(lambda: second.get("/readyz").status_code == 200)
    ready_to_win(visit(first)).play("p0")
    watcher.until(lambda: listed(watcher.regions["standings"]))
    assert [row.moves for row in listed(watcher.regions["standings"])] == [16]
    relay.fall_silent()
    assert second.get("/readyz").text == "redis unreachable\n"
    for wins in (2, 3):
        ready_to_win(visit(first)).play("p0")
        watcher.until(lambda wins=wins: len(listed(watcher.regions["standings"])) == wins)
    eventually(lambda: second.get("/readyz").status_code == 200)


def test_behind_pgbouncer_two_starts_migrate_once_and_leave_no_lock(
    serve, visit, services, postgres, running
):
    bouncer = running.enter_context(PgBouncer(postgres))
    url = postgres.new_database().replace(f":{postgres.port}/", f":{bouncer.port}/")
    first, second = serve(count=2, **services | {"DATABASE_URL": url})
    assert (first.log + second.log).count("Migrated the database") == 1
    assert query(first, "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'") == [(0,)]
    assert ready_to_win(visit(second)).play("p0").status["status"] == "won"
