"""Where chance comes in. The solver's processes import this, so it stays free of Django."""

import random

from game.engine.cards import PACK
from game.engine.deal import Deal
from game.engine.position import Position
from game.solver.verdict import can_win


def shuffled() -> Deal:
    return Deal(tuple(random.SystemRandom().sample(PACK, len(PACK))))


def shuffled_until_winnable() -> Deal:
    while not can_win(Position.dealt(deal := shuffled())):
        pass
    return deal
