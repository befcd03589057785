"""Dealing the daily, and starting and finding a player's attempts at it."""

import threading
from collections.abc import Callable
from datetime import date

from django.conf import settings
from django.db import IntegrityError
from django.utils import timezone

from game.dealing import shuffling, solutions, solver_pools
from game.engine.deal import Deal
from game.engine.rules import DANISH
from game.models import Game
from game.solver.difficulty import Level
from leaderboard.dailies import days
from leaderboard.models import EXTRAS, NOT_EXTRA, Attempt, Daily, Standing
from players.models import Player
from players.visitors import Visitor
from realtime import limits
from realtime.hub import hub
from realtime.presence import presence
from storage import jobs, sql
from storage.sharing import SharedWrite
from storage.transactions import outside_form, write

RANKED_MODE = "daily"
PRACTICE_MODE = "practice"

_dealing = threading.Lock()


def topic(player_id: int) -> str:
    """Tells a player's open pages that one of their attempts, or its standing, has changed."""
    return f"attempts:{player_id}"


def crowd(day: date) -> str:
    """The room in `presence` of those playing that day's. For an hour, two days are played."""
    return f"{RANKED_MODE}:{day}"


def playing(day: date) -> frozenset[int]:
    """The players who have their attempt at that day open, while it can still count."""
    return frozenset() if days.is_closed(day) else presence.players(crowd(day))


def deal_on(day: date) -> str:
    """Empty if that day isn't dealt."""
    found = sql.fetch("SELECT deal FROM leaderboard_daily WHERE day = %s", day)
    return found[0][0] if found else ""


def daily_of(day: date) -> Daily:
    if deal := deal_on(day):
        return Daily(day, deal)
    if day != days.today():
        return _deal(day, solver_pools.winnable_deal)
    # A crowd at an unprepared day waits for one deal, not for one each.
    with outside_form(), _dealing:
        return _deal(day, shuffling.shuffled_to)  # In this thread, so that nothing can refuse it.


def attempt_of(player: Player | None, day: date) -> Attempt | None:
    """The player's one attempt at that day, and never practice."""
    condition = "player_id = %s AND daily_id = %s AND standing NOT IN (%s, %s)"
    return sql.first(Attempt.objects, condition, player.pk, day, *EXTRAS) if player else None


def start(player: Player, day: date, *, is_relaxed: bool = False) -> Attempt:
    """Pressing Start again, anywhere, continues the same attempt, in the way that it began."""
    if attempt := on_the_table(player, day):
        return attempt
    try:
        return _create(player, daily_of(day), Standing.PLAYING, is_relaxed)
    except IntegrityError:  # Another tab was first.
        return player.attempts.select_related("game").get(NOT_EXTRA, daily=day)


def start_with_others(visitor: Visitor, day: date) -> Attempt:
    """`start` for a socket. Those who begin together, new guests too, share one transaction."""
    if attempt := on_the_table(visitor.player, day):
        return attempt
    player = visitor.player or visitor.new_guest(for_daily=True)
    attempt = _unsaved(player, daily_of(day), Standing.PLAYING, is_relaxed=False)
    try:
        _store_with_others(attempt)
    except IntegrityError:  # One of them was first in another tab, so each tries alone.
        return start(visitor.stored_player(for_daily=True), day)
    visitor.player = player
    return attempt


def start_practice(player: Player, day: date, *, is_relaxed: bool = False) -> Attempt:
    return _create(player, daily_of(day), Standing.PRACTICE, is_relaxed)


def resume_or_start_practice(player: Player, day: date) -> Attempt:
    daily_of(day)  # Dealing takes too long for a transaction.
    with write(player):
        return unfinished_practice(player, day) or start_practice(player, day)


def on_the_table(player: Player | None, day: date) -> Attempt | None:
    """The day's attempt or, once that is given up, the latest practice for the streak."""
    attempt = attempt_of(player, day)
    if player is None or attempt is None or attempt.standing != Standing.GAVE_UP:
        return attempt
    practice = player.attempts.filter(daily=day, standing=Standing.PRACTICE)
    return practice.select_related("game").order_by("pk").last() or attempt


def carried_over(player: Player | None) -> Attempt | None:
    """Yesterday's attempt, in the hour before that day closes. Nobody can begin one then."""
    yesterday = days.today() - days.ONE_DAY
    return None if days.is_closed(yesterday) else attempt_of(player, yesterday)


