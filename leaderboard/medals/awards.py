"""Which medal a win has earned, and whether it is confirmed.

A medal follows from the deal's times, and so is never stored. A confirmation is stored, and a fresh
win's deal is timed only when a result needs it as proof.
"""

from collections.abc import Iterable
from datetime import date

from django.db import models
from django.utils.translation import gettext_lazy as _

from game.computers import MedalTimes
from game.dealing import solutions
from game.models import DealTimes, Game, Outcome
from leaderboard.dailies import days
from leaderboard.dailies.streaks import wins_among
from leaderboard.medals import pace
from leaderboard.medals.pace import Pace
from leaderboard.models import EXTRAS, NOT_EXTRA, Attempt, Daily
from leaderboard.ranking import standings, tallies
from players.models import Player
from storage import jobs, sql
from storage.transactions import write

PLAYERS_AT_ONCE = 200
_UNCONFIRMED = Attempt.objects.filter(NOT_EXTRA, is_confirmed=False, finished_at__isnull=False)
_UNTIMED = Daily.objects.exclude(deal__in=DealTimes.objects.values("deal"))


class Medal(models.TextChoices):
    """In rising order."""

    BRONZE = "bronze", _("Bronze medal")
    SILVER = "silver", _("Silver medal")
    GOLD = "gold", _("Gold medal")

    @property
    def emoji(self) -> str:
        return {"bronze": "🥉", "silver": "🥈", "gold": "🥇"}[self]


def times_of(day: date) -> MedalTimes | None:
    daily = sql.first(Daily.objects, "day = %s", day)
    return solutions.medal_times_of(daily.deal) if daily else None


def medal_for(attempt: Attempt, times: MedalTimes | None) -> Medal | None:
    """A second go at the deal earns bronze at most, and a win after the day has closed nothing."""
    if attempt.finished_at is None or days.had_closed(attempt.daily_id, attempt.finished_at):
        return None
    if times is None or attempt.standing in EXTRAS or attempt.ms >= times.silver_ms:
        return Medal.BRONZE
    return Medal.GOLD if attempt.ms < times.gold_ms else Medal.SILVER


def best_by_day(player: Player, first: date, last: date) -> dict[date, Medal]:
    attempts = player.attempts.filter(daily__gte=first, daily__lte=last).select_related("daily")
    times = solutions.medal_times_by_deal({each.daily.deal for each in attempts})
    won = [
        (each.daily_id, medal)
        for each in attempts
        if (medal := medal_for(each, times.get(each.daily.deal)))
    ]
    return dict(sorted(won, key=lambda each: list(Medal).index(each[1])))


class TimeWin(jobs.Task):
    """Times a won game's deal. Keyed by game, so that a second winner isn't passed over."""

    name = "time win"
    queue = jobs.Queue.SOLVER

    def work(self, argument: str) -> None:
        game = Game.objects.filter(key=argument)
        for deal in game.values_list("deal", flat=True):
            solutions.work_out_medal_times(deal)
        _confirm_each(game.values_list("player", flat=True))


class TimePastDailies(jobs.Task):
    """Times the days that were dealt without, and confirms their players a batch at a time.

    Its argument is the first such day, and the last player that is done.
    """

    name = "time past dailies"
    queue = jobs.Queue.SOLVER

    def due(self) -> list[str]:
        return [f"{daily.day} 0" for daily in _UNTIMED.order_by("day")[:1]]

    def work(self, argument: str) -> str | None:
        for daily in _UNTIMED.order_by("-day"):
            solutions.work_out_medal_times(daily.deal)
        day, last = argument.split()
        waiting = _UNCONFIRMED.filter(daily__gte=day, player__gt=int(last)).order_by("player_id")
        batch = list(waiting.values_list("player", flat=True).distinct()[:PLAYERS_AT_ONCE])
        _confirm_each(batch)
        return f"{day} {batch[-1]}" if len(batch) == PLAYERS_AT_ONCE else None

    def store(self, argument: str, result: str | None) -> None:
        if result:
            jobs.enqueue(TimePastDailies, result, turn=0)  # Behind whatever is waiting.


def confirm_results(player_id: int) -> None:
    """Confirms each result that has enough proof by now. Needs the player's lock."""
    unconfirmed = _UNCONFIRMED.filter(player=player_id)
    results = _paces(unconfirmed.values_list("game__key", "game__deal", "ms", "moves"))
    wins = _fresh_wins(player_id) if any(each.needs_proof for each in results.values()) else {}
    earned = [key for key, each in results.items() if pace.is_confirmed(each, wins.values())]
    for key in _untimed({key: results[key] for key in results.keys() - earned}, wins):
        jobs.enqueue(TimeWin, key, player_id, turn=0)
    if earned:
        confirmed = Attempt.objects.filter(game__key__in=earned)
        confirmed.update(is_confirmed=True)
        standings.count_as_confirmed(wins_among(confirmed))


def proof_of(attempt: Attempt, times: MedalTimes | None) -> dict[str, int]:
    """How far an unconfirmed result is from being confirmed."""
    result, wins = Pace(attempt.ms, attempt.moves, times), _fresh_wins(attempt.player_id)
    return {
        "is_being_checked": bool(_untimed({"": result}, wins)),
        "wins": pace.support_for(result, wins.values()),
        "needed": pace.WINS_NEEDED,
    }


def after_fresh_win(game: Game, **_signal: object) -> None:
    """Confirms in a job: a race's ending holds locks that must not be held with the bands'."""
    if _UNCONFIRMED.filter(player=game.player_id).exists():
        jobs.enqueue(TimeWin, game.key, game.player_id, turn=0)


def _confirm_each(player_ids: Iterable[int]) -> None:
    for player_id in list(player_ids):
        with write(Player(pk=player_id)):
            confirm_results(player_id)
            tallies.announce(player_id)  # Even if unconfirmed, since a medal may have changed.


def _untimed(results: dict[str, Pace], wins: dict[str, Pace]) -> list[str]:
    """The games whose deals must be timed before these results can be judged."""
    promising = {
        key: win
        for key, win in wins.items()
        if any(map(win.moves_about_as_fast_as, results.values()))
    }
    return [key for key, each in (results | promising).items() if each.times is None]


def _fresh_wins(player_id: int) -> dict[str, Pace]:
    won = Game.objects.filter(player=player_id, is_fresh=True, outcome=Outcome.WON)
    latest = won.order_by("-ended_at")[: pace.WINS_CONSIDERED]
    return _paces(latest.values_list("key", "deal", "ms", "moves"))


def _paces(games: Iterable[tuple[str, str, int, int]]) -> dict[str, Pace]:
    """By the game's key."""
    rows = list(games)
    times = solutions.medal_times_by_deal({deal for _, deal, _, _ in rows})
    return {key: Pace(ms, moves, times.get(deal)) for key, deal, ms, moves in rows}
