import random
import re
from datetime import date
from operator import attrgetter

import pytest

from leaderboard.ranking.own_place import Places
from leaderboard.ranking.standings import Listing, Order, Ranking
from players.models import Player
from profiles import lifecycle
from tests.support.results import store_results

DAY = "2026-06-10"


def names(rows):
    return [int(row.name.split()[-1]) for row in rows]


@pytest.mark.postgres
def test_the_order_is_time_then_moves_then_who_finished_first(guest, clock):
    store_results(DAY, [(9000, 50), (8000, 70), (8000, 60), (8000, 60), (9500, 50)])
    assert names(guest.standings()) == [2, 3, 1, 0, 4]
    assert names(guest.standings("/leaderboard/?by=moves")) == [0, 4, 2, 3, 1]


@pytest.mark.parametrize("order", Order)
@pytest.mark.parametrize("only_clean", [False, True])
@pytest.mark.postgres
def test_pages_and_own_ranks_agree_with_a_plain_sort_whoever_comes_and_goes(db, order, only_clean):
    chance = random.Random(1)
    edges = [0, 999, 1000, 1001, 599_999, 600_000, 659_999, 660_000, 86_000_000]
    scores = [(chance.choice(edges), chance.randrange(3), chance.randrange(2)) for _ in range(30)]
    attempts = store_results(DAY, scores)
    for _ in range(2):
        for attempt in chance.sample(attempts, 7):
            lifecycle.change(attempt.player, is_unlisted=not attempt.player.is_unlisted)
        listed = [a for a in attempts if not a.player.is_unlisted and not (only_clean and a.undos)]
        expected = [*enumerate((a.id for a in sorted(listed, key=attrgetter(*order.columns))), 1)]
        pages = [
            Ranking(Listing(date.fromisoformat(DAY), order, page, 5, only_clean))
            for page in range(1, 8)
        ]
        own, _ = pages[0].rows_of([attempt.player_id for attempt in attempts])
        assert [(rank, result.id) for each in pages for rank, result in each.rows()] == expected
        assert sorted((rank, result.id) for rank, result in own.values()) == expected
        assert pages[0].bands.total == len(expected)


@pytest.mark.slow
def test_number_5000_sees_their_row_at_once(guest, clock):
    store_results(DAY, [(10_000 + number, 50) for number in range(4999)])
    result = guest.win(DAY, clock).result()
    *others, own = guest.standings()
    assert (len(others), own.rank, own.is_own) == (50, 5000, True)
    assert '<dd id="own-rank">5000</dd>' in result
    assert [row.rank for row in guest.standings("/leaderboard/?page=100")] == [*range(4951, 5001)]


@pytest.mark.postgres
def test_the_own_row_is_shown_under_a_later_page_too(guest, clock):
    store_results(DAY, [(100_000 + number, 50) for number in range(60)])
    guest.win(DAY, clock)
    assert [row.rank for row in guest.standings("/leaderboard/?page=2")] == [*range(51, 62), 1]


@pytest.mark.postgres
def test_a_senseless_page_or_order_still_shows_the_list(guest, clock):
    store_results(DAY, [(9000, 50)])
    for query in ("page=0", "page=-1", "page=x", "page=²", "page=9", "by=luck"):
        assert names(guest.standings(f"/leaderboard/?{query}")) == [0], query


def test_each_day_has_its_own_list(guest, clock):
    store_results("2026-06-01", [(9000, 50)])
    assert guest.standings() == []
    assert names(guest.standings("/leaderboard/2026-06-01/")) == [0]


def test_the_number_of_queries_does_not_grow_with_the_rows(
    guest, clock, django_assert_max_num_queries
):
    store_results(DAY, [(9000, 50)] * 50)
    with django_assert_max_num_queries(4):
        guest.page("/leaderboard/")


@pytest.mark.postgres
def test_every_viewers_histogram_comes_of_the_same_two_queries(
    db, clock, django_assert_num_queries
):
    attempts = store_results(DAY, [(seconds * 1000, 50) for seconds in range(20, 260, 20)])
    lifecycle.change(attempts[1].player, is_unlisted=True)
    viewers = [attempt.player_id for attempt in attempts]
    with django_assert_num_queries(2):
        places = Places(date.fromisoformat(DAY), viewers, [])
        drawn = [places.histogram(each) for each in viewers]
    shares = [re.findall(r"Faster than (\d+)%", each) for each in drawn]
    assert [*shares[:4], shares[-1]] == [["100"], ["90"], ["90"], ["80"], []]
    lifecycle.change(attempts[2].player, is_unlisted=True)  # Which leaves too few to compare.
    places = Places(date.fromisoformat(DAY), viewers, [])
    assert places.histogram(viewers[0]) == ""


@pytest.mark.parametrize(
    ("address", "is_open"),
    [("", False), ("week/", False), ("?by=moves", True), ("?clean=1", True), ("month/", True)],
)
def test_the_other_choices_are_folded_away_unless_one_is_in_force(guest, clock, address, is_open):
    page = guest.page(f"/leaderboard/{address}")
    assert ("<details open>" in page, "playing now" in page) == (is_open, False)


def test_a_name_stays_text(guest, clock):
    store_results(DAY, [(9000, 50)])
    Player.objects.update(name="<!--rank--><img src=x>")
    assert [row.name for row in guest.standings()] == ["<!--rank--><img src=x>"]
    assert "<img src=x>" not in guest.page("/leaderboard/")