def first_wins(player: Player | None, first: date, last: date) -> dict[date, str]:
    """By day, the key of the game that first won it. One that was set aside doesn't count."""
    won = Attempt.objects.filter(player=player, daily__gte=first, daily__lte=last)
    won = won.exclude(finished_at=None).exclude(standing=Standing.SECOND)
    return dict(won.order_by("-finished_at").values_list("daily", "game__key")) if player else {}


def is_on_the_clock(player: Player) -> bool:
    since = days.today() - days.ONE_DAY
    statement = """
        SELECT 1 FROM leaderboard_attempt WHERE player_id = %s AND daily_id >= %s AND standing = %s
    """
    return bool(sql.fetch(statement, player.pk, since, Standing.PLAYING))


def unfinished_practice(player: Player | None, day: date) -> Attempt | None:
    """Never a ranked attempt that was left, since its clock has run ever since."""
    if player is None:
        return None
    attempts = player.attempts.filter(daily=day, standing=Standing.PRACTICE, game__outcome="")
    return attempts.select_related("game").order_by("pk").last()


def _deal(day: date, find: Callable[[Level], Deal]) -> Daily:
    if not Daily.objects.filter(day=day).exists():
        Daily.objects.get_or_create(day=day, defaults={"deal": str(find(days.level_of(day)))})
    return Daily.objects.get(day=day)


def _create(player: Player, daily: Daily, standing: Standing, is_relaxed: bool) -> Attempt:
    if standing is Standing.PRACTICE:  # The daily itself can always be started.
        limits.NEW_GAMES.spend()
    attempt = _unsaved(player, daily, standing, is_relaxed)
    _store([attempt])
    return attempt


def _unsaved(player: Player, daily: Daily, standing: Standing, is_relaxed: bool) -> Attempt:
    is_practice = standing is Standing.PRACTICE
    game = Game(
        player=player,
        mode=PRACTICE_MODE if is_practice else RANKED_MODE,
        deal=daily.deal,
        against_the_clock=not (is_practice or is_relaxed),
        is_relaxed=is_relaxed,
    )
    return Attempt(player=player, daily=daily, game=game, standing=standing)


def _store(attempts: list[Attempt]) -> None:
    """With their games, and those of their players who are new."""
    # In one order everywhere, so that two processes can't deadlock.
    attempts = sorted(attempts, key=lambda each: (each.player_id or 0, each.player.guest_key or ""))
    with write():
        for each in attempts:
            if each.player_id and each.standing == Standing.PLAYING:
                hub.publish_from_thread(topic(each.player_id))
        sql.create([each.player for each in attempts if each.player_id is None])
        now = timezone.now()  # No clock runs while its game waits to be stored.
        for each in attempts:
            each.game.created_at, each.game.is_just_made = now, True
            each.player = each.game.player = each.player  # Which has an id by now.
        sql.create([each.game for each in attempts])
        for each in attempts:
            each.game = each.game  # Likewise.
        sql.create(attempts)


_store_with_others = SharedWrite(_store)


class PrepareDaily(jobs.Task):
    """Deals the coming days, with par and times, so that midnight's crowd never waits."""

    name = "daily"
    queue = jobs.Queue.SOLVER
    can_wait = True

    def due(self) -> list[str]:
        coming = [days.today() + ahead * days.ONE_DAY for ahead in range(settings.DAYS_PREPARED)]
        deals = dict(Daily.objects.filter(day__in=coming).values_list("day", "deal"))
        return [
            str(day)
            for day in coming
            if day not in deals or not solutions.stored(deals[day], DANISH)
        ]

    def work(self, argument: str) -> str:
        day = date.fromisoformat(argument)
        dealt = Daily.objects.filter(day=day).first()  # By the first to press Start.
        deal = dealt.deal if dealt else str(solver_pools.winnable_deal(days.level_of(day)))
        solutions.work_out_times(deal)
        return deal

    def store(self, argument: str, result: str) -> None:
        daily, _ = Daily.objects.get_or_create(day=argument, defaults={"deal": result})
        jobs.enqueue(solutions.FindPar, solutions.name_of(daily.deal, DANISH))
