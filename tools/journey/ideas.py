"""When a choice between a right move and a tempting one teaches an idea.

Each test holds the position to the sentence that `journey.templatetags.journey` has for that idea.
"""

from collections.abc import Callable
from typing import NamedTuple

from game.engine.cards import KING, PAIR_TOTAL
from game.engine.pyramid import BLOCKED_BY, CAN_MEET, PLACES
from game.solver.knowledge import Knowledge, Places
from game.solver.pairings import Shortage, after_removal, find_pairing, shortages
from journey.steps import Idea

APEX = 0


class Dilemma(NamedTuple):
    """A removal is given by its places in the pyramid. One alone goes with a spare card."""

    end: Knowledge  # With every card known.
    offers: list[Places]
    right: Places  # If it is not on offer, the right move is to turn the stock for it.
    tempting: Places

    def values(self, places: Places) -> list[int]:
        return sorted(self.end.pyramid[place] for place in places)

    def places_of(self, value: int) -> list[int]:
        return [place for place in PLACES if self.end.pyramid[place] == value]

    def covered(self, places: Places) -> int:
        """How many cards these hold up."""
        mask = sum(1 << place for place in places)
        return sum(bool(BLOCKED_BY[each] & mask) for each in PLACES if self.end.left >> each & 1)

    @property
    def shortages_after(self) -> list[Shortage]:
        """The tempting move."""
        return after_removal(shortages_in(self.end), sum(1 << place for place in self.tempting))

    @property
    def stranded(self) -> list[int]:
        """The places that can meet no partner once the tempting move has used the last spare."""
        value = self.end.pyramid[self.tempting[0]]
        if len(self.tempting) > 1 or self.end.spare.count(PAIR_TOTAL - value) > 1:
            return []
        partners = sum(1 << place for place in self.places_of(PAIR_TOTAL - value))
        others = (place for place in self.places_of(value) if place not in self.tempting)
        return [place for place in others if not partners & CAN_MEET[place]]


def shortages_in(end: Knowledge) -> list[Shortage]:
    values = range(KING + 1)
    places = [sum(1 << place for place in PLACES if end.pyramid[place] == each) for each in values]
    return shortages(places, [end.spare.count(value) for value in values])


def _pyramid_first(it: Dilemma) -> bool:
    return len(it.right) == 2 and len(it.tempting) == 1 and it.tempting[0] in it.right


def _keep_for_apex(it: Dilemma) -> bool:
    return it.stranded == [APEX]


def _takes_deeper_twin(it: Dilemma) -> bool:
    are_twins = it.values(it.right) == it.values(it.tempting)
    return are_twins and it.covered(it.right) > it.covered(it.tempting)


def _spare_to_deeper(it: Dilemma) -> bool:
    return len(it.right) == 1 and _takes_deeper_twin(it)


def _covers_its_partner(it: Dilemma) -> bool:
    partners = it.places_of(PAIR_TOTAL - it.end.pyramid[it.right[0]])
    covers_all = all(BLOCKED_BY[partner] >> it.right[0] & 1 for partner in partners)
    return it.stranded == list(it.right) and bool(partners) and covers_all


def _wait(it: Dilemma) -> bool:
    return it.right not in it.offers


def _keep_for_covered(it: Dilemma) -> bool:
    return len(it.stranded) == 1 and it.stranded != [APEX] and _is_covered(it, it.stranded[0])


def _deeper_partner(it: Dilemma) -> bool:
    return len(it.right) == 2 and len({*it.right, *it.tempting}) == 3 and _takes_deeper_twin(it)


def _leave_the_pair(it: Dilemma) -> bool:
    """A pair can only lose if every way of winning pairs both its cards with others."""
    if len(it.tempting) != 2 or len(it.right) != 1:
        return False
    return any(find_pairing([shortage]) is None for shortage in it.shortages_after)


def _keep_an_open_card(it: Dilemma) -> bool:
    """A covered card can meet no other partner, and a safe move is on offer meanwhile."""
    card = it.tempting[0]
    value = it.end.pyramid[card]
    if len(it.tempting) > 1 or value in it.end.spare or it.right not in it.offers:
        return False
    alike = sum(1 << place for place in it.places_of(value))
    partners = (each for each in it.places_of(PAIR_TOTAL - value) if _is_covered(it, each))
    is_awaited = any(alike & CAN_MEET[partner] == 1 << card for partner in partners)
    return is_awaited and not {value, PAIR_TOTAL - value} & {*it.values(it.right)}


def _deadlock(it: Dilemma) -> bool:
    """Each value could be paired off by itself, but not the two together."""
    return all(find_pairing([shortage]) is not None for shortage in it.shortages_after)


def _is_covered(it: Dilemma, place: int) -> bool:
    return bool(it.end.left & BLOCKED_BY[place])


_RULES_OF_THUMB = (_pyramid_first, _spare_to_deeper, _deeper_partner)


class Recipe(NamedTuple):
    """How many cards each of a chapter's puzzles has in its pyramid. Those face up come first.

    Some ideas turn on where a covered card lies, and are never sure with the cards face down.
    """

    is_shown_by: Callable[[Dilemma], bool]
    face_up: tuple[int, ...]
    face_down: tuple[int, ...]

    def fits(self, dilemma: Dilemma, is_open: bool) -> bool:
        """Face up there is room to ask that no other chapter's rule of thumb will do."""
        others = (rule for rule in _RULES_OF_THUMB if rule is not self.is_shown_by)
        return self.is_shown_by(dilemma) and not (is_open and any(rule(dilemma) for rule in others))


RECIPES = {
    Idea.PYRAMID_FIRST: Recipe(_pyramid_first, (5,), (6, 7, 8, 10)),
    Idea.KEEP_FOR_APEX: Recipe(_keep_for_apex, (7, 9), (7, 8, 10)),
    Idea.SPARE_TO_DEEPER: Recipe(_spare_to_deeper, (8, 10), (6, 7, 8)),
    Idea.COVERS_ITS_PARTNER: Recipe(_covers_its_partner, (7, 9, 10, 12), (7,)),
    Idea.WAIT: Recipe(_wait, (), (6, 7, 8, 8, 9)),
    Idea.KEEP_FOR_COVERED: Recipe(_keep_for_covered, (10, 12), (8, 9, 10)),
    Idea.DEEPER_PARTNER: Recipe(_deeper_partner, (9, 11, 12), (7, 8)),
    Idea.LEAVE_THE_PAIR: Recipe(_leave_the_pair, (9, 10, 11, 12, 13), ()),
    Idea.KEEP_AN_OPEN_CARD: Recipe(_keep_an_open_card, (9, 10, 11, 12, 13), ()),
    Idea.DEADLOCK: Recipe(_deadlock, (10, 11, 12, 13, 14), ()),
}
