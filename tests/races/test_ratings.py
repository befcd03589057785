import re
from datetime import timedelta

import pytest
from django.utils import timezone

from leaderboard.ranking.lists import RATING, LongList, Page
from players.models import Player
from profiles import lifecycle
from profiles.my_page import MyPageSocket
from races.models import ComputerRacer, Race
from races.play import rounds
from races.ratings.glicko import LOSS, NEWCOMER, WIN, Strength
from races.ratings.models import RatedRace, Rating
from realtime.hub import hub
from tests.support.deals import QUICK_LINE
from tests.support.jobs import do_jobs
from tests.support.markup import text_of
from tests.support.races import (
    do,
    own_game,
    press,
    rating_of,
    said_in_room,
    seek_rival,
)
from tests.support.trophies import player_of
from tests.support.visitors import Visitor, play

pytestmark = pytest.mark.usefixtures("transactional_db", "clock", "levels_dealt")
LIST = "/leaderboard/rating/"


def against_a_computer(visitor, clock):
    """Returns the room's address and the game, five seconds in."""
    address = seek_rival(visitor)
    do(visitor, address, "computer")
    clock.shift(rounds.LONE_LEAD + timedelta(seconds=5))
    return address, own_game(visitor, address)


def race_computers(visitor, clock, results):
    for result in results:
        play(against_a_computer(visitor, clock)[1], *QUICK_LINE if result == "W" else ["give-up"])
    return rating_of(visitor)


def pair(clock, *visitors):
    (address,) = set(map(seek_rival, visitors))
    clock.shift(rounds.QUICK_LEAD + timedelta(seconds=5))
    return address, [own_game(each, address) for each in visitors]


def rows_in(page):
    rows = re.findall(r'data-rank="(\d+)" data-rating="(\d+)"', page)
    return [(int(rank), int(rating)) for rank, rating in rows]


def listed(visitor, path=LIST):
    return rows_in(visitor.page(path))


def test_the_example_in_glickmans_paper():
    results = [(Strength(1400, 30), WIN), (Strength(1550, 100), LOSS), (Strength(1700, 300), LOSS)]
    rating, deviation, volatility = Strength(1500, 200).after(results)
    # The paper rounds as it goes.
    assert (rating, deviation) == pytest.approx((1464.06, 151.52), abs=0.011)
    assert volatility == pytest.approx(0.05999, abs=0.00001)


def test_time_away_makes_a_rating_less_certain_but_no_more_than_a_newcomers():
    after = [Strength(1800, 60).after_idle(days) for days in (0, 30, 5000)]
    assert [(each.rating, round(each.deviation)) for each in after] == [
        (1800, 60),
        (1800, 83),
        (1800, NEWCOMER.deviation),
    ]


def test_a_win_raises_it_and_the_result_and_my_page_say_so(clock):
    ann = Visitor()
    address, game = against_a_computer(ann, clock)
    assert rating_of(ann) is None
    play(game, *QUICK_LINE)
    assert "Your rating 1735 +235" in ann.reads(address)
    assert "Your rating 1735 +235" in ann.reads(Race.objects.get().get_absolute_url())
    assert "Your rating" not in Visitor().reads(Race.objects.get().get_absolute_url())
    my_page = ann.page("/me/")
    assert 'data-rating="1735" data-provisional' in my_page
    assert "Provisional for 9 more quick races" in text_of(my_page)
    assert 'aria-label="1500, 1735"' in my_page


@pytest.mark.parametrize("how", ["gives up", "leaves", "leaves in the countdown", "vanishes"])
def test_leaving_is_a_loss_even_against_a_computer_that_gets_nowhere(clock, how):
    ann = Visitor()
    address, game = against_a_computer(ann, clock)
    ComputerRacer.objects.update(cards_left=28, ms=600_000)
    if how == "leaves in the countdown":
        clock.shift(timedelta(seconds=-7))
    else:
        play(game, QUICK_LINE[0], *["give-up"] * (how == "gives up"))
    if how.startswith("leaves"):
        assert "counts as a loss" in ann.reads(f"{address}leave/")
        ann.post(f"{address}leave/")
    clock.shift(timedelta(minutes=11))
    do_jobs("settle race")
    assert rating_of(ann) == 1265
    assert "Your rating 1265 −235" in ann.reads(Race.objects.get().get_absolute_url())


