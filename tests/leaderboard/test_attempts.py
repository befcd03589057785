import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from game.live import consumer
from game.models import Game, LogRow
from game.solver.verdict import can_win
from leaderboard.dailies import days
from leaderboard.models import Attempt, Daily
from leaderboard.modes import DailyMode
from players.models import Player
from pyramide_site import urls
from storage.threads import in_thread
from tests.support.bot import socket_path
from tests.support.deals import QUICK_LINE, dealt
from tests.support.visitors import Visitor, play

DAY = "2026-06-10"


def test_the_daily_is_winnable_and_does_not_follow_from_the_date(guest, clock):
    deals = set()
    for _ in range(3):
        guest.post(f"/daily/{DAY}/start/")
        deals.add(Daily.objects.get().deal)
        Game.objects.all().delete()
        Daily.objects.all().delete()
    assert len(deals) == 3
    assert all(can_win(dealt(deal)) for deal in deals)


@pytest.mark.postgres
def test_simultaneous_first_visitors_get_one_daily(new_bot):
    with ThreadPoolExecutor(8) as threads:
        boards = list(threads.map(lambda bot: bot.press_start(), [new_bot() for _ in range(8)]))
    assert all(board.cards == boards[0].cards for board in boards)
    assert (Daily.objects.count(), Attempt.objects.count()) == (1, 8)


@pytest.mark.postgres
def test_start_in_several_tabs_and_by_form_makes_one_attempt(bot):
    bot.get("/daily/")
    assert not Player.objects.exists()
    with ThreadPoolExecutor(6) as threads:
        boards = list(threads.map(bot.sit, [f"/ws/start/daily/?day={days.today()}"] * 6))
    page = bot.post(f"/daily/{days.today()}/start/").text
    assert {board.status["socket"] for board in boards} == {socket_path(page)}
    assert [model.objects.count() for model in (Player, Game, Attempt)] == [1, 1, 1]
    assert boards[0].status["runs"]


def test_practice_cannot_be_started_by_socket(bot):
    bot.get("/daily/")
    assert bot.connect(f"/ws/start/practice/?page=12345678&day={days.today()}").close_code() == 4404
    assert not Player.objects.exists()


@pytest.mark.parametrize("has_left", [True, False])
async def test_no_clock_starts_for_one_who_has_left_the_queue_or_is_about_to(
    transactional_db, monkeypatch, has_left
):
    monkeypatch.setattr(consumer, "LONGEST_QUEUE_S", 600 if has_left else -1)
    scope = {
        "path": "/ws/start/daily/",
        "query_string": f"page=12345678&day={days.today()}".encode(),
        "headers": [
            (b"host", b"localhost"),
            (b"origin", b"http://localhost"),
            (b"cookie", b"guest=" + b"0" * 32),
        ],
    }
    messages, sent = asyncio.Queue(), asyncio.Queue()
    for kind in ("connect", "disconnect") if has_left else ("connect", "receive", "disconnect"):
        messages.put_nowait({"type": f"websocket.{kind}"})
    await urls.sockets(scope | {"type": "websocket", "scheme": "ws"}, messages.get, sent.put)
    assert sent.get_nowait()["type"] == "websocket.accept"
    assert sent.empty() if has_left else sent.get_nowait()["code"] == 4503
    assert not await in_thread(Game.objects.exists)


def test_the_start_screen_says_that_the_clock_never_stops(guest):
    assert "the clock never stops" in guest.reads("/daily/")


def test_start_again_and_a_new_free_game_leave_the_one_attempt_waiting(guest, clock):
    game = guest.start(DAY)
    play(game, "draw")
    clock.shift(30)
    guest.post("/play/new/")
    assert guest.game_at("/") != game
    assert guest.start(DAY) == game
    assert '"moves":1,"ms":30000' in guest.page("/daily/")


def test_a_won_daily_cannot_be_started_again(guest, clock):
    game = guest.win(DAY, clock).game
    assert guest.start(DAY) == game
    assert 'data-status="won"' in guest.page("/daily/")


def test_penalties_survive_reload_restart_and_a_change_of_device(guest, clock):
    guest.with_account("Inge")
    play(guest.start(DAY), "hint", "draw", "restart")
    (tablet := Visitor()).force_login(guest.player)
    clock.shift(40)
    play(tablet.game_at("/daily/"), "hint", *QUICK_LINE)
    (row,) = guest.standings()
    assert (row.ms, row.moves) == (40_000 + 20_000, 16 + 3)
    assert 'Hints: 1, Undos: 1"' in guest.page("/leaderboard/")


def test_a_scripted_two_second_win_is_held_back_and_told_why(guest, clock):
    result = guest.win(DAY, clock, seconds=2).result()
    assert guest.standings() == []
    assert "under 0.2 seconds a move" in result
    assert "under 0.2 seconds a move" in guest.reads("/leaderboard/")
    assert "Your streak: 1" in guest.reads("/daily/")


def test_a_fast_human_win_is_kept(guest, clock):
    guest.win(DAY, clock, seconds=16 * 0.3)
    assert [row.ms for row in guest.standings()] == [4800]


def test_hints_cannot_pad_a_scripted_win(guest, clock):
    play(guest.start(DAY), "hint", *QUICK_LINE)
    assert guest.standings() == []


@pytest.mark.postgres
def test_a_win_and_its_result_commit_together(guest, clock, monkeypatch):
    game = guest.start(DAY)
    play(game, *QUICK_LINE[:-1])
    monkeypatch.setattr(DailyMode, "record_ending", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        play(game, QUICK_LINE[-1])
    assert (LogRow.objects.count(), Game.objects.get().outcome) == (15, "")
