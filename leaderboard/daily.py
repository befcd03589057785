"""What winning a daily leads to: the daily's side of the game's hooks."""

from datetime import datetime

from django.template.loader import render_to_string

from game.engine.scoring import Score
from game.models import Game
from game.modes import Mode
from leaderboard import attempts, days, tables
from leaderboard.feed import STANDINGS_CHANGED
from leaderboard.models import Attempt, Standing
from leaderboard.standings import Listing
from realtime.hub import hub


class DailyMode(Mode):
    name = attempts.RANKED_MODE

    def record_win(self, game: Game, score: Score, at: datetime) -> None:
        attempt = Attempt.objects.select_for_update().get(game=game)
        if attempt.standing == Standing.PLAYING:
            attempt.standing = _standing(attempt, score, at)
        attempt.finished_at = at
        attempt.ms, attempt.moves, attempt.hints, attempt.undos = score
        attempt.save()

    def announce_win(self, game: Game) -> None:
        hub.publish(STANDINGS_CHANGED)

    def remark(self, game: Game) -> str:
        attempt = Attempt.objects.get(game=game)
        is_playing, today = attempt.standing == Standing.PLAYING, days.today()
        context = {
            "is_second": attempt.standing == Standing.SECOND,
            "is_overdue": is_playing and attempt.daily_id != today,
            "is_closed": days.is_closed(attempt.daily_id),
            "today": today,
        }
        return render_to_string("leaderboard/remark.html", context).strip()

    def result(self, game: Game, score: Score) -> str:
        attempt = Attempt.objects.select_related("player").get(game=game)
        context = tables.context(Listing.brief(attempt.daily_id), attempt.player) | {
            "score": score,
            "attempt": attempt,
            "streak": attempts.streak(attempt.player),
            "is_today": attempt.daily_id == days.today(),
            "ms_until_next": days.ms_until_next(),
        }
        return render_to_string("leaderboard/result.html", context)


class ArchiveMode(DailyMode):
    """A mode of its own, so that its players aren't counted as playing today's."""

    name = attempts.ARCHIVE_MODE

    def announce_win(self, game: Game) -> None:
        """Changes no standings."""


def _standing(attempt: Attempt, score: Score, at: datetime) -> Standing:
    if at >= days.closes_at(attempt.daily_id):
        return Standing.LATE
    return Standing.RANKED if score.is_humanly_possible else Standing.TOO_FAST
