"""What the player may see. Nothing here can hold a card that lies face down."""

from enum import StrEnum
from typing import NamedTuple, Self

from game.engine.cards import KING, SUITS, Card
from game.engine.moves import STOCK, WASTE, Hint
from game.engine.position import Position
from game.engine.pyramid import FULL, PLACES, open_places
from game.engine.rules import DANISH, Rules
from game.engine.scoring import Score
from game.engine.state import ORDINARY_WAY, GameState, Way


class Status(StrEnum):
    DEALING = "dealing"
    PLAYING = "playing"
    PAUSED = "paused"
    WON = "won"
    GIVEN_UP = "given-up"
    TIME_UP = "time-up"


class Count(NamedTuple):
    """By value, from ace to king."""

    gone: list[int]
    left: list[int]


class View(NamedTuple):
    """The defaults are a table whose cards have not been turned yet."""

    status: Status = Status.DEALING
    left: int = FULL  # The pyramid's places that hold a card.
    in_play: dict[int, Card] = {}  # By slot: the open cards and the piles' tops that can pair.
    under_waste: Card | None = None
    discard: tuple[Card, ...] = ()
    stock_count: int = 24
    waste_count: int = 0
    score: Score = Score(0, 0, 0, 0)
    ranked: bool = False
    clock_runs: bool = False
    can_undo: bool = False
    can_redo: bool = False
    hint: Hint | None = None
    hint_is_paid: bool = False
    stuck: bool = False
    way: Way = ORDINARY_WAY
    covered: dict[int, Card] = {}  # By place: an open pyramid's cards that are not yet in play.
    rules: Rules = DANISH
    recycles_left: int | None = None  # None for no limit.

    @classmethod
    def undealt(cls, way: Way, rules: Rules) -> Self:
        return cls(way=way.under(rules), rules=rules, recycles_left=rules.recycles)

    @classmethod
    def of(cls, state: GameState, now: int) -> Self:
        position = state.position
        stock_count, waste_count = len(position.stock), len(position.waste)
        if state.paused:
            return cls(
                Status.PAUSED,
                position.left,
                stock_count=stock_count,
                waste_count=waste_count,
                score=state.score(now),
                way=state.way,
                rules=position.rules,
                recycles_left=position.recycles_left,
            )
        playing = not state.has_ended
        is_face_up = state.way.is_open or position.rules.pyramid_face_up
        return cls(
            status=Status.PLAYING if playing else _ending(state),
            left=position.left,
            in_play=position.in_play(),
            under_waste=position.waste[-2] if waste_count > 1 else None,
            discard=position.discard,
            stock_count=stock_count,
            waste_count=waste_count,
            score=state.score(now),
            ranked=state.stopwatch.ranked,
            clock_runs=state.stopwatch.runs(now),
            can_undo=playing and state.history.past is not None,
            can_redo=playing and state.history.future is not None,
            hint=state.hint,
            hint_is_paid=bool(state.hinted) and position in state.hinted,
            stuck=playing and state.is_known_stuck,
            way=state.way,
            covered=_covered(position) if is_face_up else {},
            rules=position.rules,
            recycles_left=position.recycles_left,
        )

    @property
    def stock_top(self) -> Card | None:
        return self.in_play.get(STOCK)

    @property
    def waste_top(self) -> Card | None:
        return self.in_play.get(WASTE)

    @property
    def open_cards(self) -> list[Card]:
        return [self.in_play[place] for place in open_places(self.left) if place in self.in_play]

    @property
    def discard_count(self) -> int:
        return 52 - self.left.bit_count() - self.stock_count - self.waste_count

    @property
    def card_count(self) -> Count:
        gone = [0] * KING
        for card in self.discard:
            gone[card.value - 1] += 1
        return Count(gone, [len(SUITS) - count for count in gone])


def _covered(position: Position) -> dict[int, Card]:
    left, uncovered = position.left, open_places(position.left)
    places = (place for place in PLACES if left >> place & 1 and place not in uncovered)
    return {place: position.pyramid[place] for place in places}


def _ending(state: GameState) -> Status:
    if state.position.is_won:
        return Status.WON
    return Status.GIVEN_UP if state.given_up else Status.TIME_UP
