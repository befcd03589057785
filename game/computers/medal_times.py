"""What two of the computers usually take on a deal."""

from random import Random
from statistics import geometric_mean
from typing import NamedTuple

from game.computers.games import Played, play
from game.computers.roster import GOLD, SILVER, Computer
from game.engine.deal import Deal

GAMES = 8
ENOUGH_MOVES = 1100  # Fewer games will do where they are long, which bounds the cost.
SECOND_MS = 1000


class MedalTimes(NamedTuple):
    """In whole seconds, so that the time shown is the time to beat."""

    silver_ms: int
    gold_ms: int


def medal_times(deal: Deal, first_seed: int = 0) -> MedalTimes:
    silver_ms, gold_ms = (_usual_ms(deal, each, first_seed) for each in (SILVER, GOLD))
    return MedalTimes(silver_ms, min(gold_ms, silver_ms - SECOND_MS))


def _usual_ms(deal: Deal, computer: Computer, first_seed: int) -> int:
    games: list[Played] = []
    while len(games) < GAMES and sum(game.moves for game in games) < ENOUGH_MOVES:
        games.append(play(deal, computer.style, Random(first_seed + len(games))))
    # A median would jump between the games that went straight through and those that got stuck.
    return round(geometric_mean(game.ms for game in games) / SECOND_MS) * SECOND_MS
