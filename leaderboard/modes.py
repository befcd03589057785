"""The daily and its practice as game modes."""

from collections.abc import Mapping
from datetime import date, datetime
from functools import partial
from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils.translation import gettext as _

from game import free_play
from game.computers import Times
from game.dealing import solutions
from game.engine.state import GameState
from game.engine.view import View
from game.models import Game, Outcome
from game.play import log
from game.play.modes import Display, Mode, Panel, Suggestion
from leaderboard import follow_up, league_line, shared_results, sharing
from leaderboard.clubs import today as clubs_today
from leaderboard.dailies import attempts, days, streaks
from leaderboard.medals import awards, confirmation, earning
from leaderboard.models import EXTRAS, IS_RANKED, RESULTS, Attempt, Daily, Standing, Win
from leaderboard.ranking import own_place, standings, tallies
from leaderboard.ranking.live import Own
from leaderboard.ranking.own_place import Places
from leaderboard.ranking.standings import Bands, Listing
from players.models import Player
from players.visitors import Visitor
from races.play.quick import GHOSTS_PER_SOURCE
from realtime.hub import hub
from storage import sql
from storage.clock import to_ms


class DailyDisplay(Display):
    remark_template = "leaderboard/remark.html"
    result_template = "leaderboard/result.html"
    analysis_template = "leaderboard/analysis.html"
    menu_template = "leaderboard/menu.html"

    def panel(self, game: Game) -> Panel:
        topics, until = [attempts.topic(game.player_id)], days.next_change()
        if not game.outcome:
            return Panel(partial(_remark_context, game), topics, until)
        return Panel(partial(_result_context, game), topics, until + days.stagger(game.pk))

    def analysis(self, game: Game) -> dict[str, object]:
        attempt, times = game.attempt, solutions.times_of(game.deal)
        shown = days.context(attempt.daily_id) | {
            "medal_times": None if attempt.standing in EXTRAS or game.is_relaxed else times,
            "ms_until_next": days.ms_until_next(),
            "after_daily": not days.is_closed(attempt.daily_id),
        }
        if attempt.standing not in RESULTS:
            return shown
        return shown | {
            "is_scored": True,
            "histogram": Places(attempt.daily_id, [game.player_id], []).histogram(game.player_id),
            "proof": earning.proof_of(attempt, times),
        }

    def invitation(self, player: Player) -> Suggestion | None:
        today = days.today()
        attempt, yesterdays = attempts.attempt_of(player, today), attempts.carried_over(player)
        if attempt and attempt.standing == Standing.PLAYING:
            return _way_back(attempt, _("Continue today’s deal"), reverse("daily"))
        if yesterdays and yesterdays.standing == Standing.PLAYING:
            address = reverse("daily_of_day", args=[yesterdays.daily_id])
            return _way_back(yesterdays, _("Continue yesterday’s deal"), address)
        # Without its date, the address might resume a go at yesterday's streak.
        address = reverse("daily_of_day", args=[today]) if yesterdays else reverse("daily")
        return None if attempt else Suggestion(_("Play today’s deal"), address)

    def stake_in(self, game: Game) -> dict[str, object]:
        return earning.stake_in(game)

    def menu(self, game: Game) -> dict[str, object]:
        return {"can_be_ranked": game.attempt.can_be_ranked}

    def announce(self, game: Game, state: GameState) -> None:
        if not state.has_ended:
            return
        follow_up.soon()
        is_practice = game.mode == attempts.PRACTICE_MODE
        if not is_practice:
            hub.publish(tallies.STANDINGS_CHANGED, game.player_id)
            hub.publish(free_play.topic(game.player_id))  # Its board shows the way back here.
        # These may add to the streak on another result. Today's own would only be drawn twice.
        if is_practice or game.created_at < days.opens_at(days.today()):
            hub.publish(attempts.topic(game.player_id))


class DailyMode(Mode):
    name = attempts.RANKED_MODE
    display = DailyDisplay()
    related = ("attempt",)
    draws_crowds = True

    def open(self, visitor: Visitor, query: Mapping[str, str]) -> Game | None:
        today = days.today()
        if query.get("day") != str(today):
            return None  # The start screen was left open past midnight.
        game = attempts.start_with_others(visitor, today).game
        # Begun without the clock in another tab. Start has laid a table with a clock.
        return None if game.is_relaxed else game

    def crowd(self, game: Game) -> str:
        return attempts.crowd(game.attempt.daily_id) if game.attempt.can_be_ranked else ""

    def record_ending(self, game: Game, view: View) -> None:
        """Stores what the result shows, which is its rank too. `follow_up` does the rest."""
        statement = """
            SELECT a.id, daily_id, standing, is_unlisted OR is_banned
            FROM leaderboard_attempt a JOIN players_player p ON p.id = player_id WHERE game_id = %s
        """
        ((pk, day, standing, is_hidden),) = sql.fetch(statement, game.pk)
        won_at = game.ended_at if game.outcome == Outcome.WON else None
        if standing == Standing.PLAYING:
            standing = _standing(day, won_at, game, view)
        if standing == Standing.RANKED and is_hidden:
            standing = Standing.UNLISTED
        is_confirmed = game.is_relaxed  # It has no time to prove.
        if won_at and not is_confirmed and standing not in EXTRAS:
            is_confirmed = confirmation.is_confirmed_at_once(game)
        result: dict[str, Any] = view.score._asdict() | {
            "standing": str(standing),
            "finished_at": won_at,
            "is_counted": standing == Standing.RANKED,
            "is_confirmed": is_confirmed,
            "awaits_batch": won_at is not None,
        }
        sql.update("leaderboard_attempt", pk, **result)
        if result["is_counted"]:  # Last, since other winners wait for the rows that it locks.
            standings.count_new(Win(id=pk, player_id=game.player_id, daily_id=day, **result))

    def may_reveal(self, game: Game) -> bool:
        return days.is_closed(game.attempt.daily_id)

    def continuation(self, game: Game) -> Game:
        day = game.attempt.daily_id
        return attempts.start_practice(game.player, day, is_relaxed=game.is_relaxed).game


