"""What the daily's start screen and result say of the player's league."""

from datetime import date

from game.computers import Times
from leaderboard.dailies import days
from leaderboard.dailies.days import Period, Span
from leaderboard.leagues.weeks import progress
from players.models import Player


def context(player: Player | None, day: date, times: Times | None) -> dict[str, object]:
    """For leaderboard/league_line.html. Empty once the week has closed: its league isn't kept."""
    if times is None or days.is_closed(Period.around(Span.WEEK, day).last):
        return {}
    league = progress(player, day)
    return {"league": league, "computer_ms": times.of(league.league)}
