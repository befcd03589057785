import re
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from game.engine.moves import IllegalMove
from game.models import LogRow
from game.play.session import GameSession
from races.models import Race
from races.play import placing, rounds
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.jobs import do_jobs
from tests.support.markup import cards_in, listed, text_of
from tests.support.races import (
    members_in,
    own_game,
    record_of,
)
from tests.support.visitors import Visitor, play


def places(party):
    return [(row.rank, row.name) for row in listed(party.shows(party.ann))]


def test_the_countdown_follows_the_stored_start_and_until_then_no_card_shows_or_moves(party):
    def count_after(seconds):
        party.clock.shift(timedelta(seconds=seconds))
        page = party.bo.page(party.address)
        return text_of(re.search(r'id="room-countdown".*?>(.*?)</div>', page)[1]), cards_in(page)

    party.press(party.ann, "start")
    counted = [count_after(seconds) for seconds in (0, 1, 1, 1.999)]
    assert counted == [("Get ready", []), ("3", []), ("2", []), ("1", [])]
    game = own_game(party.bo, party.address)
    assert cards_in(party.bo.page(f"{party.address}board/")) == []
    assert party.bo.get(game.get_absolute_url()).url == party.address
    for move in ("draw", "p27", "hint", "give-up"):
        with pytest.raises(IllegalMove, match="not begun"):
            play(game, move)
    assert count_after(0.001) == ("", QUICK.split()[21:28])


def test_a_later_finisher_on_a_slow_line_wins_and_the_place_is_provisional_until_then(party):
    anns, bos, cys = party.race()
    play(cys, "give-up")
    for move in QUICK_LINE[:-1]:
        party.clock.shift(timedelta(seconds=2))
        bos = play(bos, move, earned_ms=300)
    play(anns, *QUICK_LINE)
    party.wait(4)
    assert "data-provisional" in party.shows(party.ann)
    play(bos, "p0", earned_ms=300)
    assert [(row.name, row.ms) for row in listed(party.shows(party.ann))][:2] == [
        ("Bo", 29_200),
        ("Ann", 30_000),
    ]
    result = Race.objects.get().get_absolute_url()
    assert "You waited 4.8 seconds" in party.bo.reads(result)
    assert "cards to arrive isn’t counted" in party.ann.reads(result)


def test_a_place_stands_once_nobody_can_take_it(party):
    anns, bos, _ = party.race()
    for _ in range(10):
        party.clock.shift(timedelta(seconds=3))
        bos = play(bos, "draw", earned_ms=300)
    play(anns, *QUICK_LINE)
    party.wait(5)
    assert "1? Ann" in party.tells(party.ann)
    party.wait(1)
    shown = party.shows(party.ann)
    assert ("data-provisional" in shown, "Nobody can take your place now" in shown) == (False, True)


@pytest.mark.postgres
def test_places_are_by_time_with_penalties_and_then_moves(party):
    anns, bos, cys = party.race()
    party.wait(30)
    play(anns, "hint", *QUICK_LINE)
    own, rivals = party.ann.page(party.address), party.cy.page(party.address)
    assert [(row.rank, row.name) for row in listed(own)] == [(1, "Ann")]
    assert "At most 10 minutes to go. Rematch Not rated" in text_of(own)
    assert rivals.count('data-rank="1" data-ms="50000" data-moves="17"') == 1
    assert "1? Ann 0:50.0 17 moves" in text_of(rivals)
    party.wait(19)
    play(bos, "draw", "undo", *QUICK_LINE)
    play(cys, *QUICK_LINE)
    shown = party.shows(party.bo)
    assert [tuple(row) for row in listed(shown)] == [
        (1, 49_000, 16, "Cy", False),
        (2, 49_000, 18, "Bo", True),
        (3, 50_000, 17, "Ann", False),
    ]
    assert "Cy won" in text_of(shown)


def test_after_ten_minutes_moves_are_refused_and_the_rest_are_placed_by_cards_left(party):
    anns, bos, cys = party.race()
    play(anns, "p27")
    party.wait(599.999)
    open_page = play(bos, *QUICK_LINE[:3])
    party.clock.shift(timedelta(milliseconds=1))
    with pytest.raises(IllegalMove, match="time up"):
        play(open_page, "p27")
    assert LogRow.objects.filter(game=bos).count() == 3
    party.wait(3000)
    shown = party.shows(party.ann)
    assert [(row.rank, row.name) for row in listed(shown)] == [(1, "Bo"), (2, "Ann"), (3, "Cy")]
    assert "22 cards left" in text_of(shown)
    assert {row.ms for row in listed(shown)} == {600_000}
    with pytest.raises(IllegalMove, match="time up"):
        play(cys, "draw")


def test_a_move_from_a_server_whose_clock_is_behind_cannot_change_the_result(party):
    _, bos, _ = party.race()
    lagging = play(bos, *QUICK_LINE[:-1])
    party.wait(600)
    party.clock.shift(timedelta(seconds=-1))
    with pytest.raises(IllegalMove, match="time up"):
        play(lagging, "p0")


def test_those_who_cannot_be_told_apart_share_a_place(party):
    for game in party.race():
        play(game, *QUICK_LINE)
    shown = party.shows(party.ann)
    assert ([row.rank for row in listed(shown)], "It’s a tie" in shown) == ([1, 1, 1], True)


