"""A player's trophies, arranged for My page."""

from typing import NamedTuple

from leaderboard.trophies import granting
from leaderboard.trophies.catalogue import TROPHIES, Trophy
from players.models import Player

SUGGESTED = 3


class Shelf(NamedTuple):
    earned: list[Trophy]
    suggested: list[Trophy]
    folded_away: list[Trophy]  # Or a newcomer's page would be a wall of outlines.
    total: int = len(TROPHIES)


def shelf_of(player: Player | None) -> Shelf:
    held = granting.bring_up_to_date(player) if player else set()
    earned = [trophy for trophy in TROPHIES if trophy.name in held]
    missing = [trophy for trophy in TROPHIES if trophy.name not in held]
    return Shelf(earned, missing[:SUGGESTED], missing[SUGGESTED:])
