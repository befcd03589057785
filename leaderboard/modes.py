"""What winning a daily leads to: the daily's side of the game's hooks."""

from collections.abc import Mapping
from datetime import date, datetime

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import get_language

from game.engine.scoring import Score
from game.engine.view import View
from game.models import Game, Outcome
from game.play.modes import RECORDINGS, Mode
from leaderboard.dailies import attempts, days, streaks
from leaderboard.models import IS_RANKED, Attempt, Daily, Standing
from leaderboard.ranking import tables, tallies
from leaderboard.ranking.feed import STANDINGS_CHANGED
from leaderboard.ranking.histogram import histogram_around
from leaderboard.ranking.rank_counts import Bands
from leaderboard.ranking.standings import Listing
from players.forms import LEVELS
from players.visitors.visitor import Visitor
from realtime.hub import hub
from realtime.pushes import fragment

_WITH_HISTOGRAM = (Standing.RANKED, Standing.UNLISTED)


class DailyMode(Mode):
    name = attempts.RANKED_MODE
    result_template = "leaderboard/result.html"
    related = ("attempt",)
    shows_presence = True
    draws_crowds = True

    def open(self, visitor: Visitor, query: Mapping[str, str]) -> Game | None:
        today = days.today()
        if query.get("day") != str(today):
            return None  # The start screen was left open past midnight.
        return attempts.start(visitor.stored_player(), today).game

    def record_ending(self, game: Game, view: View) -> None:
        attempt = Attempt.objects.select_for_update(no_key=True).get(game=game)
        won_at = game.ended_at if game.outcome == Outcome.WON else None
        if attempt.standing == Standing.PLAYING:
            attempt.standing = _standing(attempt.daily_id, won_at, view.score)
        Attempt.objects.filter(pk=attempt.pk).update(
            standing=attempt.standing, finished_at=won_at, **view.score._asdict()
        )
        tallies.refresh(game.player_id)

    def announce_ending(self, game: Game) -> None:
        hub.publish(STANDINGS_CHANGED, game.player_id)

    def may_reveal(self, game: Game) -> bool:
        return days.is_closed(game.attempt.daily_id)

    def recordings(self, deals: Q) -> list[Game]:
        """Median wins of the latest closed daily that has such a deal."""
        wins = Attempt.objects.filter(IS_RANKED)
        closed = Daily.objects.filter(deals, day__lte=days.last_closed())
        daily = closed.filter(Exists(wins.filter(daily=OuterRef("pk")))).order_by("day").last()
        if daily is None:
            return []
        bands = Bands(daily.day, "ms")
        start, _ = bands.locate(max(0, (bands.total - RECORDINGS) // 2))
        listed = wins.filter(daily=daily, ms__gte=start).select_related("game").order_by("ms")
        return [attempt.game for attempt in listed[:RECORDINGS]]

    def continuation(self, game: Game) -> Game:
        return attempts.start_practice(game.player, game.attempt.daily_id).game

    def remark(self, game: Game) -> str:
        attempt = game.attempt
        is_playing, today = attempt.standing == Standing.PLAYING, days.today()
        context = {
            "is_practice": attempt.standing == Standing.PRACTICE,
            "is_second": attempt.standing == Standing.SECOND,
            "is_overdue": is_playing and attempt.daily_id != today,
            "is_closed": days.is_closed(attempt.daily_id),
            "today": today,
        }
        return fragment("leaderboard/remark.html", get_language(), **context)

    def result_context(self, game: Game) -> dict[str, object]:
        attempt = Attempt.objects.select_related("player").get(game=game)
        player = attempt.player
        context = tables.context(Listing.brief(attempt.daily_id), player)
        is_scored = attempt.standing in _WITH_HISTOGRAM
        return context | {
            "attempt": attempt,
            "player": player,
            "streak": streaks.current(streaks.days_won(player)),
            "histogram": histogram_around(attempt, context["bands"]) if is_scored else None,
            "level": LEVELS[days.level_of(attempt.daily_id)],
            "is_today": attempt.daily_id == days.today(),
            "is_closed": days.is_closed(attempt.daily_id),
            "ms_until_next": days.ms_until_next(),
        }


class PracticeMode(DailyMode):
    """A mode of its own, so that its players aren't counted as racing today's."""

    name = attempts.PRACTICE_MODE
    shows_presence = False
    draws_crowds = False

    def open(self, visitor: Visitor, query: Mapping[str, str]) -> None:
        """Practice begins from the archive or a review."""

    def announce_ending(self, game: Game) -> None:
        """Changes no standings."""

    def recordings(self, deals: Q) -> list[Game]:
        return []


def _standing(day: date, won_at: datetime | None, score: Score) -> Standing:
    if won_at is None:
        return Standing.GAVE_UP
    if won_at >= days.closes_at(day):
        return Standing.LATE
    return Standing.RANKED if score.is_humanly_possible else Standing.TOO_FAST
