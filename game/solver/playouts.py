"""Plays one arrangement of the unseen cards to its end, as a player who can't see them would.

The player has looked through the stock, and makes every safe move before taking a risk. So only
the cards of the values that are short matter: any other goes as soon as it is open.
"""

from collections.abc import Sequence
from functools import lru_cache

from game.engine.pyramid import BLOCKED_BY, CAN_MEET, PLACES
from game.solver.expectimax import Need, Needs, mask_of, places_in, worth_trying
from game.solver.pairings import Shortage, after_removal

# Fitted to the exact search, against which a risk that is picked this way loses 0.2 points.
PAIR_WORTH = 0.67
TURNED_CARD_WORTH = 0.06

# For each place, all those that can't open before it is cleared.
_BLOCKS = tuple(mask_of([each for each in PLACES if BLOCKED_BY[each] >> p & 1]) for p in PLACES)


class Playout:
    def __init__(self, wanted: Sequence[Shortage], hidden: int) -> None:
        self._wanted, self._hidden = wanted, hidden
        self._known: dict[tuple[Shortage, ...], bool] = {(): True}

    def is_won_after(self, places: int) -> bool:
        return self._is_won(self._wanted, places)

    def _is_won(self, wanted: Sequence[Shortage], places: int) -> bool:
        rest = tuple(each for each in after_removal(wanted, places) if each[0])
        if rest not in self._known:
            places = _pick(*_sight(rest, self._hidden))
            self._known[rest] = bool(places) and self._is_won(rest, places)
        return self._known[rest]


def _sight(wanted: Sequence[Shortage], hidden: int) -> tuple[int, int, Needs]:
    """The open places, the hidden ones and the needs, once the safe moves have been made."""
    staying = opened = covered = 0
    for _, lows, highs in wanted:
        staying |= lows | highs
    while uncovered := staying & ~(opened | covered):
        place = uncovered.bit_length() - 1
        opened |= 1 << place
        covered |= _BLOCKS[place]
    hidden &= covered
    needs = [
        (
            count,
            low & ~hidden,
            high & ~hidden,
            (low & hidden).bit_count(),
            (high & hidden).bit_count(),
        )
        for count, low, high in wanted
    ]
    return opened, hidden, tuple(sorted(needs))  # Or their order would tell of hidden cards.


@lru_cache(maxsize=4096)
def _pick(opened: int, hidden: int, needs: Needs) -> int:
    """The places of the next removal, and none if the game is lost."""
    removals = worth_trying(opened, hidden, needs)
    if len(removals) < 2:
        return sum(removals)

    def appeal(places: int) -> float:
        need = count, lows, highs, *unseen = next(n for n in needs if (n[1] | n[2]) & places)
        after = count, lows & ~places, highs & ~places, unseen[0], unseen[1]
        turned = hidden
        for place in places_in(opened ^ places):
            turned &= ~_BLOCKS[place]
        kept = _meetings(after, hidden) / (_meetings(need, hidden) or 1)
        return kept + PAIR_WORTH * places.bit_count() + TURNED_CARD_WORTH * turned.bit_count()

    return max(removals, key=appeal)


@lru_cache(maxsize=4096)
def _meetings(need: Need, hidden: int) -> float:
    """About how many pairs of a low card and a high one could be open together."""
    _, lows, highs, hidden_lows, hidden_highs = need
    certain = likely = 0
    for place in places_in(lows):
        certain += (CAN_MEET[place] & highs).bit_count()
        likely += (CAN_MEET[place] & hidden).bit_count() * hidden_highs
    for place in places_in(highs):
        likely += (CAN_MEET[place] & hidden).bit_count() * hidden_lows
    return certain + likely / (hidden.bit_count() or 1) + hidden_lows * hidden_highs / 2
