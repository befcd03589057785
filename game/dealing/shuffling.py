"""Shuffles deals. The solver's processes import this, so it stays free of Django."""

from random import Random, SystemRandom

from game.engine.cards import PACK
from game.engine.deal import Deal
from game.engine.position import Position
from game.engine.rules import DANISH, Rules
from game.solver.difficulty import Level, win_rate
from game.solver.verdict import solver_for

RATING_GAMES = 400
_STATES_PER_DEAL = 20_000  # A classic deal that takes more is passed over.
_UNPREDICTABLE = SystemRandom()


def shuffled(chance: Random = _UNPREDICTABLE) -> Deal:
    return Deal(tuple(chance.sample(PACK, len(PACK))))


def shuffled_until_winnable(chance: Random = _UNPREDICTABLE, rules: Rules = DANISH) -> Deal:
    while True:
        start = Position.dealt(deal := shuffled(chance), rules)
        if solver_for(start).surely_wins(start, _STATES_PER_DEAL):
            return deal


def shuffled_to(level: Level, chance: Random = _UNPREDICTABLE) -> Deal:
    whims, (least, most) = Random(chance.random()), level.win_rates
    while True:
        deal = shuffled_until_winnable(chance)
        # A quick look turns most deals away. The verdict rests on fresh games alone.
        is_likely = least - 0.15 <= win_rate(deal, whims, 30) <= most + 0.15
        if is_likely and least <= win_rate(deal, whims, RATING_GAMES) <= most:
            return deal