def test_the_score_runs_over_rematches(party):
    for winner in (0, 1, 0):
        games = party.race()
        play(games.pop(winner), *QUICK_LINE)
        play(games[0], "p27", "give-up")
        play(games[1], "give-up")
    assert [points for *_, points in members_in(party.shows(party.cy))] == [7, 5, 0]
    assert "Races played 3 Pyramid cleared 2 Came first 2" in record_of(party.ann)
    assert record_of(party.cy).count("No. 3 of 3") == 3
    assert [each["place"] for each in party.bo.download()["races"]] == [2, 1, 2]


def test_a_rematch_waits_for_a_racer_who_is_still_there_but_not_for_one_long_gone(party):
    anns, bos, cys = party.race()
    for visitor, game in ((party.ann, anns), (party.bo, bos)):
        play(game, *QUICK_LINE)
        party.press(visitor, "ready")
    party.press(party.ann, "start")
    party.wait(70, party.cy, party.ann, party.bo)
    party.wait(70, party.ann, party.bo)
    assert play(cys, "p27").state.moves == 1
    assert Race.objects.count() == 1
    party.wait(10, party.ann, party.bo)
    first, second = Race.objects.order_by("pk")
    assert (first.is_over, second.racers.count()) == (True, 2)
    assert "27 cards left" in party.cy.reads(first.get_absolute_url())


def test_leaving_gives_the_race_up(party):
    anns, bos, _ = party.race()
    play(anns, *QUICK_LINE)
    play(bos, "p27")
    for each in (party.bo, party.cy):
        each.post(f"{party.address}leave/")
    assert places(party) == [(1, "Ann"), (2, "Bo"), (3, "Cy")]


def test_a_racer_who_deletes_their_data_holds_nobody_up(party):
    anns, bos, _ = party.race()
    play(anns, *QUICK_LINE)
    play(bos, "give-up")
    party.cy.post("/privacy/delete/")
    party.wait(1, party.ann, party.bo)
    assert places(party) == [(1, "Ann"), (2, "Bo")]


def test_a_late_arrival_watches_and_is_in_the_next_round(party):
    games = party.race()
    late = Visitor()
    assert party.press(late, "ready") == ""
    page = late.page(party.address)
    assert ("You are watching" in page, page.count("data-rival"), "<game-board" in page) == (
        True,
        3,
        False,
    )
    for game in games:
        play(game, "give-up")
    party.race()
    assert GameSession(own_game(late, party.address)).has_begun


def test_nothing_shows_the_deal_until_the_race_is_over(party):
    anns, bos, cys = party.race()
    play(anns, "give-up")
    play(bos, *QUICK_LINE)
    race = Race.objects.get()
    replay = f"{race.get_absolute_url()}{race.racers.get(game=bos).pk}/"
    own = [f"/play/{anns.key}/{page}/" for page in ("review", "skill", "solution")]
    secrets = [*own, replay, f"/challenge/{anns.key}/"]
    assert {party.ann.get(path).status_code for path in secrets} == {404}
    assert party.ann.post(f"/play/{anns.key}/play-on/").status_code == 404
    assert "replay-" not in party.ann.page(race.get_absolute_url())
    assert QUICK not in str(party.ann.download())

    play(cys, "give-up")
    links = re.findall(r'id="replay-\d+"[^>]* href="([^"]+)"', party.ann.page(party.address))
    assert (len(links), replay in links, own[0] in links) == (3, True, True)
    assert party.ann.get(anns.get_absolute_url()).url == party.address
    party.ann.post(f"{party.address}leave/")
    assert party.ann.get(anns.get_absolute_url()).url == race.get_absolute_url()
    assert "Bo’s game" in party.ann.reads(replay)
    assert cards_in(party.ann.page(f"{replay}?step=15"))[-1] == "KS"
    assert len(listed(Visitor().page(race.get_absolute_url()))) == 3


def test_looking_at_a_race_whose_time_is_up_writes_nothing(party):
    game, *_ = party.race()
    race = Race.objects.get()
    party.clock.shift(timedelta(minutes=11))
    paths = [party.address, f"{party.address}board/", game.get_absolute_url(), "/me/", "/race/"]
    with CaptureQueriesContext(connection) as queries:
        for path in [*paths, race.get_absolute_url(), f"{party.address}leave/"]:
            party.ann.page(path)
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
    do_jobs()
    assert len(party.ann.standings(race.get_absolute_url())) == 3


def test_a_room_whose_last_unready_player_goes_away_is_started_by_a_job(party):
    for each in (party.ann, party.bo):
        party.press(each, "ready")
    party.wait(10, party.ann, party.bo)
    party.clock.shift(timedelta(seconds=10))
    party.shows(party.ann)
    assert not Race.objects.exists()
    do_jobs()
    assert Race.objects.get().racers.count() == 2


@pytest.mark.postgres
def test_a_race_settled_by_several_at_once_gets_its_places_once(party, monkeypatch):
    play(party.race()[1], "p27")
    party.clock.shift(timedelta(minutes=10))
    given, give_places = [], placing.give_places

    def slowly(race):
        given.append(race)
        time.sleep(0.2)  # For the others to catch up.
        give_places(race)

    def call_time(_):
        rounds.call_time(Race.objects.get())
        connection.close()

    monkeypatch.setattr(placing, "give_places", slowly)
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(call_time, range(3)))
    assert (len(given), LogRow.objects.filter(action="time-up").count()) == (1, 3)
    assert places(party) == [(1, "Bo"), (2, "Ann"), (2, "Cy")]
