"""An open board or leaderboard follows moderators, other tabs and the clock."""

import asyncio
from datetime import timedelta

import pytest

from game.play.modes import MODES
from game.rendering.board import remark as remark_of
from leaderboard.dailies import days
from leaderboard.models import Attempt
from players.models import Player
from pyramide_site import urls
from realtime import presence
from realtime.hub import hub
from storage.threads import in_thread
from tests.support.deals import QUICK_LINE
from tests.support.markup import socket_path, text_of
from tests.support.results import win_in
from tests.support.visitors import copenhagen, deal_daily, play
from tests.support.waiting import PATIENCE_S

DAY = "2026-06-10"


def test_a_result_and_the_leaderboards_sentence_follow_a_moderator(new_bot):
    player, moderator = new_bot(), new_bot()
    moderator.sign_up("Vagten")
    Player.objects.update(is_staff=True, is_superuser=True)
    board, page = win_in(player, 60), player.watch()
    attempt = Attempt.objects.get()

    def act(address, action, row, *, is_listed):
        moderator.post(address, action=action, _selected_action=row, post="yes")
        for socket, region in ((board, "panel"), (page, "own-note")):
            while ("has taken it off" in socket.text(region)) is is_listed:
                socket.receive()
        assert ('id="own-rank">1<' in board.regions["panel"]) is is_listed

    act("/admin/leaderboard/attempt/", "hide", attempt.pk, is_listed=False)
    act("/admin/leaderboard/attempt/", "release", attempt.pk, is_listed=True)
    act("/admin/players/player/", "ban", attempt.player_id, is_listed=False)


def test_a_given_up_daily_follows_a_win_by_playing_on(bot):
    deal_daily(days.today())
    given_up, page = bot.start_daily().play("give-up"), bot.watch()
    page.until(lambda: "Win it before the day closes" in page.text("own-note"))
    assert "Win it before the day closes" in given_up.text("panel")
    again = bot.post(f"{Attempt.objects.get().game.get_absolute_url()}play-on/", step=0)
    bot.sit(socket_path(again.text)).play(*QUICK_LINE)
    given_up.until(lambda: "You won it afterwards" in given_up.text("panel"))
    page.until(lambda: "You won it afterwards" in page.text("own-note"))
    assert "Day 1" in given_up.text("panel")


def test_an_open_board_is_drawn_again_at_midnight_and_at_one(guest, clock):
    game, panel = guest.start(DAY), MODES["daily"].display.panel
    assert remark_of(game, panel(game)) == ""
    for moment, remark in (("00:00", "It counts until 01:00"), ("01:00", "That day has closed")):
        assert panel(game).until.timestamp() == copenhagen(f"2026-06-11 {moment}")
        clock.move_to(panel(game).until.timestamp())
        assert remark in remark_of(game, panel(game))


def test_open_results_are_not_all_drawn_again_in_the_first_second_of_a_day(guest, clock):
    game = guest.win(DAY, clock).game
    moments = {MODES["daily"].display.panel(game).until for game.pk in range(100)}
    assert min(moments).timestamp() == copenhagen("2026-06-11 00:00")
    assert timedelta(seconds=10) < max(moments) - min(moments) < timedelta(minutes=1)


async def test_an_open_leaderboard_follows_midnight_and_closing(guest, clock):
    await in_thread(lambda: play(guest.start(DAY), "give-up"))
    scope = {
        "type": "websocket",
        "scheme": "ws",
        "path": f"/ws/leaderboard/{DAY}/",
        "query_string": b"lang=en",
        "headers": [
            (b"host", b"localhost"),
            (b"origin", b"http://localhost"),
            (b"cookie", f"guest={guest.cookies['guest'].value}".encode()),
        ],
    }
    messages, sent = asyncio.Queue(), asyncio.Queue()
    messages.put_nowait({"type": "websocket.connect"})
    socket = asyncio.create_task(urls.sockets(scope, messages.get, sent.put))

    async def frame_at(moment):
        clock.move_to(copenhagen(moment))
        hub.publish(presence.TOPIC, {"process": "another", "rooms": {}})
        return (await sent.get())["text"]

    async with asyncio.timeout(PATIENCE_S):
        await sent.get()
        assert "Win it before the day closes" in (await sent.get())["text"]
        assert "/leaderboard/2026-06-11/" in await frame_at("2026-06-11 00:00")
        closed = text_of(await frame_at("2026-06-11 01:00"))
        messages.put_nowait({"type": "websocket.disconnect"})
        await socket
    assert closed == "You are not on the list, since you gave up. Play this day’s deal"


def test_the_dailys_dot_goes_when_todays_attempt_is_over_until_midnight(guest, clock):
    game = guest.start(DAY)
    assert "data-played-today" not in guest.page("/settings/")
    won = play(game, *QUICK_LINE)
    assert "data-played-today" in won.result()
    assert f'data-played-today data-expires data-left="{12 * 3_600_000}"' in guest.page(
        "/settings/"
    )
    clock.move_to(copenhagen("2026-06-11 00:00"))
    assert "data-played-today" not in guest.page("/settings/") + won.result()


def test_after_midnight_yesterdays_player_is_playing_only_in_yesterdays_table(
    guest, clock, monkeypatch
):
    club, _ = guest.make_club()
    game = guest.start(DAY)
    rooms = {MODES["daily"].crowd(game): frozenset([game.player_id])}
    monkeypatch.setattr(presence.presence, "_rooms", rooms)

    def is_playing():
        in_club = ("Chefen Playing" in guest.reads(path) for path in (club, f"{club}day/{DAY}/"))
        return ["1 is playing now" in guest.reads("/leaderboard/"), *in_club]

    assert is_playing() == [True, True, True]
    clock.move_to(copenhagen("2026-06-11 00:10"))
    assert is_playing() == [False, False, True]
    clock.move_to(copenhagen("2026-06-11 01:00"))
    assert is_playing() == [False, False, False]


@pytest.mark.parametrize(
    ("moment", "path", "minutes"),
    [
        ("2026-06-10 23:50", "/daily/", 10),
        ("2026-06-11 00:20", f"/daily/{DAY}/", 40),
        ("2026-06-10 23:50", "/calendar/", 10),
    ],
)
def test_a_page_without_a_board_knows_when_it_goes_stale(guest, clock, moment, path, minutes):
    clock.move_to(copenhagen(moment))
    assert f'<day-turn hidden data-left="{minutes * 60_000}"' in guest.page(path)