def test_time_running_out_for_both_is_a_draw_for_whoever_stayed(clock):
    clock.shift(timedelta(microseconds=500))  # A real deadline falls between two milliseconds.
    ann, bo = Visitor(), Visitor()
    address, _ = pair(clock, ann, bo)
    clock.shift(timedelta(minutes=10))
    press(ann, address, "join")
    do_jobs("settle race")
    assert (rating_of(ann), rating_of(bo)) == (1500, 1258)


@pytest.mark.postgres
def test_whoever_leaves_is_rated_at_once_and_their_rival_on_finishing(clock):
    ann, bo = Visitor(), Visitor()
    address, (anns, _) = pair(clock, ann, bo)
    bo.post(f"{address}leave/")
    assert (rating_of(ann), rating_of(bo)) == (None, 1258)
    play(anns, *QUICK_LINE)
    rounds.settle(Race.objects.get())
    assert (rating_of(ann), rating_of(bo)) == (1742, 1258)
    assert list(Rating.objects.values_list("races", flat=True)) == [1, 1]


@pytest.mark.parametrize(("has_won", "rating"), [(True, 1258), (False, 1742)])
def test_a_rival_who_deletes_their_data_in_mid_race_still_counts(clock, has_won, rating):
    ann, bo = Visitor(), Visitor()
    _, (anns, bos) = pair(clock, ann, bo)
    play(bos, *QUICK_LINE[: None if has_won else 1])
    bo.post("/privacy/delete/")
    clock.shift(timedelta(seconds=5))
    play(anns, *QUICK_LINE)
    assert rating_of(ann) == rating
    assert (Rating.objects.count(), RatedRace.objects.count()) == (1, 1)


def test_three_in_a_quick_races_room_are_told_that_they_are_not_rated(clock):
    ann, bo, cy = Visitor(), Visitor(), Visitor()
    address = seek_rival(ann)
    for each in (bo, cy):
        press(each, address, "join")
    assert "Not rated, since you are more than two" in said_in_room(ann, address)
    press(ann, address, "start")
    assert (Race.objects.get().is_rated, RatedRace.objects.exists()) == (False, False)


@pytest.mark.postgres
def test_a_log_in_gives_the_rating_that_one_player_would_have_had(clock):
    at_home, at_work, twin = Visitor().with_account("Anne"), Visitor(), Visitor()
    before = race_computers(at_home, clock, "WW")
    race_computers(at_work, clock, "LL")
    at_work.log_in("Anne")
    expected = NEWCOMER
    for each in RatedRace.objects.order_by("rated_at"):
        expected = expected.after([(Strength(each.rival_rating, 30), each.score)])
    assert rating_of(at_work) == rating_of(at_home) == round(expected.rating) < before
    assert Rating.objects.get().races == 4
    guests = race_computers(twin, clock, "W")
    twin.sign_up("Tvilling")
    assert rating_of(twin) == guests


@pytest.mark.parametrize("when", ["after the win", "just before it"])
def test_a_rated_account_gains_nothing_by_picking_which_guest_logs_in(clock, when):
    ann, window = Visitor().with_account("Anne"), Visitor()
    before = race_computers(ann, clock, "WL")
    address, game = against_a_computer(window, clock)
    play(game, *QUICK_LINE[: None if when == "after the win" else -1])
    assert "can’t raise this account’s rating" in window.reads(window.log_in("Anne").url)
    if when == "just before it":
        play(own_game(window, address), QUICK_LINE[-1])
    assert (rating_of(ann), Rating.objects.get().races) == (before, 2)


def test_a_host_cannot_put_a_rivals_rating_at_stake(clock):
    ann, bo = Visitor(), Visitor()
    address, games = pair(clock, ann, bo)
    for game in games:
        play(game, "give-up")
    press(bo, address, "join")
    press(ann, address, "ready")
    assert 'data-action="start"' not in ann.page(address)
    press(ann, address, "start")
    assert list(Race.objects.order_by("pk").values_list("is_rated", flat=True)) == [True, False]


