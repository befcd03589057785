"""Standings over a week, a month and all time, and the longest streaks.

Points depend on a result alone and not on its rank, so a win changes only its own player's
tallies, and a page reads a few rows however many results there are.
"""

from collections import defaultdict
from datetime import date

from django.db import transaction
from django.db.models import Q

from leaderboard import bands, streaks
from leaderboard.feed import STANDINGS_CHANGED
from leaderboard.models import Standing, Tally
from leaderboard.standings import PAGE_SIZE
from leaderboard.wins import Win, wins_among
from players.models import Player
from realtime.hub import hub

WIN_POINTS, CLEAN_POINTS, QUICK_POINTS = 10, 5, 5
QUICK_MS = 3 * 60_000
ALL_TIME, STREAK = "all", "streak"
_TOTALS = ["points", "wins", "ms"]
_LISTING = (Standing.RANKED, Standing.UNLISTED)
_KEPT_FROM_THE_PUBLIC = (Standing.HIDDEN, Standing.TOO_FAST)


def points_for(win: Win) -> int:
    return WIN_POINTS + CLEAN_POINTS * win.is_clean + QUICK_POINTS * (win.ms < QUICK_MS)


def week_of(day: date) -> str:
    return f"{day:%G-W%V}"


def month_of(day: date) -> str:
    return f"{day:%Y-%m}"


def refresh(player_id: int) -> None:
    """Derives a player's place on every public list from their attempts. Needs a transaction."""
    # Locked and read afresh, so that a win and a wish to be hidden can't cross.
    player = Player.objects.lock(pk=player_id)
    if player is None:
        return
    is_listed = not (player.is_unlisted or player.is_banned)
    right, wrong = _LISTING if is_listed else _LISTING[::-1]
    wins = wins_among(player.attempts.all())
    if any(win.standing == wrong for win in wins):
        player.attempts.filter(standing=wrong).update(standing=right)
        wins = wins_among(player.attempts.all())
    _store(player, tallies_of(player_id, wins))
    bands.follow(wins)  # Last, since other winners wait for the rows that it locks.


def _store(player: Player, wanted: list[Tally]) -> None:
    stored = {period: rest for period, *rest in player.tallies.values_list("period", *_TOTALS)}
    changed = [t for t in wanted if stored.pop(t.period, None) != [t.points, t.wins, t.ms]]
    Tally.objects.bulk_create(
        changed, update_conflicts=True, unique_fields=["player", "period"], update_fields=_TOTALS
    )
    if stored:
        player.tallies.filter(period__in=stored).delete()


def refresh_and_announce(player: Player, **_signal: object) -> None:
    player_id = player.pk
    refresh(player_id)
    transaction.on_commit(lambda: hub.publish_from_thread(STANDINGS_CHANGED, player_id))


def ranked(period: str, page: int, viewer: Player | None) -> list[tuple[int, Tally]]:
    """One page, and the viewer's own row wherever it stands."""
    tallies = Tally.objects.filter(period=period).select_related("player")
    start = (page - 1) * PAGE_SIZE
    rows = list(
        enumerate(tallies.order_by("-points", "ms", "player")[start:][:PAGE_SIZE], start + 1)
    )
    own = tallies.filter(player=viewer).first() if viewer else None
    if own and all(tally != own for _, tally in rows):
        quicker = Q(ms__lt=own.ms) | Q(ms=own.ms, player__lt=own.player_id)
        ahead = tallies.filter(Q(points__gt=own.points) | quicker, points__gte=own.points)
        rows.append((ahead.count() + 1, own))
    return sorted(rows, key=lambda row: row[0])


def has_page(period: str, page: int) -> bool:
    return Tally.objects.filter(period=period)[(page - 1) * PAGE_SIZE :].exists()


def tallies_of(player_id: int, wins: list[Win]) -> list[Tally]:
    periods = defaultdict(list)
    for win in wins:
        if win.standing == Standing.RANKED:
            for period in (week_of(win.daily_id), month_of(win.daily_id), ALL_TIME):
                periods[period].append(win)
    totals = {period: total(scored) for period, scored in periods.items()}
    if totals:
        won = streaks.in_time(win for win in wins if win.standing not in _KEPT_FROM_THE_PUBLIC)
        totals[STREAK] = (streaks.longest(won), len(won), 0)
    return [
        Tally(player_id=player_id, period=period, points=points, wins=count, ms=ms)
        for period, (points, count, ms) in totals.items()
    ]


def total(wins: list[Win]) -> tuple[int, int, int]:
    """Points, wins and time."""
    return sum(map(points_for, wins)), len(wins), sum(win.ms for win in wins)
