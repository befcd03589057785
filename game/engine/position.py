"""Where every card lies, and the moves that lead on from there."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain, combinations
from operator import attrgetter
from typing import Self

from game.engine.cards import PAIR_TOTAL, Card
from game.engine.deal import Deal
from game.engine.moves import STOCK, WASTE, IllegalMove, Move, Refusal, Removal, Turn, parse_move
from game.engine.pyramid import FULL, open_places, without
from game.engine.rules import DANISH, Rules

_Cards = tuple[Card, ...]
_value = attrgetter("value")


@dataclass(frozen=True, slots=True)
class Position:
    """Two positions are equal when the same cards are in play, in the same places."""

    pyramid: tuple[Card, ...]  # As dealt; `left` says which are still there.
    left: int
    stock: tuple[Card, ...]  # Next card first.
    waste: tuple[Card, ...] = ()  # Top card last.
    discard: tuple[Card, ...] = field(default=(), compare=False)
    rules: Rules = field(default=DANISH, hash=False)
    recycles_left: int | None = None  # None for no limit.

    @classmethod
    def dealt(cls, deal: Deal, rules: Rules = DANISH) -> Self:
        return cls(deal.pyramid, FULL, deal.stock, rules=rules, recycles_left=rules.recycles)

    @staticmethod
    def after_opening(deal: str, opening: str, rules: Rules = DANISH) -> "Position":
        """The deal and the opening are as they are stored."""
        dealt = Position.dealt(Deal.parse(deal), rules)
        return reduce(Position.after, map(parse_move, opening.split()), dealt)

    @property
    def is_won(self) -> bool:
        return not self.left

    @property
    def is_stuck(self) -> bool:
        """No card can leave the pyramid, however far the stock is turned."""
        showing = [self.pyramid[place] for place in open_places(self.left)]
        wanted = {PAIR_TOTAL - card.value for card in showing}
        within_reach = map(_value, chain(showing, self.stock, self.waste))
        # A king wants 0.
        if wanted and 0 not in wanted and wanted.isdisjoint(within_reach):
            return True
        return self.recycles_left == 0 and not self.is_won and not self.legal_moves()

    @property
    def can_turn(self) -> bool:
        return bool(self.stock or (self.waste and self.recycles_left != 0))

    @property
    def next_turn(self) -> Turn:
        """What tapping the stock means here."""
        return Turn.DRAW if self.stock else Turn.RECYCLE

    def in_play(self) -> dict[int, Card]:
        """The cards that can be removed if they pair, by slot in ascending order."""
        cards = {STOCK: self.stock[0]} if self.rules.stock_in_play and self.stock else {}
        if self.waste:
            cards[WASTE] = self.waste[-1]
        for place in open_places(self.left):
            cards[place] = self.pyramid[place]
        return cards

    def removals(self) -> Iterator[Removal]:
        cards = self.in_play()
        for size in (1, 2):
            for slots in combinations(cards, size):
                if sum(cards[slot].value for slot in slots) == PAIR_TOTAL:
                    yield Removal(slots)

    def legal_moves(self) -> list[Move]:
        if self.is_won:
            return []
        turns = [self.next_turn] if self.can_turn else []
        return [*self.removals(), *turns]

    def after(self, move: Move) -> "Position":
        if self.is_won:
            raise IllegalMove(Refusal.ALREADY_WON)
        if isinstance(move, Removal):
            return self._without(move.slots)
        if not self.stock and not self.waste:
            raise IllegalMove(Refusal.NO_CARDS_TO_TURN)
        return self._drawn() if move is Turn.DRAW else self._recycled()

    def _drawn(self) -> "Position":
        if not self.stock:
            raise IllegalMove(Refusal.STOCK_EMPTY)
        return self._with(self.left, self.stock[1:], (*self.waste, self.stock[0]), self.discard)

    def _recycled(self) -> "Position":
        if self.stock:
            raise IllegalMove(Refusal.STOCK_NOT_EMPTY)
        if not self.can_turn:
            raise IllegalMove(Refusal.NO_PASSES_LEFT)
        fewer = self.recycles_left and self.recycles_left - 1
        return Position(self.pyramid, self.left, self.waste, (), self.discard, self.rules, fewer)

    def _without(self, slots: tuple[int, ...]) -> "Position":
        in_play = self.in_play()
        try:
            cards = tuple([in_play[slot] for slot in slots])
        except KeyError:
            raise IllegalMove(Refusal.NOT_OPEN) from None
        if sum(map(_value, cards)) != PAIR_TOTAL:
            refusal = Refusal.NOT_THIRTEEN if len(cards) == 2 else Refusal.NOT_A_KING
            raise IllegalMove(refusal, cards)
        stock = self.stock[1:] if STOCK in slots else self.stock
        waste = self.waste[:-1] if WASTE in slots else self.waste
        return self._with(without(self.left, slots), stock, waste, self.discard + cards)

    def _with(self, left: int, stock: _Cards, waste: _Cards, discard: _Cards) -> "Position":
        """`dataclasses.replace` is several times slower."""
        return Position(self.pyramid, left, stock, waste, discard, self.rules, self.recycles_left)
