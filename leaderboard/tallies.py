"""Standings over a week, a month and all time, and the longest streaks.

Points depend on a result alone and not on its rank, so a win changes only its own player's
tallies, and a page reads a few rows however many results there are.
"""

from collections import defaultdict
from datetime import date

from django.db import transaction
from django.db.models import Q

from leaderboard import streaks
from leaderboard.feed import STANDINGS_CHANGED
from leaderboard.models import SCORED, Attempt, Standing, Tally
from leaderboard.standings import PAGE_SIZE
from players.models import Player
from realtime.hub import hub

WIN_POINTS, CLEAN_POINTS, QUICK_POINTS = 10, 5, 5
QUICK_MS = 3 * 60_000
ALL_TIME, STREAK = "all", "streak"


def points_for(attempt: Attempt) -> int:
    is_clean = not attempt.hints and not attempt.undos
    return WIN_POINTS + CLEAN_POINTS * is_clean + QUICK_POINTS * (attempt.ms < QUICK_MS)


def week_of(day: date) -> str:
    return f"{day:%G-W%V}"


def month_of(day: date) -> str:
    return f"{day:%Y-%m}"


def refresh(player: Player) -> None:
    """Derives a player's place on every public list from their attempts. Needs a transaction."""
    # Locked and read afresh, so that a win and a wish to be hidden can't cross.
    player = Player.objects.lock(pk=player.pk) or player
    is_listed = not (player.is_unlisted or player.is_banned)
    scored, standing = (
        player.attempts.filter(SCORED),
        Standing.RANKED if is_listed else Standing.UNLISTED,
    )
    scored.exclude(standing=standing).update(standing=standing)
    wanted = _tallies(player, list(scored)) if is_listed else {}
    for old in player.tallies.all():
        if wanted.get(old.period) == (old.points, old.wins, old.ms):
            del wanted[old.period]
        else:
            old.delete()
    Tally.objects.bulk_create(
        Tally(player=player, period=period, points=points, wins=wins, ms=ms)
        for period, (points, wins, ms) in wanted.items()
    )


def refresh_and_announce(player: Player, **_signal: object) -> None:
    refresh(player)
    player_id = player.pk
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


def _tallies(player: Player, scored: list[Attempt]) -> dict[str, tuple[int, int, int]]:
    periods = defaultdict(list)
    for attempt in scored:
        for period in (week_of(attempt.daily_id), month_of(attempt.daily_id), ALL_TIME):
            periods[period].append(attempt)
    tallies = {period: total(attempts) for period, attempts in periods.items()}
    if scored:
        won = streaks.days_won(player, in_public=True)
        tallies[STREAK] = (streaks.longest(won), len(won), 0)
    return tallies


def total(attempts: list[Attempt]) -> tuple[int, int, int]:
    """Points, wins and time."""
    return sum(map(points_for, attempts)), len(attempts), sum(each.ms for each in attempts)