def test_a_log_in_in_mid_race_takes_the_loss_along(clock):
    Visitor().with_account("Anne")
    ann = Visitor()
    against_a_computer(ann, clock)
    ann.log_in("Anne")
    clock.shift(timedelta(minutes=11))
    do_jobs("settle race")
    assert rating_of(ann) == 1265


def test_a_banned_guest_brings_an_account_its_losses_and_not_its_wins(clock):
    Visitor().with_account("Anne")
    guest = Visitor()
    race_computers(guest, clock, "WL")
    lifecycle.change(Player.objects.get(username=None), is_banned=True)
    guest.log_in("Anne")
    assert Rating.objects.get().races == 1
    assert rating_of(guest) < 1500


@pytest.mark.postgres
def test_the_list_has_those_who_are_established_active_and_public(clock):
    ann = Visitor()

    def is_left_off(reason):
        page = ann.page(LIST)
        return not rows_in(page) and reason in text_of(page)

    race_computers(ann, clock, "L")
    Rating.objects.update(races=9)
    assert is_left_off("Provisional for one more")
    rating = race_computers(ann, clock, "W")
    assert (listed(Visitor()), "data-provisional" in ann.page("/me/")) == ([(1, rating)], False)
    assert "(computer)" not in ann.page(LIST)
    for field, reason in (("is_unlisted", "chosen to be hidden"), ("is_banned", "A moderator")):
        lifecycle.change(Player.objects.get(), **{field: True})
        assert is_left_off(reason)
        lifecycle.change(Player.objects.get(), **{field: False})
    clock.shift(timedelta(days=30))
    assert is_left_off("back on the list")


def test_a_rated_race_is_announced_to_an_open_list_and_to_my_page(clock, monkeypatch):
    ann, published = Visitor(), set()
    _, game = against_a_computer(ann, clock)
    socket = MyPageSocket()
    socket.player, socket.player_id = ann.player, game.player_id
    draws = (socket.draw, lambda: LongList("en", Page(RATING, 1)).draw([socket]))
    before = [draw() for draw in draws]
    monkeypatch.setattr(hub, "publish", lambda topic, payload=None: published.add(topic))
    play(game, *QUICK_LINE)
    assert [bool(published.intersection(each.topics)) for each in before] == [True, True]
    own, in_list = (draw().regions[socket] for draw in draws)
    assert "The race is on" in before[0].regions[socket]["own-races"]
    assert "No. 1 of 2" in own["own-races"]
    assert f"Your rating is {Rating.objects.get().shown}" in in_list["list"]


@pytest.mark.postgres
def test_ones_own_row_shows_on_every_page():
    ann = Visitor()
    player_of(ann)
    others = Player.objects.bulk_create(Player(guest_key=str(n), name=str(n)) for n in range(60))
    Rating.objects.bulk_create(
        Rating(player=player, value=value, races=10, rated_at=timezone.now())
        for value, player in enumerate([Player.objects.first(), *others], start=1000)
    )
    assert listed(ann)[-2:] == [(50, 1011), (61, 1000)]
    assert [len(listed(ann, f"{LIST}?page={page}")) for page in (2, 99, "x")] == [11, 11, 51]
    Rating.objects.filter(value__range=(1003, 1006)).update(value=1005)
    ranks = Page(RATING, 1).ranks_of([others[3].pk, others[20].pk])
    assert [ranks[others[at].pk][0] for at in (3, 20)] == [56, 40]


def test_it_is_exported_and_goes_with_the_player(clock):
    ann = Visitor()
    race_computers(ann, clock, "WL")
    data = ann.download()
    assert round(data["rating"]["value"]) == rating_of(ann)
    assert [(each["score"], each["before"]) for each in data["rated_races"]] == [
        (1, 1500),
        (0, 1735),
    ]
    ann.post("/privacy/delete/")
    assert (Rating.objects.exists(), RatedRace.objects.exists()) == (False, False)
