import random
import re
from dataclasses import replace
from datetime import date
from math import ceil
from operator import attrgetter

import pytest
from django.db import connection
from django.db.models import Q

from game.models import DealTimes
from leaderboard.dailies.streaks import wins_among
from leaderboard.models import Attempt
from leaderboard.modes import median_wins
from leaderboard.ranking import live, standings
from leaderboard.ranking.own_place import Places
from leaderboard.ranking.standings import Histogram, Listing, Order, Ranking
from players.models import Player
from profiles import lifecycle
from tests.support.results import store_results

DAY = "2026-06-10"
TODAY = date.fromisoformat(DAY)


def names(rows):
    return [int(row.name.split()[-1]) for row in rows]


@pytest.mark.postgres
def test_the_order_is_time_then_moves_then_who_finished_first(guest, clock):
    store_results(DAY, [(9000, 50), (8000, 70), (8000, 60), (8000, 60), (9500, 50)])
    assert names(guest.standings()) == [2, 3, 1, 0, 4]
    assert names(guest.standings("/leaderboard/?by=moves")) == [0, 4, 2, 3, 1]


def confirm(attempt):
    attempt.is_confirmed = True
    attempt.save(update_fields=["is_confirmed"])
    standings.count_as_confirmed(wins_among(Attempt.objects.filter(pk=attempt.pk)))


