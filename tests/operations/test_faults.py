import resource
import sys

import pytest

from tests.support.deals import ORDINARY, QUICK
from tests.support.markup import listed
from tests.support.processes import kill
from tests.support.stored import query, ready_to_win
from tests.support.waiting import eventually


def is_acknowledged(board, move):
    """Sends the next input once, as the page does each time it resends."""
    board.send(board.message(move, board.counter + 1))
    return board.status["acked"] > board.counter


def test_without_redis_from_the_start_or_later_games_go_on_and_pushes_return_by_themselves(
    serve, visit, services, redis
):
    def wait_for_wins(count):
        watcher.until(lambda: len(listed(watcher.regions.get("standings", ""))) == count)

    redis.stop()
    first, second = serve(count=2, **services)
    watcher = visit(second).watch()
    ready_to_win(visit(first)).play("p0")
    redis.start()
    wait_for_wins(1)

    leaver = visit(second)
    leaver.sign_up("Inge")
    abandoned = leaver.deal(QUICK)
    redis.stop()

    assert (first.get("/readyz").text, first.get("/healthz").text) == (
        "redis unreachable\n",
        "ok\n",
    )
    winner = visit(first)
    winner.sign_up("Åse")
    assert ready_to_win(winner).play("p0").status["status"] == "won"
    names = [row.name for row in listed(visit(second).get("/leaderboard/").text)]
    assert (len(names), "Åse" in names) == (2, True)
    leaver.server = first
    leaver.post("/accounts/logout/")

    redis.start()
    wait_for_wins(2)
    assert abandoned.close_code() == 4401
    ready_to_win(visit(first)).play("p0")
    wait_for_wins(3)
    eventually(lambda: first.get("/readyz").status_code == 200)


def test_without_the_database_a_move_waits_and_then_play_resumes(serve, visit, services, postgres):
    server = serve(**services)
    bot = visit(server)
    board = ready_to_win(bot)
    postgres.stop()
    for move in ("draw", "p0"):
        assert not is_acknowledged(board, move)
        assert (board.said, board.status["moves"]) == (
            "Your move is not saved yet. We keep trying.",
            15,
        )
    page = bot.get("/")
    assert (page.status_code, "Your moves so far are saved" in page.text) == (503, True)
    assert server.get("/readyz").text == "database unreachable\n"
    assert bot.connect(f"{board.path}?page=12345678").close_code() == 4503

    postgres.start()
    eventually(lambda: is_acknowledged(board, "p0"))
    assert (board.status["status"], board.said) == ("won", "")

    postgres.stop()
    postgres.start()
    assert len(listed(bot.get("/leaderboard/").text)) == 1  # At the first try.


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can limit another process.")
def test_on_a_full_disk_a_move_waits_and_then_play_resumes(serve, visit):
    server = serve()
    board = visit(server).deal(ORDINARY).play("draw")
    full = 4096  # Less than a commit needs, even when a checkpoint lets the WAL begin again.
    _, most = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (full, most))
    assert not is_acknowledged(board, "p24")
    assert "not saved yet" in board.said
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (most, most))
    assert board.play("p24").status["moves"] == 2
    assert query(server, 'SELECT action FROM game_logrow ORDER BY "index"') == [("draw",), ("p24",)]


def test_a_dead_solver_process_is_replaced(site, bot):
    board = bot.deal(QUICK).play("hint", "draw")
    solvers = site.solver_processes()
    assert solvers
    kill(*solvers)
    assert board.play("hint").status["hint"] == ["p27"]
