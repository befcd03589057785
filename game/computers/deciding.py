"""What a computer does next. It is given what a player knows, and so no unseen card."""

from collections.abc import Sequence
from enum import Enum
from random import Random
from typing import NamedTuple

from game.computers.roster import Style
from game.engine.moves import WASTE, Move, Removal
from game.engine.pyramid import opened_by
from game.solver.knowledge import Knowledge
from game.solver.odds import LEAVE, odds_of

# Far fewer than the coach's, since a deal's medal times take many games.
SAMPLES = 16
# Waiting for a better partner costs time, so it must keep this many more arrangements winnable.
WORTH_WAITING = 0.25


class Effort(Enum):
    """How long a move takes, against an ordinary one."""

    UNDO = 0.45
    DRAW = 0.8
    REMOVAL = 1.2
    CHOICE = 2.4
    DEAD_END = 4.0


class Decision(NamedTuple):
    move: Move
    effort: Effort


def decide(
    knowledge: Knowledge, offers: Sequence[Removal], style: Style, chance: Random, may_wait: bool
) -> Decision:
    """`offers` are the removals on the table. LEAVE stands for turning the stock."""
    if chance.random() < style.oversights:
        offers = [each for each in offers if WASTE not in each.slots]
    if not offers:
        return Decision(LEAVE, Effort.DRAW)
    offers = sorted(offers, key=lambda each: _appeal(knowledge, each), reverse=True)
    if _is_safe(knowledge, offers[0]):
        return Decision(offers[0], Effort.REMOVAL)
    if chance.random() < style.slips:
        return Decision(chance.choice(offers), Effort.CHOICE)
    odds = odds_of(knowledge, SAMPLES)
    best = max(offers, key=odds.chance)
    is_premature = odds.chance(best) < (1 - WORTH_WAITING) * odds.chance(LEAVE)
    return Decision(LEAVE if is_premature and may_wait else best, Effort.CHOICE)


def hope(knowledge: Knowledge) -> float:
    """The chance that the game can be won from here."""
    odds = odds_of(knowledge, SAMPLES)
    return odds.share(odds.winnable)


def _appeal(knowledge: Knowledge, move: Removal) -> tuple[bool, bool, int]:
    opened = opened_by(knowledge.left, move.slots)
    return _is_safe(knowledge, move), WASTE not in move.slots, len(opened)


def _is_safe(knowledge: Knowledge, move: Removal) -> bool:
    if len(move.slots) == 1:
        return True
    value = knowledge.pyramid[move.slots[-1]]
    return knowledge.worst_shortage(value) <= (WASTE not in move.slots)
