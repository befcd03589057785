import random
from datetime import date

import pytest

from game.models import DealTimes
from leaderboard.ranking.live import Table
from leaderboard.ranking.own_place import Places
from leaderboard.ranking.standings import Listing, Order, Ranking
from profiles import lifecycle
from realtime.news import News
from tests.leaderboard.test_standings import confirm
from tests.support.results import store_results

pytestmark = pytest.mark.postgres

DAY = date(2026, 6, 10)


def hide_or_show(attempt):
    lifecycle.change(attempt.player, is_unlisted=not attempt.player.is_unlisted)


def test_what_is_kept_between_pushes_is_what_a_fresh_reading_shows(db, clock):
    chance = random.Random(4)
    scores = [(chance.randrange(9000), chance.randint(1, 4)) for _ in range(20)]
    attempts = store_results(DAY, scores, provisional=range(5))
    DealTimes.objects.all().delete()  # Or any change would confirm what is slower than gold.
    players, provisional = [each.player_id for each in attempts], attempts[:5]
    listings = [Listing(DAY, order, page, 3) for page, order in enumerate(Order, 1)]
    tables = {listing: Table(listing, players) for listing in listings}
    places = Places(DAY, players, players)
    for step in range(20):
        changed = chance.sample(attempts, 2)
        for attempt in changed:
            if attempt in provisional:
                provisional.remove(attempt)
                confirm(attempt)
            elif step % 3:
                hide_or_show(attempt)
            else:
                lifecycle.change(attempt.player, name=f"Number {step} {attempt.pk}")
        viewers, with_rivals = chance.sample(players, 18), chance.sample(players, 18)
        news = {each.player_id for each in changed}
        for listing, table in tables.items():
            table.update(viewers, news)
            fresh = Table(listing, viewers)
            assert list(map(table.regions_for, viewers)) == list(map(fresh.regions_for, viewers))
        places.update(viewers, with_rivals, news)
        fresh = Places(DAY, viewers, with_rivals)
        for part in (Places.figure, Places.histogram, Places.rivals):
            asked = [each for each in viewers if each in with_rivals]
            assert [part(places, n) for n in asked] == [part(fresh, n) for n in asked]


def test_a_win_rereads_only_the_rows_that_it_stands_beside(db, clock, monkeypatch):
    *others, winner = store_results(DAY, [(1000 * n, 50) for n in (2, 4, 6, 8, 10, 12, 5)])
    viewers = [each.player_id for each in others]
    hide_or_show(winner)
    table, places = Table(Listing(DAY, size=1), viewers), Places(DAY, viewers, viewers)
    before, read, rows_of = table.regions_for(viewers[-1])["own-standing"], [], Ranking.rows_of
    monkeypatch.setattr(Ranking, "rows_of", lambda *args: read.append(args[1]) or rows_of(*args))
    monkeypatch.setattr(Ranking, "page", lambda _: pytest.fail("The win is below the page"))
    hide_or_show(winner)
    table.update(viewers, {winner.player_id})
    places.update(viewers, viewers, {winner.player_id})
    assert read == [[], viewers[1:3]]
    after = table.regions_for(viewers[-1])["own-standing"]
    assert (before.ranks, after.ranks, after.shape) == ("6", "7", before.shape)
    assert [places.rank(each) for each in viewers] == list("124567")


def test_everything_is_read_afresh_after_a_missed_push_a_failure_or_a_new_day():
    news = News()

    def drawn(*changed, period="today", update=list.append):
        for each in changed:
            news.note(each)
        return news.apply(list, update, period)

    assert (drawn(1).copy(), drawn(2, 3)) == ([], [{2, 3}])
    assert drawn(4, None) == []
    with pytest.raises(ZeroDivisionError):
        drawn(5, update=lambda *_: 1 / 0)
    assert drawn(6) == []
    assert drawn(7, period="tomorrow") == []
