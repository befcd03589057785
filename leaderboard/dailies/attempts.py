"""Starting and finding a player's attempts at the daily."""

import threading
from datetime import date

from django.db import transaction

from game.dealing import solver_pools
from game.models import Game
from leaderboard.dailies import days
from leaderboard.models import COUNTS, UNCOUNTED, Attempt, Daily, Standing
from players.models import Player
from realtime import limits
from storage import sql

RANKED_MODE = "daily"
PRACTICE_MODE = "practice"

_dealing = threading.Lock()


class _AnotherTabWasFirst(Exception):
    pass


def daily_of(day: date) -> Daily:
    if daily := sql.load(Daily, "day = %s", day):
        return daily
    stored = Daily.objects.filter(day=day)
    with _dealing:  # A crowd at an unprepared day waits for one deal, not for one each.
        if not stored.exists():
            deal = solver_pools.winnable_deal(days.level_of(day))
            Daily.objects.get_or_create(day=day, defaults={"deal": str(deal)})
    return stored.get()


def attempt_of(player: Player | None, day: date) -> Attempt | None:
    """The one that counts."""
    if player is None:
        return None
    where = f"player_id = %s AND daily_id = %s AND standing NOT IN ({sql.blanks(len(UNCOUNTED))})"
    attempt = sql.load(Attempt, where, player.pk, day, *UNCOUNTED)
    if attempt and (game := sql.load(Game, "id = %s", attempt.game_id)):
        _attach(game, attempt)
    return attempt


def attempt_behind(game: Game, *, lock: bool = False) -> Attempt:
    attempt = sql.load(Attempt, "game_id = %s", game.pk, lock=lock)
    if attempt is None:
        raise Attempt.DoesNotExist
    return attempt


def start(player: Player, day: date) -> Attempt:
    """Pressing Start again, anywhere, continues the same attempt."""
    if attempt := on_the_table(player, day):
        return attempt
    try:
        return _create(player, daily_of(day), Standing.PLAYING)
    except _AnotherTabWasFirst:
        return player.attempts.select_related("game").get(COUNTS, daily=day)


def start_from_archive(player: Player, day: date) -> Attempt:
    return unfinished(player, day) or start_practice(player, day)


def start_practice(player: Player, day: date) -> Attempt:
    return _create(player, daily_of(day), Standing.PRACTICE)


def on_the_table(player: Player | None, day: date) -> Attempt | None:
    """The one that counts or, once that is given up, the player's latest go for the streak."""
    attempt = attempt_of(player, day)
    if player is None or attempt is None or attempt.standing != Standing.GAVE_UP:
        return attempt
    practice = player.attempts.filter(daily=day, standing=Standing.PRACTICE)
    return practice.select_related("game").order_by("pk").last() or attempt


def is_on_the_clock(player: Player) -> bool:
    playing = "FROM leaderboard_attempt WHERE player_id = %s AND standing = %s AND daily_id >= %s"
    return bool(
        sql.fetch(["id"], playing, player.pk, Standing.PLAYING, days.today() - days.ONE_DAY)
    )


def unfinished(player: Player | None, day: date) -> Attempt | None:
    if player is None:
        return None
    attempts = player.attempts.filter(daily=day, game__outcome="")
    return attempts.select_related("game").order_by("pk").last()


def _create(player: Player, daily: Daily, standing: Standing) -> Attempt:
    ranked = standing is Standing.PLAYING
    mode = RANKED_MODE if ranked else PRACTICE_MODE
    limits.NEW_GAMES.spend()
    with transaction.atomic():
        game = Game(player=player, mode=mode, deal=daily.deal, against_the_clock=ranked)
        sql.insert(game)
        attempt = Attempt(daily=daily, player=player, game_id=game.pk, standing=standing)
        if not sql.insert(attempt):
            raise _AnotherTabWasFirst
    _attach(game, attempt)
    return attempt


def _attach(game: Game, attempt: Attempt) -> None:
    """Assigning would point the game back at the attempt, and only a collection frees a cycle."""
    Attempt.game.field.set_cached_value(attempt, game)
