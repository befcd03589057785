"""Why one removal had a better chance than another. It is given only what the player knew."""

from enum import Enum, auto
from typing import NamedTuple

from game.engine.cards import PAIR_TOTAL
from game.engine.moves import Move
from game.engine.pyramid import BLOCKED_BY, PLACES
from game.solver.coach import Mark, places_of
from game.solver.knowledge import Knowledge, Places


class Cause(Enum):
    LAST_SPARE = auto()  # Another card in the pyramid needed it.
    PAIR_IN_PYRAMID = auto()
    COVERS_MORE = auto()
    TOO_FEW_SPARES = auto()
    STOCK_UNSEEN = auto()
    SAFE_MOVE_FIRST = auto()


class Why(NamedTuple):
    cause: Cause
    value: int = 0  # Of the pyramid's card that was removed.
    place: int = 0  # Of the card that needed the spare.
    in_pyramid: int = 0  # Cards of that value, after the move.
    spares: int = 0  # Their partners in stock and waste, after the move.


def why(knowledge: Knowledge, move: Move, mistake: Mark) -> Why | None:
    """None where nothing that the player had seen explains it."""
    if not knowledge.hidden_places:  # Then the rest of the pack must be in the stock.
        knowledge = knowledge._replace(spare=(*knowledge.spare, *knowledge.missing))
    taken, better = places_of(move), mistake.other
    found = _spent_spare(knowledge, taken[0], better) if len(taken) == 1 else None
    if found and found.cause in (Cause.LAST_SPARE, Cause.PAIR_IN_PYRAMID):
        return found
    if _covers_more(knowledge, better, taken):
        return Why(Cause.COVERS_MORE)
    was_needless_risk = better and knowledge.is_harmless(better) and mistake.chance
    return found or (Why(Cause.SAFE_MOVE_FIRST) if was_needless_risk else None)


def _spent_spare(knowledge: Knowledge, place: int, better: Places) -> Why | None:
    pyramid, missing = knowledge.pyramid, knowledge.missing
    value, partner = pyramid[place], PAIR_TOTAL - pyramid[place]
    if len(better) == 2 and place in better:
        return Why(Cause.PAIR_IN_PYRAMID, value)
    others = [each for each in PLACES if pyramid[each] == value and each != place]
    spares = knowledge.spare.count(partner) - 1
    if others and not spares and (knowledge.has_seen_stock or partner not in missing):
        needy = next((each for each in others if each in better), others[0])
        return Why(Cause.LAST_SPARE, value, needy)
    if not knowledge.has_seen_stock:
        return Why(Cause.STOCK_UNSEEN, value) if value in missing else None
    in_pyramid = len(others) + missing.count(value)
    if in_pyramid > spares:
        return Why(Cause.TOO_FEW_SPARES, value, in_pyramid=in_pyramid, spares=spares)
    return None


def _covers_more(knowledge: Knowledge, better: Places, taken: Places) -> bool:
    """Whether the better move takes equal cards, from places that hold up more of the pyramid."""

    def values(places: Places) -> list[int]:
        return sorted(knowledge.pyramid[place] for place in places)

    def covered(places: Places) -> int:
        mask = sum(1 << place for place in places)
        return sum(bool(knowledge.left >> each & 1 and BLOCKED_BY[each] & mask) for each in PLACES)

    return values(better) == values(taken) and covered(better) > covered(taken)