class PracticeMode(DailyMode):
    """A mode of its own, so that its players aren't counted as racing today's."""

    name = attempts.PRACTICE_MODE
    draws_crowds = False

    def open(self, visitor: Visitor, query: Mapping[str, str]) -> None:
        """Practice begins from the archive or a review."""


def median_wins(deals: Q) -> list[Game]:
    """Median wins of the latest closed daily that has such a deal, to race as recordings."""
    # SQLite searches an index by `IN`, but not by the bare column that `=True` becomes.
    wins = Attempt.objects.filter(IS_RANKED, is_confirmed__in=[True])
    closed = Daily.objects.filter(deals, day__lte=days.last_closed())
    daily = closed.filter(Exists(wins.filter(daily=OuterRef("pk")))).order_by("day").last()
    if daily is None:
        return []
    bands = Bands(Listing(daily.day))
    start, _ = bands.locate(max(0, (bands.total - GHOSTS_PER_SOURCE) // 2))
    listed = wins.filter(daily=daily, ms__gte=start).select_related("game").order_by("ms")
    return [attempt.game for attempt in listed[:GHOSTS_PER_SOURCE]]


def _way_back(attempt: Attempt, label: str, address: str) -> Suggestion:
    return Suggestion(label, address, attempt.game.against_the_clock, days.next_change())


def _remark_context(game: Game) -> dict[str, object]:
    day, standing = game.attempt.daily_id, str(game.attempt.standing)
    is_open_practice = standing == Standing.PRACTICE and not days.is_closed(day)
    is_for_streak = is_open_practice and day not in streaks.habit_of(game.player).won
    shown = {"standing": standing, "is_for_streak": is_for_streak, "is_relaxed": game.is_relaxed}
    return days.context(day) | shown


def _result_context(game: Game) -> dict[str, object]:
    attempt = sql.first(Attempt.objects, "game_id = %s", game.pk)
    player = attempt and sql.first(Player.objects, "id = %s", attempt.player_id)
    if not (attempt and player):
        raise Attempt.DoesNotExist
    day = attempt.daily_id
    habit = streaks.habit_of(player, day)
    # Its clock ran on, perhaps for days.
    was_left = game.against_the_clock and days.had_closed(day, game.ended_at)
    times = solutions.times_of(game.deal)
    shown = days.context(day) | _standing_context(attempt, player, times)
    if attempt.standing not in EXTRAS and shown["is_today"] and days.is_closed(day - days.ONE_DAY):
        shown["invitation"] = None  # There is no other daily to invite to, so nothing is read.
    if attempt.standing in RESULTS and not shown.get("proof"):
        shown |= league_line.context(player, day, times)
    if attempt.finished_at and game.against_the_clock and not was_left:
        shown["pyramid"] = sharing.pyramid(log.actions(game), to_ms(game.created_at))
    elif attempt.standing == Standing.NO_CLOCK:
        shown["pyramid"] = sharing.pyramid(log.actions(game), None)
    is_won, counts = bool(attempt.finished_at), day in habit.won
    return shown | {
        "player": player,
        "after_daily": attempt.standing != Standing.PRACTICE or not shown["is_closed"],
        "own": Own(attempt.standing, is_won, player.is_banned, counts, game.is_relaxed),
        "was_left": was_left,
        "has_link": shared_results.has_link(attempt, player),
        # If it ended after midnight, so has /daily/, and Back or a reload would miss it.
        "has_moved_on": game.ended_at and game.ended_at >= days.opens_at(day + days.ONE_DAY),
        "streak": habit.streak,
        "streak_that_day": habit.streak_on(day) if counts else 0,
        "day_off": _day_off_news(habit, day) if is_won else "",
        "medal": awards.medal_for(attempt, times),
    }


def _standing_context(attempt: Attempt, player: Player, times: Times | None) -> dict[str, object]:
    """The rank, and under it one of these: what a provisional time needs, the club, the rivals."""
    day, is_ranked = attempt.daily_id, attempt.standing == Standing.RANKED
    proof = earning.proof_of(attempt, times) if is_ranked else None
    club = None if proof else clubs_today.feed(player, day)
    own = own_place.feed(day, player.pk, with_rivals=not (proof or club)) if is_ranked else None
    return {
        "proof": proof,
        "is_provisional": proof and not proof.is_being_checked,
        "rank": own and own.shown["own-rank"],
        "rivals": own and own.shown.get("rivals"),
        "club_rows": club and club.shown["club-today"],
        "feeds": [each for each in (own, club) if each],
    }


def _day_off_news(habit: streaks.Habit, day: date) -> str:
    """Only for the streak's latest day, since it stands beside the streak's present length."""
    if day != max(habit.won, default=None):
        return ""
    if day in habit.run.earned_on:
        return "earned"
    return "used" if day - days.ONE_DAY in habit.run.days_off else ""


def _standing(day: date, won_at: datetime | None, game: Game, view: View) -> Standing:
    if won_at is None:
        return Standing.GAVE_UP
    if days.had_closed(day, won_at):
        return Standing.LATE
    if game.is_relaxed:
        return Standing.NO_CLOCK
    return Standing.RANKED if game.had_human_pace(view.score) else Standing.TOO_FAST
