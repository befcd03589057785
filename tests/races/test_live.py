"""Races on the real server, over its sockets."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.utils import timezone

from game.models import Game
from races.models import Race, Racer, Seat
from tests.support.deals import ORDINARY, ORDINARY_LINE, QUICK_LINE, dealt, played
from tests.support.markup import ANY_CARD, cards_in, listed
from tests.support.races import (
    begin_without_countdown,
    enter,
    gather,
    members_in,
    rivals_in,
    summoned,
)
from tests.support.waiting import eventually


def test_the_countdown_reveals_one_deal_to_everybody_and_no_card_before(new_bot):
    bots = [new_bot(), new_bot()]
    address, rooms = gather(*bots)
    for bot in bots:
        bot.post(f"{address}act/", do="ready")
    boards = [summoned(bot, room) for bot, room in zip(bots, rooms, strict=True)]
    for board in boards:
        board.until(lambda board=board: board.status["status"] == "playing")
        assert not ANY_CARD.search("".join(board.frames[:-1]))
    race = Race.objects.get()
    assert cards_in(boards[0].frames[-1]) == cards_in(boards[1].frames[-1])
    assert cards_in(boards[0].frames[-1]) == race.deal.split()[21:28]


def test_a_move_before_the_start_is_refused(new_bot):
    bots = [new_bot(), new_bot()]
    _, rooms = gather(*bots)
    begin_without_countdown(bots[0], seconds_ago=-300)
    board = summoned(bots[0], rooms[0]).play("draw")
    assert (board.said, board.status["moves"]) == ("Wait for the start.", 0)
    assert set(board.cards.values()) == {"down"}


def test_no_frame_holds_a_card_that_its_reader_has_not_turned(new_bot):
    fast, slow, watcher = new_bot(), new_bot(), new_bot()
    address, (fasts_room, slows_room) = gather(fast, slow)
    begin_without_countdown(fast, ORDINARY)
    watched = enter(watcher, address)
    fasts, slows = summoned(fast, fasts_room), summoned(slow, slows_room)
    slows.play(*ORDINARY_LINE[:4])
    fasts.play(*ORDINARY_LINE[:-1])
    fast.post(f"{address}act/", do="clap")
    lines = ORDINARY_LINE[:-1], ORDINARY_LINE[:4]
    progress = [(played(dealt(ORDINARY), line).left.bit_count(), len(line)) for line in lines]
    watched.until(lambda: rivals_in(watched) == progress)
    watched.until(lambda: "👏" in "".join(watched.frames))
    fasts.play(ORDINARY_LINE[-1])
    for room in (watched, slows_room, fasts_room):
        room.until(lambda room=room: "data-rank" in "".join(room.frames))
        assert not ANY_CARD.search("".join(room.frames))
    assert cards_in(watcher.get(address).text + watcher.get(f"{address}board/").text) == []

    slows.play("give-up")
    turned = {
        str(card)
        for count in range(5)
        for card in played(dealt(ORDINARY), ORDINARY_LINE[:count]).in_play().values()
    }
    assert set(cards_in("".join(slows.frames))) == turned


def test_a_watcher_cannot_move_nor_a_racer_call_time(new_bot):
    racer, rival, watcher = new_bot(), new_bot(), new_bot()
    address, (room, _) = gather(racer, rival)
    begin_without_countdown(racer)
    board, watched = summoned(racer, room), enter(watcher, address)
    watched.raw.send(board.message("p27", 1))
    assert "/ws/game/" not in "".join(watched.frames)
    for path in (board.path, "/ws/start/race/"):
        assert watcher.connect(f"{path}?page=12345678").close_code() == 4404
    assert board.play("draw").status["moves"] == 1
    board.play("time-up")
    assert ("made no sense" in board.said, board.status["status"]) == (True, "playing")


def test_a_dropped_racer_rejoins_where_they_were(new_bot):
    dropped, rival = new_bot(), new_bot()
    address, (room, _) = gather(dropped, rival)
    begin_without_countdown(dropped)
    summoned(dropped, room).play(*QUICK_LINE[:5]).raw.close()
    room.raw.close()
    room = enter(dropped, address)
    room.until(lambda: rivals_in(room) == [(19, 5), (28, 0)])
    assert summoned(dropped, room).play(*QUICK_LINE[5:]).status["status"] == "won"


def test_the_limit_ends_the_race_on_every_screen_unasked(new_bot):
    ahead, behind = new_bot(), new_bot()
    _, rooms = gather(ahead, behind)
    begin_without_countdown(ahead, seconds_ago=598)
    board = summoned(ahead, rooms[0])
    board.until(lambda: board.status["status"] == "time-up")
    assert board.play("p27").said == "The game is over."
    rooms[1].until(lambda: len(listed(rooms[1].regions["room-results"])) == 2)


def test_a_socket_without_a_seat_is_sent_to_where_it_is_told_why(new_bot):
    host, leaver = new_bot(), new_bot()
    address, (hosts_room, room) = gather(host, leaver)
    leaver.post(f"{address}leave/")
    assert (room.close_code(), 'data-go="/race/"' in room.frames[-1]) == (4404, True)
    hosts_room.until(lambda: len(members_in(hosts_room.regions["room-members"])) == 1)
    lost = leaver.connect("/ws/race/BCD234/")
    assert (lost.close_code(), 'data-go="/race/BCD234/"' in lost.frames[-1]) == (4404, True)


def test_the_open_pages_of_a_race_follow_it(new_bot):
    winner, rival, stranger = new_bot(), new_bot(), new_bot()
    address, (room, rivals_room) = gather(winner, rival)
    begin_without_countdown(winner)
    result, front = stranger.watch(Race.objects.get().get_absolute_url()), rival.watch("/race/")
    front.until(lambda: "The race is on" in front.text("own-rooms"))
    summoned(winner, room).play(*QUICK_LINE)
    result.until(lambda: "can still be taken" in result.text("race-result"))
    board = summoned(rival, rivals_room)
    rival.post(f"{address}leave/")
    board.until(lambda: board.status["status"] == "given-up")
    front.until(lambda: "Back to room" not in front.text("own-rooms"))
    result.until(lambda: "podium" in result.regions["race-result"])
    winner.post("/privacy/delete/")
    result.until(lambda: "A deleted player won" in result.text("race-result"))


def test_a_call_keeps_a_seat_but_takes_none(new_bot):
    host, stranger = new_bot(), new_bot()
    address = host.post("/race/").url.path
    host.post(f"{address}act/", do="ready")
    stranger.post("/play/new/")
    Seat.objects.update(here_until=timezone.now())
    calls = [bot.connect(f"/ws{address}call/?lang=en") for bot in (host, stranger)]
    assert ["You are ready" in call.receive() for call in calls] == [True, False]
    assert Seat.objects.get().is_here


@pytest.mark.slow
@pytest.mark.postgres
def test_twenty_who_press_quick_race_together_each_land_in_exactly_one_race(new_bot):
    bots, together = [new_bot() for _ in range(20)], Barrier(20)

    def press(bot):
        bot.get("/race/")
        together.wait()
        room = enter(bot, bot.post("/race/quick/").url.path)
        eventually(lambda: room.send("ping") and "/ws/game/" in room.regions["room-summons"], 90)

    with ThreadPoolExecutor(20) as threads:
        list(threads.map(press, bots))
    assert [race.racers.count() for race in Race.objects.all()] == [2] * 10
    assert Game.objects.values("player").distinct().count() == Racer.objects.count() == 20
