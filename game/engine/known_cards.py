"""What a page may remember, so that it can show a card again without waiting for the server.

Cards are numbered by where they lay at the start: the pyramid's places, then waste and stock.
A number says nothing about a card until that card has been seen.
"""

from typing import NamedTuple

from game.engine.cards import Card
from game.engine.position import Position
from game.engine.pyramid import PLACES
from game.engine.state import GameState


class Layout(NamedTuple):
    left: int  # A bit for each of the pyramid's places that holds a card.
    spare: int  # A bit for each card, from number 28 on, that is in waste or stock.
    drawn: int  # The first so many of those are the waste. Their order never changes.
    discard: str  # Its top card.


class KnownCards:
    """Tells one page each seen card once."""

    def __init__(self, start: Position) -> None:
        self._cards = start.pyramid + start.waste + start.stock
        self._spare_bits = {card: 1 << n for n, card in enumerate(self._cards[len(PLACES) :])}
        self._told: frozenset[Card] | None = None
        self._gone = frozenset(start.discard)  # No undo brings them back.

    def news(self, state: GameState) -> dict[str, object]:
        """As status fields. A paused game tells no card."""
        layout = self._layout(state.position)
        if state.paused:
            return {"layout": layout._replace(discard="")}
        fields: dict[str, object] = {"layout": layout}
        if self._told is None:
            fields["start"] = self._layout(state.start)
        if state.seen is not self._told and (
            fresh := state.seen - self._gone - (self._told or set())
        ):
            fields["seen"] = {n: str(self._cards[n]) for n in sorted(map(self._cards.index, fresh))}
        self._told = state.seen
        return fields

    def _layout(self, position: Position) -> Layout:
        spare = sum(map(self._spare_bits.__getitem__, position.waste + position.stock))
        discard = str(position.discard[-1]) if position.discard else ""
        return Layout(position.left, spare, len(position.waste), discard)
