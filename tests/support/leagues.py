"""Short cuts to weeks of dailies, and reading the league's page."""

import re
from datetime import date, timedelta

from leaderboard.dailies import days
from leaderboard.leagues import tables
from leaderboard.models import RESULTS
from leaderboard.ranking import tallies
from storage.transactions import write
from tests.support.deals import QUICK, TIMES
from tests.support.visitors import deal_daily


def store_days(player, first, *beaten):
    """From that day on: a win that just beats that computer (0 for none), or else a standing."""
    for number, best in enumerate(beaten):
        day = date.fromisoformat(str(first)) + timedelta(days=number)
        deal_daily(day)
        result = {"standing": best}
        if isinstance(best, int):
            ms = TIMES.of(best) - 1 if best else TIMES.of(1)
            won_at = days.opens_at(day) + timedelta(milliseconds=ms)
            result = {"standing": RESULTS[0], "ms": ms, "moves": 60, "finished_at": won_at}
        game = player.games.create(mode="daily", deal=QUICK)
        player.attempts.create(daily_id=day, game=game, is_confirmed=True, **result)
    with write(player):
        tallies.refresh(player.pk)
        tables.refresh(player.pk)


def league_in(page):
    return int(re.search(r'data-league="(\d)"', page)[1])


def table_in(page):
    """Each row's rank, days and name, with a star after one's own."""
    pattern = r'data-rank="(\d+)" data-beaten="(\d)"[^>]*?( data-me)?>.*?class="name">([^<]*)'
    return [
        (int(rank), int(beaten), name.strip() + "*" * bool(own))
        for rank, beaten, own, name in re.findall(pattern, page)
    ]
