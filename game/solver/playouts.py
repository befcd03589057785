"""Plays one arrangement of the unseen cards to its end, as a player who can't see them would.

The player has looked through the stock, and makes every safe move before taking a risk. So only
the cards of the values that are short matter: any other goes as soon as it is open.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from game.solver.expectimax import Needs, worth_trying
from game.solver.masks import behind, cards_in
from game.solver.pairings import Shortages

# Fitted to the exact search, against which a risk that is picked this way loses 0.2 points.
PAIR_WORTH = 0.67
TURNED_CARD_WORTH = 0.06


class Playouts:
    """Of one position, whose arrangements often lead to the same endings."""

    def __init__(self, hidden: int) -> None:
        self._hidden = hidden
        self._known: dict[Shortages, bool] = {}

    def winners(self, wanted: Shortages, removals: Sequence[int]) -> Iterator[int]:
        """The indexes of the removals after which this arrangement is won."""
        short = 0
        for _, lows, highs in wanted:
            short |= lows | highs
        waiting = self._is_won(wanted, 0)  # A card that isn't short would have gone anyway.
        for index, places in enumerate(removals):
            if self._is_won(wanted, places) if places & short else waiting:
                yield index

    def _is_won(self, wanted: Shortages, places: int) -> bool:
        rest, opened, covered = _after_safe_pairs(wanted, places)
        if not rest:
            return True
        is_won = self._known.get(rest)
        if is_won is None:
            hidden = self._hidden & covered
            places = _pick(opened, hidden, _needs(rest, hidden))
            is_won = self._known[rest] = places != 0 and self._is_won(rest, places)
        return is_won


def _after_safe_pairs(wanted: Shortages, places: int) -> tuple[Shortages, int, int]:
    """Makes the removal, and then each pair that ends a shortage, which needs no weighing.

    Gives the shortages that are left, their open places, and the places behind those.
    """
    rest, staying = [], 0
    for shortage in wanted:
        count, lows, highs = shortage
        if (lows | highs) & places:
            if lows & places and highs & places:
                if count == 1:
                    continue
                count -= 1
            shortage = count, lows, highs = count, lows & ~places, highs & ~places
        rest.append(shortage)
        staying |= lows | highs
    while rest:
        covered = behind(staying)
        opened = staying & ~covered
        for shortage in rest:
            count, lows, highs = shortage
            if count == 1 and lows & opened and highs & opened:
                rest.remove(shortage)
                staying ^= lows | highs
                break
        else:
            return tuple(rest), opened, covered
    return (), 0, 0


def _needs(wanted: Shortages, hidden: int) -> Needs:
    """The shortages as the player sees them."""
    needs = []
    for count, all_lows, all_highs in wanted:
        lows, highs = all_lows & hidden, all_highs & hidden
        needs.append(
            (count, all_lows ^ lows, all_highs ^ highs, lows.bit_count(), highs.bit_count())
        )
    needs.sort()  # Or their order would tell of hidden cards.
    return tuple(needs)


@lru_cache(maxsize=4096)
def _pick(opened: int, hidden: int, needs: Needs) -> int:
    """The places of the next removal, and none if the game is lost."""
    removals = worth_trying(opened, hidden, needs)
    if len(removals) < 2:
        return removals[0] if removals else 0
    best, most = 0, -1.0
    for places in removals:
        worth = PAIR_WORTH * places.bit_count()
        turned = TURNED_CARD_WORTH * (hidden & ~behind(opened ^ places)).bit_count()
        if 1 + worth + turned <= most:  # Even if it kept everything.
            continue
        for _, lows, highs, hidden_lows, hidden_highs in needs:
            if (lows | highs) & places:
                unknown = hidden if hidden_lows or hidden_highs else 0  # So more are cached.
                kept = _kept(places, unknown, lows, highs, hidden_lows, hidden_highs)
                break
        if (appeal := kept + worth + turned) > most:
            best, most = places, appeal
    return best


@lru_cache(maxsize=4096)
def _kept(
    places: int, hidden: int, lows: int, highs: int, hidden_lows: int, hidden_highs: int
) -> float:
    """About what share a removal leaves of the lows and highs that could be open together."""
    certain = likely = certain_after = likely_after = 0
    for card, can_meet in cards_in(lows):
        known, unknown = can_meet & highs, (can_meet & hidden).bit_count() * hidden_highs
        certain += known.bit_count()
        likely += unknown
        if not card & places:
            certain_after += (known & ~places).bit_count()
            likely_after += unknown
    if hidden_lows:
        for card, can_meet in cards_in(highs):
            likely += (unknown := (can_meet & hidden).bit_count() * hidden_lows)
            if not card & places:
                likely_after += unknown
    room, both_hidden = hidden.bit_count() or 1, hidden_lows * hidden_highs / 2
    before = certain + likely / room + both_hidden
    return (certain_after + likely_after / room + both_hidden) / (before or 1)
