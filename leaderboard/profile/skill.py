"""The trend in a player's skill, over their latest games that have been assessed."""

from datetime import datetime
from statistics import mean
from typing import NamedTuple

from game.models import GENTLE, Assessment
from game.unranked import free_play
from leaderboard.dailies import attempts
from leaderboard.models import SET_ASIDE
from players.models import Player

GAMES = 30
AVERAGED = 10  # One game says little.
# In any other, the player may know cards from an earlier game, and the coach would misjudge them.
_FIRST_SIGHT = (free_play.MODE, attempts.RANKED_MODE)


class Point(NamedTuple):
    ended_at: datetime | None
    skill: int
    average: int  # Of this game and those just before it.


def trend(player: Player) -> list[Point]:
    ordinary = player.games.filter(~GENTLE, ~SET_ASIDE, mode__in=_FIRST_SIGHT)
    assessed = Assessment.objects.filter(game__in=ordinary, skill__isnull=False)
    latest = assessed.order_by("-game__ended_at")[: GAMES + AVERAGED]
    games = [(at, skill or 0) for at, skill in latest.values_list("game__ended_at", "skill")][::-1]
    skills = [skill for _, skill in games]
    return [
        Point(at, skill, round(mean(skills[: index + 1][-AVERAGED:])))
        for index, (at, skill) in enumerate(games)
    ][-GAMES:]
