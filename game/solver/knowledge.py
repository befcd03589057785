"""What a player knows of a position. Nothing here can hold a card that they haven't seen."""

from itertools import combinations
from typing import NamedTuple, Self, TypeAlias

from game.engine.cards import KING, PAIR_TOTAL, SUITS
from game.engine.pyramid import PLACES, open_places
from game.engine.rules import DANISH
from game.engine.state import GameState

UNSEEN = 0

# A removal, by its places in the pyramid. One alone is a king, or goes with a spare card.
Places: TypeAlias = tuple[int, ...]


class Knowledge(NamedTuple):
    """Only values, since suits play no part, and no order of the stock, since it comes round."""

    left: int  # The pyramid's places that hold a card.
    pyramid: tuple[int, ...]  # By place. UNSEEN too where the card has gone.
    spare: tuple[int, ...]  # The seen cards in stock and waste, ascending.
    gone: tuple[int, ...]  # The discard, ascending.
    waste_top: int = UNSEEN

    @classmethod
    def of(cls, state: GameState) -> Self:
        """Cards that were glimpsed before an undo or a restart count as seen."""
        position, seen = state.position, state.seen
        if position.rules != DANISH:
            raise ValueError(f"there are no odds under the {position.rules} rules")
        return cls(
            position.left,
            tuple(
                card.value if position.left >> place & 1 and card in seen else UNSEEN
                for place, card in enumerate(position.pyramid)
            ),
            tuple(sorted(card.value for card in position.waste + position.stock if card in seen)),
            tuple(sorted(card.value for card in position.discard)),
            position.waste[-1].value if position.waste else UNSEEN,
        )

    @property
    def hidden_places(self) -> list[int]:
        return [each for each in PLACES if self.left >> each & 1 and self.pyramid[each] == UNSEEN]

    @property
    def missing(self) -> list[int]:
        """The rest of the pack, ascending: it lies in the hidden places and at the stock's end."""
        seen = self.pyramid + self.spare + self.gone
        return [
            value for value in range(1, KING + 1) for _ in range(len(SUITS) - seen.count(value))
        ]

    @property
    def has_seen_stock(self) -> bool:
        return len(self.missing) == len(self.hidden_places)

    @property
    def removals(self) -> tuple[Places, ...]:
        """Those on offer, and those that turning the stock is known to bring."""
        values, opened = self.pyramid, open_places(self.left)
        return (
            *((place,) for place in opened if values[place] == KING),
            *((a, b) for a, b in combinations(opened, 2) if values[a] + values[b] == PAIR_TOTAL),
            *((place,) for place in opened if PAIR_TOTAL - values[place] in self.spare),
        )

    def is_harmless(self, places: Places) -> bool:
        """Whether every card of these two values will have a spare partner afterwards."""
        value = self.pyramid[places[0]]
        return value == KING or self.worst_shortage(value) <= (len(places) == 2)

    def worst_shortage(self, value: int) -> int:
        """How many pairs of this value and its partner may have to be made within the pyramid.

        It is exact once the stock has been seen. Until then, no unseen card is counted on.
        """
        spare = self.spare.count(value) + self.spare.count(PAIR_TOTAL - value)
        return len(SUITS) - self.gone.count(value) - spare
