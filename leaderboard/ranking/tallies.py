"""Standings over a week, a month and all time, and the longest streaks.

Points depend on a result alone and not on its rank, so a win changes only its own player's
tallies, and a page's cost follows the number of players, not of results.
"""

from collections import defaultdict
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from leaderboard.dailies import attempts, streaks
from leaderboard.dailies.days import Span
from leaderboard.models import HELD_BACK, RESULTS, Attempt, Standing, Tally, Win
from leaderboard.ranking import standings
from players.models import Player
from realtime.hub import hub
from storage import sql
from storage.transactions import lock

STANDINGS_CHANGED = "standings"  # With the id of the player concerned, or None for anyone.
WIN_POINTS, CLEAN_POINTS, QUICK_POINTS = 10, 5, 5
QUICK_MS = 3 * 60_000
ALL_TIME, STREAK = "all", "streak"


class Totals(NamedTuple):
    points: int
    wins: int
    ms: int


def points_for(win: Win) -> int:
    return WIN_POINTS + CLEAN_POINTS * win.is_clean + QUICK_POINTS * (win.ms < QUICK_MS)


@lru_cache(maxsize=4096)  # Every win asks for each of its player's days.
def key_of(span: Span, day: date) -> str:
    """The `Tally.period` of the week or month around this day."""
    return f"{day:%G-W%V}" if span == Span.WEEK else f"{day:%Y-%m}"


def refresh(player_id: int) -> None:
    """Derives a player's place on every public list from their attempts. Needs a transaction."""
    # Locked and read afresh, so that a win and a wish to be hidden can't cross.
    lock(Player(pk=player_id))
    right = Standing.RANKED if Player.objects.is_listed(player_id) else Standing.UNLISTED
    wins = Attempt.objects.wins_of(player_id)
    if any(win.standing in RESULTS and win.standing != right for win in wins):
        Attempt.objects.filter(player=player_id, standing__in=RESULTS).update(standing=right)
        wins = Attempt.objects.wins_of(player_id)
    _store(player_id, totals_of(wins) if right == Standing.RANKED else {})
    standings.update_bands(wins)  # Last, since other winners wait for the rows that it locks.


def _store(player_id: int, wanted: dict[str, Totals]) -> None:
    rows = Tally.objects.filter(player=player_id).values_list("period", *Totals._fields)
    stored = {period: Totals(*totals) for period, *totals in rows}
    changed = [(player_id, p, *totals) for p, totals in wanted.items() if stored.get(p) != totals]
    if changed:
        sql.insert_rows(
            "leaderboard_tally",
            ("player_id", "period", *Totals._fields),
            changed,
            "ON CONFLICT (player_id, period) DO UPDATE "
            "SET points = excluded.points, wins = excluded.wins, ms = excluded.ms",
        )
    if gone := stored.keys() - wanted.keys():
        Tally.objects.filter(player=player_id, period__in=gone).delete()


def announce(player_id: int) -> None:
    hub.publish_from_thread(STANDINGS_CHANGED, player_id)
    hub.publish_from_thread(attempts.topic(player_id))


def totals_of(wins: list[Win]) -> dict[str, Totals]:
    """One listed player's, by period."""
    periods = defaultdict(list)
    for win in wins:
        if win.standing == Standing.RANKED:
            day = win.daily_id
            for period in (key_of(Span.WEEK, day), key_of(Span.MONTH, day), ALL_TIME):
                periods[period].append(win)
    totals = {period: total(scored) for period, scored in periods.items()}
    if totals or any(win.standing == Standing.NO_CLOCK for win in wins):
        won = streaks.in_time(win for win in wins if win.standing not in HELD_BACK)
        totals[STREAK] = Totals(streaks.longest(won), len(won), 0)
    return totals


def total(wins: list[Win]) -> Totals:
    return Totals(sum(map(points_for, wins)), len(wins), sum(win.ms for win in wins))
