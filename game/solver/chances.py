"""Each removal's chance of winning the game, for a player who never sees a hidden card.

Unlike the odds, it counts the risks that are only put off, and what a move turns up.
"""

from functools import lru_cache
from math import sqrt
from typing import NamedTuple

from game.solver.expectimax import chances_with_a_look, mask_of
from game.solver.knowledge import Knowledge, Places
from game.solver.odds import STANDARD_ERRORS, arrangements, count_ways
from game.solver.pairings import find_pairing, shortages
from game.solver.playouts import Playout

MARGIN = 0.05  # A choice this near the best is as good, however sure the difference is.
# A sampled lead counts if it is surely above the first, and is let go once surely below the second.
LEAST_LEAD, PLAIN_LEAD = 0.02, 0.08
ROUND, MOST_PLAYOUTS = 200, 1200
WAIT: Places = ()  # Looking through the stock and making the safe moves, before anything else.


class Chances(NamedTuple):
    of: dict[Places, float]
    # If they are sampled: how many arrangements were played, and a mask of those that each won.
    samples: int = 0
    wins: dict[Places, int] = {}

    def is_clearly_better(self, first: Places, second: Places) -> bool:
        lead = round(self.of[first] - self.of[second], 9)
        return lead >= MARGIN and lead - STANDARD_ERRORS * self.error(first, second) > LEAST_LEAD

    def error(self, first: Places, second: Places) -> float:
        """The standard error of the difference between them."""
        if not self.samples:
            return 0
        differing = (self.wins[first] ^ self.wins[second]).bit_count() / self.samples
        return sqrt(max(0, differing - (self.of[first] - self.of[second]) ** 2) / self.samples)


@lru_cache(maxsize=4096)  # Turning a seen stock changes nothing, and a daily's players meet here.
def exact_chances(knowledge: Knowledge) -> Chances | None:
    """None if too much is unknown."""
    risks = _risks(knowledge)
    found = chances_with_a_look(knowledge, [WAIT, *risks])
    if found is None:
        return None
    return Chances(
        dict.fromkeys(knowledge.removals, found[0]) | dict(zip([WAIT, *risks], found, strict=True))
    )


@lru_cache(maxsize=512)
def sampled_chances(
    knowledge: Knowledge, offered: tuple[Places, ...], weighed: tuple[Places, ...]
) -> Chances:
    """Plays the removals out on the same arrangements, until it is plain which of those that are
    `weighed` are clearly worse than the best."""
    hidden, is_all = mask_of(knowledge.hidden_places), count_ways(knowledge) <= MOST_PLAYOUTS
    risks = _risks(knowledge)
    harmless = [places for places in knowledge.removals if places not in risks]
    if not knowledge.has_seen_stock:
        # None can beat waiting, so only those of the values on offer have anything to teach.
        values = {knowledge.pyramid[place] for places in offered for place in places}
        risks = [places for places in risks if knowledge.pyramid[places[0]] in values]
    masks = {places: mask_of(places) for places in (WAIT, *risks)}
    wins, played = dict.fromkeys(masks, 0), 0

    def so_far() -> Chances:
        every = dict.fromkeys(harmless, wins[WAIT]) | wins
        shares = {places: won.bit_count() / played for places, won in every.items()}
        return Chances(shares) if is_all else Chances(shares, played, every)

    for places_of, spare in arrangements(knowledge, MOST_PLAYOUTS):
        if find_pairing(wanted := shortages(places_of, spare)) is not None:
            playout = Playout(wanted, hidden)
            for places, mask in masks.items():
                wins[places] |= playout.is_won_after(mask) << played
        played += 1
        if not (is_all or played % ROUND) and all(_is_settled(so_far(), each) for each in weighed):
            break
    return so_far()


def _is_settled(chances: Chances, places: Places) -> bool:
    best = max(chances.of, key=chances.of.__getitem__)
    at_most = chances.of[best] - chances.of[places] + STANDARD_ERRORS * chances.error(best, places)
    return at_most < PLAIN_LEAD or chances.is_clearly_better(best, places)


def _risks(knowledge: Knowledge) -> list[Places]:
    return [places for places in knowledge.removals if not knowledge.is_harmless(places)]
