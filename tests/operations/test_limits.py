import json
from contextlib import suppress

import httpx
import pytest
from websockets.exceptions import ConnectionClosed

from leaderboard.dailies import days
from realtime import limits
from tests.support.deals import ORDINARY, QUICK
from tests.support.server import ROOT, Server
from tests.support.services import free_port
from tests.support.stored import deal_quick_daily
from tests.support.visitors import deal_daily
from tests.support.waiting import eventually

METRICS_PORT = free_port()
LOW = {
    "MOVES_PER_GAME": 5,
    "SOCKETS_PER_PLAYER": 2,
    "SOCKETS_PER_ADDRESS": 4,
    "NEW_GUESTS": 2,
    "NEW_GAMES": 4,
    "SOLVER_JOBS": 2,
    "MESSAGES_PER_SECOND": 1,
    "MESSAGE_BURST": 10,
}


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    settings = {f"PYRAMIDE_LIMIT_{name}": str(most) for name, most in LOW.items()}
    settings |= {
        "PYRAMIDE_TRUSTED_PROXIES": "127.0.0.1",
        "PYRAMIDE_METRICS_PORT": str(METRICS_PORT),
    }
    with Server(tmp_path_factory.mktemp("strict"), **settings) as server:
        deal_quick_daily(server)  # So that no job keeps a solver busy.
        yield server


@pytest.fixture
def neighbour(strict, visit, addresses=iter(range(1, 250))):  # noqa: B008
    """Makes players who share an address with each other and with no other test."""
    headers = {"X-Forwarded-For": f"127.9.9.{next(addresses)}"}
    return lambda: visit(strict, headers=headers)


def metric(name):
    lines = httpx.get(f"http://127.0.0.1:{METRICS_PORT}/metrics", trust_env=False).text.splitlines()
    return next(float(line.split()[-1]) for line in lines if line.startswith(name + " "))


def test_a_game_has_only_so_many_moves(neighbour):
    board = neighbour().deal(ORDINARY).play(*["draw"] * 6)
    assert (board.status["moves"], "start a new one" in board.said) == (5, True)


def test_a_player_and_an_address_have_only_so_many_sockets(neighbour):
    bot = neighbour()
    boards = [bot.deal(QUICK), bot.deal(QUICK)]
    assert bot.connect(f"{boards[0].path}?page=12345678").close_code() == 4429
    watchers = [neighbour().watch() for _ in range(2)]
    for each in watchers:
        each.receive()  # By then it has been counted.
    assert neighbour().watch().close_code() == 4429
    for each in (*boards, *watchers):
        each.raw.close()
    eventually(lambda: metric("pyramide_sockets") == 0)
    assert bot.sit(boards[0].path).play("draw").status["moves"] == 1


def test_an_address_has_only_so_many_new_guests_and_the_known_ones_play_on(
    neighbour, strict, visit
):
    first, _ = neighbour(), neighbour().post("/solve/", deal=QUICK)
    first.post("/solve/", deal=QUICK)
    refusal = neighbour().post("/solve/", deal=QUICK)
    assert (refusal.status_code, refusal.headers["retry-after"]) == (429, "600")
    assert "Many new players" in refusal.text
    assert first.deal(QUICK).play("draw").status["moves"] == 1
    assert neighbour().press_start().status["status"] == "playing"
    assert visit(strict).post("/solve/", deal=QUICK).status_code == 200


def test_an_address_has_only_so_many_new_games_and_keeps_the_last(neighbour):
    bot = neighbour()
    pages = [bot.post("/solve/", deal=QUICK) for _ in range(5)]
    assert [page.status_code for page in pages] == [200, 200, 200, 200, 429]
    assert pages[3].url.path.split("/")[2] in bot.get("/").text
    assert bot.connect("/ws/start/guide/?page=12345678").close_code() == 4429
    assert neighbour().press_start().status["status"] == "playing"


def test_a_refused_hint_costs_nothing(neighbour):
    board = neighbour().deal(QUICK).play("hint", "draw", "hint", "draw", "hint")
    assert (board.status["moves"], "cost you nothing" in board.said) == (4, True)


def test_too_many_messages_are_refused_and_a_flood_is_cut_off(neighbour):
    board = neighbour().deal(QUICK)
    while "too quick" not in board.said:
        board.send("ping")
    assert len(board.frames) > 10
    board.send(board.message("draw", 1))
    with suppress(ConnectionClosed):
        for _ in range(100):
            board.raw.send("ping")
    assert board.close_code() == 4429
    assert metric('pyramide_refusals_total{limit="MESSAGES_PER_SECOND"}') > 0


def test_metrics_count_moves_and_are_not_on_the_public_port(neighbour):
    bot, before = neighbour(), metric("pyramide_moves_total")
    bot.deal(QUICK).play("draw", "hint")
    assert metric("pyramide_moves_total") == before + 2
    assert metric("pyramide_commit_seconds_count") >= 2
    assert metric("pyramide_solver_queue") == 0
    assert bot.get("/metrics").status_code == 404


def test_by_default_a_burst_of_resent_inputs_gets_through(bot):
    board = bot.deal(ORDINARY)
    for counter in range(1, 251):
        board.raw.send(json.dumps({"n": counter, "acked": 0, "do": "stock"}))
    board.until(lambda: board.status["moves"] == 250)
    assert len(board.frames) == 251


def test_by_default_a_fast_tapper_is_never_refused(monkeypatch):
    moments = (number / 25 for number in range(10_000))
    monkeypatch.setattr(limits, "time", type("Clock", (), {"monotonic": lambda: next(moments)}))
    allowance = limits.Allowance()
    for _ in range(9999):
        allowance.spend()
    assert not allowance.is_flooding


def test_by_default_a_school_class_behind_one_address_is_fine(new_bot):
    deal_daily(days.today())
    start = new_bot().press_start().path
    boards = [new_bot().arrive().sit(start).play("hint") for _ in range(32)]
    assert all(board.status["hint"] for board in boards)


def test_the_docs_list_every_limit_with_its_default():
    page = (ROOT / "docs" / "settings.md").read_text()
    assert [
        name for name, limit in limits.ALL.items() if f"`{name}` | {limit.default} |" not in page
    ] == []
