"""Each removal's chance of winning the game, for a player who never sees a hidden card.

Unlike the odds, it counts the risks that are only put off, and what a move turns up.
"""

from functools import lru_cache
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

from game.solver.expectimax import chances_with_a_look
from game.solver.knowledge import Knowledge, Places
from game.solver.masks import mask_of
from game.solver.odds import STANDARD_ERRORS, count_ways, grouped
from game.solver.playouts import Playouts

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
    ways = count_ways(knowledge)
    is_all = ways <= MOST_PLAYOUTS
    risks = _risks(knowledge)
    harmless = [places for places in knowledge.removals if places not in risks]
    if not knowledge.has_seen_stock:
        # None can beat waiting, so only those of the values on offer have anything to teach.
        values = {knowledge.pyramid[place] for places in offered for place in places}
        risks = [places for places in risks if knowledge.pyramid[places[0]] in values]
    removals, playouts = (WAIT, *risks), Playouts(mask_of(knowledge.hidden_places))
    masks, wins = [mask_of(places) for places in removals], [0] * len(removals)
    ends = [ways] if is_all else range(ROUND, MOST_PLAYOUTS + 1, ROUND)
    for skipped, played in pairwise([0, *ends]):
        for wanted, members, pairing in grouped(knowledge, played, skipped):
            if pairing is not None:
                for index in playouts.winners(wanted, masks):
                    wins[index] |= members
        every = dict.fromkeys(harmless, wins[0]) | dict(zip(removals, wins, strict=True))
        shares = {places: won.bit_count() / played for places, won in every.items()}
        chances = Chances(shares) if is_all else Chances(shares, played, every)
        if all(_is_settled(chances, each) for each in weighed):
            break
    return chances


def _is_settled(chances: Chances, places: Places) -> bool:
    best = max(chances.of, key=chances.of.__getitem__)
    at_most = chances.of[best] - chances.of[places] + STANDARD_ERRORS * chances.error(best, places)
    return at_most < PLAIN_LEAD or chances.is_clearly_better(best, places)


def _risks(knowledge: Knowledge) -> list[Places]:
    return [places for places in knowledge.removals if not knowledge.is_harmless(places)]