def check_against_the_rule(listing, attempts):
    """A rank is one more than the number of confirmed, listed results ahead."""
    key = attrgetter(*listing.order.columns)
    wins = sorted((a for a in attempts if not (listing.only_clean and a.undos)), key=key)
    public = [a for a in wins if not a.player.is_unlisted]
    placed = [a for a in public if a.is_confirmed]
    ranks = {a.id: 1 + sum(key(other) < key(a) for other in placed) for a in wins}

    def expected(some):
        return [(ranks[a.id], a.id) for a in some]

    def got(rows):
        return [(rank, result.id) for rank, result in rows]

    last = max(1, ceil(len(placed) / listing.size))
    for page in range(1, last + 2):
        here = [a for a in public if min(last, ceil(ranks[a.id] / listing.size)) == page]
        confirmed, provisional = Ranking(replace(listing, page=page)).page()
        assert got(confirmed) == expected(a for a in here if a.is_confirmed)
        assert got(provisional) == expected(a for a in here if not a.is_confirmed)[:4]
    ranking = Ranking(listing)
    assert (ranking.bands.total, ranking.bands.pages) == (len(placed), last)
    own, unlisted = ranking.rows_of([a.player_id for a in attempts])
    assert dict(map(reversed, got([*own.values(), *unlisted.values()]))) == ranks
    assert own.keys() == {a.player_id for a in public}
    near, histogram = ranking.around(own.values()), Histogram(ranking.bands)
    for a in public:
        ahead, behind = placed[: ranks[a.id] - 1], [b for b in placed if key(b) > key(a)]
        assert got(near[a.player_id]) == expected([*ahead[-1:], a, *behind[:1]])
        others = len(ahead) + len(behind)
        share = histogram.around(own[a.player_id], is_listed=True).get("faster_than")
        assert share == (100 * len(behind) // others if others >= 10 else None)


@pytest.mark.parametrize("order", Order)
@pytest.mark.postgres
def test_every_rank_follows_the_rule_as_results_are_confirmed_hidden_and_shown(db, order):
    chance = random.Random(1)
    edges = [0, 999, 1000, 1001, 599_999, 600_000, 659_999, 660_000, 86_000_000]
    scores = [(chance.choice(edges), chance.randint(1, 3), chance.randrange(2)) for _ in range(30)]
    attempts = store_results(DAY, scores, provisional=range(30))
    DealTimes.objects.all().delete()  # Or hiding a player would confirm what is slower than gold.
    waiting = chance.sample(attempts, 30)
    for _ in range(5):
        for only_clean in (False, True):
            check_against_the_rule(Listing(TODAY, order, 1, 3, only_clean), attempts)
        for _ in range(6):
            confirm(waiting.pop())
        for attempt in chance.sample(attempts, 3):
            lifecycle.change(attempt.player, is_unlisted=not attempt.player.is_unlisted)


def shown(listing, viewer=None):
    """The table, the fold and the own row apart, as "(rank)number", with a * for one's own."""
    regions = live.Table(listing, [viewer] if viewer else []).regions_for(viewer)
    row = r'<tr data-rank="(\d+)"[^>]*?( data-me)? data-(confirmed|provisional).*?Player (\d+)'
    return [
        " ".join(
            (f"{rank}:" if kind == "confirmed" else f"({rank})") + number + "*" * bool(own)
            for rank, own, kind, number in re.findall(row, regions[name], re.S)
        )
        for name in ("standings", "provisional", "own-standing")
    ]


def test_three_provisional_rows_stand_in_the_list_and_more_are_folded_but_ones_own(db, clock):
    attempts = store_results(DAY, [(1000 * n, 50) for n in range(6)], provisional=[0, 1, 3, 5])
    own, listing = attempts[3].player_id, Listing(TODAY)
    assert shown(listing) == ["1:2 2:4", "(1)0 (1)1 (2)3 (3)5", ""]
    assert shown(listing, own) == ["1:2 (2)3* 2:4", "(1)0 (1)1 (3)5", ""]
    assert shown(replace(listing, only_confirmed=True), own) == ["1:2 2:4", "", ""]
    confirm(attempts[1])
    assert shown(listing, own) == ["(1)0 1:1 2:2 (3)3* 3:4 (4)5", "", ""]
    assert shown(Listing.brief(TODAY)) == ["1:1 2:2 3:4", "(1)0 (3)3 (4)5", ""]
    assert shown(replace(listing, size=1), own) == ["(1)0 1:1", "", "(3)3*"]


def test_a_list_of_only_provisional_times_says_so_and_its_fold_is_bounded(guest, clock):
    attempts = store_results(DAY, [(1000 + n, 50) for n in range(8)], provisional=range(8))
    assert "First place is still free. 8 provisional times" in guest.reads("/leaderboard/")
    start = guest.reads("/daily/")
    assert ("The first 5 provisional" in start, "See all 8 results" in start) == (True, True)
    fold = "(1)0 (1)1 (1)2 (1)3 (1)4"
    assert shown(Listing.brief(TODAY), attempts[7].player_id) == ["(1)7*", fold, ""]


def test_a_recording_to_race_is_of_a_confirmed_win(db, clock):
    attempts = store_results("2026-06-01", [(9000, 50), (9001, 50)], provisional=[0])
    assert median_wins(Q()) == [attempts[1].game]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It counts SQLite's steps.")
@pytest.mark.parametrize("order", Order)
def test_no_query_steps_over_the_provisional_results(db, clock, order):
    def steps(day, copies):
        scores = [(9000, 50)] * (3 + copies) + [(9500, 50)] * 6
        viewer = store_results(day, scores, range(3, 3 + copies))[-1].player_id
        counted = []
        connection.connection.set_progress_handler(lambda: counted.append(1), 10)
        for page in (1, 2, 3):
            ranking = Ranking(Listing(day, order, page, 3))
            ranking.page()
            ranking.around(ranking.rows_of([viewer])[0].values())
        connection.connection.set_progress_handler(None, 0)
        return len(counted)

    assert steps(TODAY, 10) * 1.2 > steps(date(2026, 6, 9), 100)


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
        places = Places(TODAY, viewers, [])
        drawn = [places.histogram(each) for each in viewers]
    shares = [re.findall(r"Faster than (\d+)%", each) for each in drawn]
    assert [*shares[:4], shares[-1]] == [["100"], ["90"], ["90"], ["80"], []]
    lifecycle.change(attempts[2].player, is_unlisted=True)  # Which leaves too few to compare.
    places = Places(TODAY, viewers, [])
    assert places.histogram(viewers[0]) == ""


@pytest.mark.parametrize(
    ("address", "is_open"),
    [("", False), ("league/", False), ("?by=moves", True), ("?clean=1", True), ("week/", True)],
)
def test_the_other_choices_are_folded_away_unless_one_is_in_force(guest, clock, address, is_open):
    page = guest.page(f"/leaderboard/{address}")
    assert ("<details open>" in page, "playing now" in page) == (is_open, False)


def test_a_name_stays_text(guest, clock):
    store_results(DAY, [(9000, 50)])
    Player.objects.update(name="<!--rank--><img src=x>")
    assert [row.name for row in guest.standings()] == ["<!--rank--><img src=x>"]
    assert "<img src=x>" not in guest.page("/leaderboard/")
