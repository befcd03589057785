"""Rounds on the real server, as they reach the screen, a watcher and a rival."""

import pytest

from races.models import Race
from tests.support.deals import dealt, played
from tests.support.markup import ANY_CARD, cards_in
from tests.support.races import enter, summoned
from tests.support.tournaments import SETTINGS, any_win


def dealt_in(bot, room, number):
    room.until(lambda: f"Round {number} of" in room.text("room-heading"))
    board = summoned(bot, room)
    board.until(lambda: board.status["status"] == "playing")
    return board


@pytest.mark.slow
def test_nobody_is_sent_a_card_that_they_have_not_turned_while_a_round_is_on(new_bot):
    host, fast, slow = new_bot(), new_bot(), new_bot()
    address = host.post("/race/tournament/").url.path.removesuffix("screen/")
    host.post(f"{address}host/", **SETTINGS)
    host.post(f"{address}act/", do="add-1")
    screens = [bot.connect(f"/ws{address}screen/?lang=en") for bot in (host, new_bot(), slow)]
    rooms = [enter(fast, address), enter(slow, address)]

    for number in (1, 2):  # Only the second has a table and a spreadsheet with something in them.
        host.post(f"{address}act/", do="start")
        fasts, slows = dealt_in(fast, rooms[0], number), dealt_in(slow, rooms[1], number)
        race, watcher = Race.objects.latest("pk"), new_bot()
        rooms.append(enter(watcher, address))
        assert "You are watching" in rooms[-1].text("room-heading")
        result, line = watcher.connect(f"/ws{race.get_absolute_url()}"), any_win(race.deal)
        call = watcher.connect(f"/ws{address}call/")
        call.receive()
        slows.play(*line[:4])
        fasts.play(*line)
        for page in (*screens, rooms[0], rooms[1], rooms[-1]):
            page.until(lambda page=page: "<text" in "".join(page.regions.values()))  # A place.
        result.until(lambda result=result: "data-rank" in result.regions.get("race-result", ""))

        table = race.tournament.get_absolute_url()
        paths = [f"{address}screen/", race.get_absolute_url(), table, f"{table}csv/"]
        pages = [bot.get(path) for bot in (host, watcher, slow) for path in paths]
        pages += [watcher.get(address), watcher.get(f"{address}board/")]
        pages += [host.get(f"{address}host/")]
        frames = [frame for page in (*screens, *rooms, result, call) for frame in page.frames]
        for text in (*frames, *(page.raise_for_status().text for page in pages)):
            assert not ANY_CARD.search(text)

        positions = (played(dealt(race.deal), line[:count]) for count in range(5))
        turned = {str(card) for position in positions for card in position.in_play().values()}
        own = "".join([*slows.frames, slow.get(address).text])
        assert ANY_CARD.search(own)
        assert set(cards_in(own)) == turned

        winner = race.racers.get(game__outcome="won").pk
        replays = [f"{race.get_absolute_url()}{whose}/" for whose in (winner, "computer/1")]
        assert [slow.get(path).status_code for path in replays] == [404, 404]
        host.post(f"{address}act/", do="end")
        assert all(cards_in(slow.get(path).text) for path in replays)
        for page in (*screens, *rooms):
            page.until(lambda page=page: "<text" not in "".join(page.regions.values()))
