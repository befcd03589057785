"""Standings over a week, a month and all time, and the longest streaks.

Points depend on a result alone and not on its rank, so a win changes only its own player's
tallies, and a page's cost follows the number of players, not of results.
"""

from collections import defaultdict
from collections.abc import Collection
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
TOTALS_CHANGED = "totals"  # Tallies and leagues' tables, which follow a win a moment later.
WIN_POINTS, CLEAN_POINTS, QUICK_POINTS = 10, 5, 5
QUICK_MS = 3 * 60_000
ALL_TIME, STREAK = "all", "streak"


class Totals(NamedTuple):
    points: int
    wins: int
    ms: int
    # Only a streak's, and not if an earlier release stored it.
    last_won: date | None = None
    length: int | None = None
    held: int | None = None


def points_for(win: Win) -> int:
    return WIN_POINTS + CLEAN_POINTS * win.is_clean + QUICK_POINTS * (win.ms < QUICK_MS)


@lru_cache(maxsize=4096)  # `refresh` asks for each of a player's days.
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
    added = [win for win in wins if not win.awaits_batch]  # The batch adds the others.
    wanted = totals_of(added) if right == Standing.RANKED else {}
    rows = Tally.objects.filter(player=player_id).values_list("period", *Totals._fields)
    stored = {period: Totals(*totals) for period, *totals in rows}
    _store({(player_id, p): totals for p, totals in wanted.items() if stored.get(p) != totals})
    if gone := stored.keys() - wanted.keys():
        Tally.objects.filter(player=player_id, period__in=gone).delete()
    standings.update_bands(wins)  # Last, since other winners wait for the rows that it locks.


def add(wins: Collection[Win]) -> None:
    """Adds new wins, and leaves what `refresh` would derive. Needs their players' locks."""
    periods = {STREAK, *(period for win in wins for period in _periods_of(win))}
    statement = f"""
        SELECT player_id, period, {", ".join(Totals._fields)} FROM leaderboard_tally
        WHERE player_id IN ({sql.ids({win.player_id for win in wins})})
        AND period IN ({", ".join(["%s"] * len(periods))})
    """
    stored = {(pk, period): Totals(*rest) for pk, period, *rest in sql.fetch(statement, *periods)}
    totals, to_derive = dict(stored), set()
    for win in sorted(wins, key=lambda win: win.daily_id):
        for period in _periods_of(win):
            points, count, ms, *_ = totals.get((win.player_id, period), Totals(0, 0, 0))
            totals[win.player_id, period] = Totals(points + points_for(win), count + 1, ms + win.ms)
        if (streak := totals.get((win.player_id, STREAK))) is None:
            if _puts_on_streak_list(win):
                to_derive.add(win.player_id)
        elif _days_won([win]):
            if longer := _extended(streak, win.daily_id):
                totals[win.player_id, STREAK] = longer
            else:
                to_derive.add(win.player_id)
    totals |= _derived_streaks(to_derive)
    _store({key: each for key, each in totals.items() if stored.get(key) != each})


def _extended(streak: Totals, day: date) -> Totals | None:
    """None if the day comes out of turn, or the row doesn't say where the streak stood."""
    longest, count, _, last_won, length, held = streak
    if last_won is None or length is None or held is None or day < last_won:
        return None
    if day == last_won:
        return streak
    run = streaks.fold({day}, day, streaks.Past(last_won, length, longest, held))
    return Totals(run.longest, count + 1, 0, day, run.length, run.held)


def _derived_streaks(player_ids: Collection[int]) -> dict[tuple[int, str], Totals]:
    """Of those who are listed. Nearly always it is their first win."""
    statement = "SELECT id FROM players_player WHERE NOT (is_unlisted OR is_banned) AND id IN"
    found = sql.fetch(f"{statement} ({sql.ids(player_ids)})") if player_ids else []
    listed: dict[int, list[Win]] = {pk: [] for (pk,) in found}
    for win in Attempt.objects.wins_of(*listed) if listed else ():
        listed[win.player_id].append(win)
    return {(pk, STREAK): _streak_of(own) for pk, own in listed.items()}


def _store(changed: dict[tuple[int, str], Totals]) -> None:
    if changed:
        values = ", ".join(f"{column} = excluded.{column}" for column in Totals._fields)
        sql.insert_rows(
            "leaderboard_tally",
            ("player_id", "period", *Totals._fields),
            [(*key, *totals) for key, totals in changed.items()],
            f"ON CONFLICT (player_id, period) DO UPDATE SET {values}",
        )


def announce(player_id: int) -> None:
    hub.publish_from_thread(STANDINGS_CHANGED, player_id)
    hub.publish_from_thread(TOTALS_CHANGED)
    hub.publish_from_thread(attempts.topic(player_id))


def totals_of(wins: list[Win]) -> dict[str, Totals]:
    """One listed player's, by period."""
    periods = defaultdict(list)
    for win in wins:
        for period in _periods_of(win):
            periods[period].append(win)
    totals = {period: total(scored) for period, scored in periods.items()}
    if any(map(_puts_on_streak_list, wins)):
        totals[STREAK] = _streak_of(wins)
    return totals


def _periods_of(win: Win) -> tuple[str, ...]:
    if win.standing != Standing.RANKED:
        return ()
    return key_of(Span.WEEK, win.daily_id), key_of(Span.MONTH, win.daily_id), ALL_TIME


def _puts_on_streak_list(win: Win) -> bool:
    return win.standing in (Standing.RANKED, Standing.NO_CLOCK)


def _days_won(wins: list[Win]) -> set[date]:
    return streaks.in_time(win for win in wins if win.standing not in HELD_BACK)


def _streak_of(wins: list[Win]) -> Totals:
    if not (won := _days_won(wins)):
        return Totals(0, 0, 0)
    run = streaks.fold(won, max(won))
    return Totals(run.longest, len(won), 0, max(won), run.length, run.held)


def total(wins: list[Win]) -> Totals:
    return Totals(sum(map(points_for, wins)), len(wins), sum(win.ms for win in wins))
