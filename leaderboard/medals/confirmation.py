"""Stores that a result is confirmed, as soon as it is so by the rule in `pace`."""

from collections.abc import Iterable

from django.utils.translation import gettext_noop

from game import free_play
from game.dealing import solutions
from game.engine.rules import DANISH
from game.models import DealTimes, Game, Outcome
from leaderboard.dailies.streaks import wins_among
from leaderboard.medals import pace
from leaderboard.models import NOT_EXTRA, Attempt, Daily, Standing
from leaderboard.ranking import standings, tallies
from players import notices
from players.models import Player
from storage import jobs
from storage.transactions import write

PLAYERS_AT_ONCE = 200
_UNCONFIRMED = Attempt.objects.filter(NOT_EXTRA, is_confirmed=False, finished_at__isnull=False)
_UNTIMED = Daily.objects.exclude(deal__in=DealTimes.objects.filter(rules=DANISH).values("deal"))
_EARNED_BY_A_RACE = gettext_noop("Your race counted, so your daily’s time now has its place.")


def confirm_results(player_id: int) -> list[int]:
    """Confirms each result that has enough proof by now, and gives their ids. Needs the lock."""
    unconfirmed = _UNCONFIRMED.filter(player=player_id)
    results = list(unconfirmed.values_list("pk", "game__key", "game__deal", "ms", "moves"))
    times = solutions.times_by_deal({deal for _, _, deal, _, _ in results})
    needs_proof = any(pace.needs_proof(ms, times.get(deal)) for _, _, deal, ms, _ in results)
    paces, earned = fresh_paces(player_id) if needs_proof else [], []
    for pk, key, deal, ms, moves in results:
        if deal not in times:
            jobs.enqueue(TimeWin, key, player_id, turn=0)
        if pace.is_confirmed(ms, moves, times.get(deal), paces):
            earned.append(pk)
    if earned:
        confirmed = Attempt.objects.filter(pk__in=earned)
        confirmed.update(is_confirmed=True)
        standings.count_as_confirmed(wins_among(confirmed))
    return earned


def is_confirmed_at_once(game: Game) -> bool:
    """For a daily that is just being won. Without its day's times, a job looks again."""
    if (times := solutions.times_of(game.deal)) is None:
        jobs.enqueue(TimeWin, game.key, game.player_id, turn=0)
    paces = fresh_paces(game.player_id) if pace.needs_proof(game.ms, times) else []
    return pace.is_confirmed(game.ms, game.moves, times, paces)


def fresh_paces(player_id: int) -> list[int]:
    won = Game.objects.filter(player=player_id, is_fresh=True, outcome=Outcome.WON)
    latest = won.order_by("-ended_at")[: pace.WINS_CONSIDERED]
    return [pace.of_win(ms, moves) for ms, moves in latest.values_list("ms", "moves")]


def after_fresh_win(game: Game, **_signal: object) -> None:
    if game.mode == free_play.MODE:
        _count_win(game)
    elif _UNCONFIRMED.filter(player=game.player_id).exists():
        # A race's ending holds locks that must not be held with the bands'.
        jobs.enqueue(CountRace, game.key, game.player_id, turn=0)


def _count_win(game: Game) -> list[int]:
    if earned := confirm_results(game.player_id):
        Attempt.objects.filter(pk__in=earned).update(earned_at=game.ended_at)
        tallies.announce(game.player_id)
    return earned


class CountRace(jobs.Task):
    name = "count race"

    def work(self, argument: str) -> None:
        for game in Game.objects.filter(key=argument):
            with write(Player(pk=game.player_id)):
                earned = _count_win(game)
                if Attempt.objects.filter(pk__in=earned, standing=Standing.RANKED).exists():
                    notices.leave(game.player_id, _EARNED_BY_A_RACE)


class TimeWin(jobs.Task):
    """For a win that came before its day's times. Keyed by game, so no winner is passed over."""

    name = "time win"
    queue = jobs.Queue.SOLVER

    def work(self, argument: str) -> None:
        game = Game.objects.filter(key=argument)
        # An earlier release may have left one for a fresh win, whose deal needs no times.
        for deal in game.filter(attempt__isnull=False).values_list("deal", flat=True):
            solutions.work_out_times(deal)
        _confirm_each(game.values_list("player", flat=True))


class TimePastDailies(jobs.Task):
    """Times the days that were dealt without, and confirms their players a batch at a time.

    Its argument is the first such day, and the last player that is done.
    """

    name = "time past dailies"
    queue = jobs.Queue.SOLVER
    can_wait = True

    def due(self) -> list[str]:
        return [f"{daily.day} 0" for daily in _UNTIMED.order_by("day")[:1]]

    def work(self, argument: str) -> str | None:
        for daily in _UNTIMED.order_by("-day"):
            solutions.work_out_times(daily.deal)
        day, last = argument.split()
        waiting = _UNCONFIRMED.filter(daily__gte=day, player__gt=int(last)).order_by("player_id")
        batch = list(waiting.values_list("player", flat=True).distinct()[:PLAYERS_AT_ONCE])
        _confirm_each(batch)
        return f"{day} {batch[-1]}" if len(batch) == PLAYERS_AT_ONCE else None

    def store(self, argument: str, result: str | None) -> None:
        if result:
            jobs.enqueue(TimePastDailies, result)


def _confirm_each(player_ids: Iterable[int]) -> None:
    for player_id in list(player_ids):
        with write(Player(pk=player_id)):
            confirm_results(player_id)
            tallies.announce(player_id)  # Even if unconfirmed, since a medal may have changed.
