"""What a result says, and that it stays true."""

import re
from datetime import timedelta

import pytest
from django.core.management import call_command

from players.models import Player
from races.models import Race, Racer
from tests.support.deals import QUICK_LINE
from tests.support.markup import listed, text_of
from tests.support.races import (
    in_room,
    members_in,
    record_of,
)
from tests.support.visitors import Visitor, play


def result():
    return Race.objects.latest("pk").get_absolute_url()


def ranks(page):
    return [int(rank) for rank in re.findall(r'<tr data-rank="(\d+)"', page)]


def points(party):
    return [points for *_, points in members_in(party.shows(party.bo))]


def primary_buttons(page):
    main = page.partition("<main")[2].partition("</main>")[0]
    lounge = re.sub(r"<game-board.*</game-board>|<dialog.*?</dialog>", "", main, flags=re.S)
    return list(map(text_of, re.findall(r'class="button(?: large)?"[^>]*>([^<]*)', lounge)))


def ann_beats_bo_beats_cy(party):
    anns, bos, cys = party.race()
    party.wait(37)
    play(anns, *QUICK_LINE)
    party.wait(5)
    play(bos, "p27", "give-up")
    play(cys, "give-up")


@pytest.mark.parametrize("how", ["deletes her data", "is pruned"])
def test_places_and_counts_stay_when_the_winner_is_gone(party, how):
    ann_beats_bo_beats_cy(party)
    if how == "is pruned":
        Player.objects.filter(seats__nickname="Ann").update(last_seen="2020-01-01")
        call_command("prune")
    else:
        party.ann.post("/privacy/delete/")
    for page in (party.shows(party.bo), party.bo.page(result())):
        assert ("A deleted player won" in page, ranks(page)) == (True, [1, 2, 3])
        assert not re.search(r'>Ann\b|0:37|"37000"', page)
    record = record_of(party.bo)
    assert ("No. 2 of 3" in record, "Came first 0" in record) == (True, True)
    assert Race.objects.get().vacancies == [{"has_cleared": True, "place": 1, "merit": None}]


def test_a_winner_who_deletes_her_data_before_the_rest_finish_still_beat_them(party):
    anns, bos, cys = party.race()
    play(anns, *QUICK_LINE)
    party.ann.post("/privacy/delete/")
    party.wait(5, party.bo, party.cy)
    play(bos, *QUICK_LINE)
    assert [row.rank for row in listed(party.shows(party.bo))] == [2]
    play(cys, "give-up")
    assert (ranks(party.bo.page(result())), points(party)) == ([1, 2, 3], [2, 0])
    assert Race.objects.get().vacancies == [{"has_cleared": True, "place": 1, "merit": None}]


@pytest.mark.parametrize(
    ("ending", "says"),
    [("give-up", "Ann, Bo and Cy gave up."), ("time-up", "Time ran out for Ann, Bo and Cy.")],
)
def test_nobody_wins_a_race_in_which_nobody_cleared_the_pyramid(party, ending, says):
    games = party.race()
    play(games[0], "p27")
    if ending == "give-up":
        for game in games:
            play(game, "give-up")
    else:
        party.wait(600)
    for page in (party.shows(party.ann), party.ann.page(result())):
        assert f"Nobody cleared the pyramid {says}" in text_of(page)
        assert ("You won" in page, 'class="podium"' in page) == (False, False)
    assert points(party) == [2, 0, 0]
    record = record_of(party.ann)
    assert ("Came first 0" in record, "No. 1" in record) == (True, False)


def test_a_race_settles_once_the_last_racers_have_been_gone_a_minute(party):
    anns, bos, _ = party.race()
    play(anns, *QUICK_LINE)
    play(bos, "p27", "give-up")
    party.wait(70, party.ann)
    assert "We wait up to a minute for Cy" in party.tells(party.ann)
    party.clock.shift(timedelta(seconds=2))
    assert "You won" not in party.tells(party.ann) + party.ann.reads(result())
    party.wait(0, party.ann)
    assert "You won the race!" in party.tells(party.ann)
    assert "3 Cy Went away 28 cards left" in party.ann.reads(result())
    assert "The race ended without you" in party.tells(party.cy)


@pytest.mark.parametrize("why", ["nobody has finished", "Cy is there", "Cy is moving"])
def test_being_away_ends_no_game_while(party, why):
    anns, _, cys = party.race()
    if why != "nobody has finished":
        play(anns, *QUICK_LINE)
    party.clock.shift(timedelta(seconds=100))
    if why == "Cy is moving":
        play(cys, "draw")
    party.wait(1, party.cy if why == "Cy is there" else party.ann)
    assert not Racer.objects.filter(game__outcome="time-up").exists()


def test_a_result_has_one_obvious_next_thing_and_can_be_found_again(party):
    ann_beats_bo_beats_cy(party)
    room = party.bo.page(party.address)
    assert primary_buttons(room) == ["Rematch"]
    assert primary_buttons(party.bo.page(result())) == [f"Back to room {party.address[6:-1]}"]
    for page in (room, party.bo.page("/race/"), party.bo.page("/me/")):
        assert f'href="{result()}"' in page
    for each in (party.ann, party.cy):
        each.post(f"{party.address}leave/")
    assert primary_buttons(party.bo.page(party.address)) == ["Find a rival"]
    assert primary_buttons(party.ann.page(result())) == ["A new race"]


def test_a_result_gives_a_stranger_no_way_into_the_room(party):
    play(party.race()[0], *QUICK_LINE)
    page = Visitor().page(result())
    assert ("Still playing: Bo and Cy." in page, party.address[6:-1] in page) == (True, False)


def test_my_pages_races_have_figures_of_their_own(party):
    ann_beats_bo_beats_cy(party)
    anns, bos, cys = party.race()
    party.wait(20)
    play(bos, *QUICK_LINE)
    party.wait(10)
    play(anns, *QUICK_LINE)
    play(cys, "give-up")
    record = party.ann.reads("/me/")
    assert "Races played 2 Pyramid cleared 2 Came first 1 Best time in a race 0:30" in record
    assert "No. 2 of 3 10 June 0:30 .0 16 No. 1 of 3 10 June 0:37 .0 16" in record


def test_a_rooms_screen_has_the_podium_of_its_latest_race(party):
    screen, games = f"{party.address}screen/", party.race()
    for game in reversed(games):
        assert 'class="podium"' not in in_room(party.ann, party.address, is_screen=True)
        party.wait(10)
        play(game, *QUICK_LINE)
    steps = re.findall(r'<li data-place="(\d)"><span>(\w+)', party.ann.page(screen))
    assert steps == [("1", "Cy"), ("2", "Bo"), ("3", "Ann")]
