"""Starting and finding a player's attempts at the daily."""

from datetime import date

from django.db import IntegrityError, transaction

from game import solving
from leaderboard import days
from leaderboard.models import COUNTS, Attempt, Daily, Standing
from players.models import Player

RANKED_MODE = "daily"
ARCHIVE_MODE = "archive"


def daily_of(day: date) -> Daily:
    if daily := Daily.objects.filter(day=day).first():
        return daily
    return Daily.objects.get_or_create(day=day, defaults={"deal": str(solving.winnable_deal())})[0]


def attempt_of(player: Player | None, day: date) -> Attempt | None:
    """The one that counts."""
    if player is None:
        return None
    return player.attempts.filter(COUNTS, daily=day).select_related("game").first()


def start(player: Player, day: date) -> Attempt:
    """Pressing Start again, anywhere, continues the same attempt."""
    if attempt := attempt_of(player, day):
        return attempt
    try:
        return _create(player, daily_of(day), Standing.PLAYING)
    except IntegrityError:
        return player.attempts.get(COUNTS, daily=day)


def start_from_archive(player: Player, day: date) -> Attempt:
    return unfinished(player, day) or _create(player, daily_of(day), Standing.ARCHIVE)


def unfinished(player: Player | None, day: date) -> Attempt | None:
    if player is None:
        return None
    attempts = player.attempts.filter(daily=day, finished_at=None)
    return attempts.select_related("game").order_by("pk").first()


def streak(player: Player | None) -> int:
    """Days in a row won before they closed. A day that can still be won breaks nothing."""
    if player is None:
        return 0
    in_time = player.attempts.filter(standing__in=[Standing.RANKED, Standing.TOO_FAST])
    won = set(in_time.values_list("daily", flat=True))
    day, length = days.today(), 0
    while day in won or (not length and not days.is_closed(day)):
        length += day in won
        day -= days.ONE_DAY
    return length


@transaction.atomic
def _create(player: Player, daily: Daily, standing: Standing) -> Attempt:
    ranked = standing is Standing.PLAYING
    game = player.games.create(
        mode=RANKED_MODE if ranked else ARCHIVE_MODE,
        deal=daily.deal,
        against_the_clock=ranked,
    )
    return Attempt.objects.create(daily=daily, player=player, game=game, standing=standing)
