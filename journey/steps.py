"""The journey's chapters, goals and steps. Free of Django, so that `tools.journey` is too.

That tool writes the steps' file. A released step never changes, and a new chapter goes at the end.
"""

import json
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

from game.engine.position import Position
from game.engine.state import GameState, Way

STEPS_PER_CHAPTER = 20


class Idea(StrEnum):
    """What a puzzle teaches."""

    PYRAMID_FIRST = "pyramid-first"
    KEEP_FOR_APEX = "keep-for-apex"
    SPARE_TO_DEEPER = "spare-to-deeper"
    COVERS_ITS_PARTNER = "covers-its-partner"
    WAIT = "wait"
    KEEP_FOR_COVERED = "keep-for-covered"
    DEEPER_PARTNER = "deeper-partner"
    LEAVE_THE_PAIR = "leave-the-pair"
    KEEP_AN_OPEN_CARD = "keep-an-open-card"
    DEADLOCK = "deadlock"


class Chapter(NamedTuple):
    number: int
    place: str  # Names its picture, and its title in `journey.templatetags.journey`.
    idea: Idea

    @property
    def steps(self) -> range:
        last = self.number * STEPS_PER_CHAPTER
        return range(last - STEPS_PER_CHAPTER + 1, last + 1)


CHAPTERS = (
    Chapter(1, "abu-simbel", Idea.PYRAMID_FIRST),
    Chapter(2, "philae", Idea.KEEP_FOR_APEX),
    Chapter(3, "kom-ombo", Idea.SPARE_TO_DEEPER),
    Chapter(4, "edfu", Idea.COVERS_ITS_PARTNER),
    Chapter(5, "luxor", Idea.WAIT),
    Chapter(6, "dendera", Idea.KEEP_FOR_COVERED),
    Chapter(7, "abydos", Idea.DEEPER_PARTNER),
    Chapter(8, "amarna", Idea.LEAVE_THE_PAIR),
    Chapter(9, "saqqara", Idea.KEEP_AN_OPEN_CARD),
    Chapter(10, "giza", Idea.DEADLOCK),
)
LAST_STEP = CHAPTERS[-1].steps[-1]


def chapter_of(step: int) -> Chapter:
    return CHAPTERS[(step - 1) // STEPS_PER_CHAPTER]


MOST_STARS = 3


class Measure(StrEnum):
    MOVES = "moves"
    PASSES = "passes"  # Through the stock.
    UNDOS = "undos"  # As in a score, so a restart or a rewind is one too.
    PAIRS = "pairs"  # Of two pyramid cards. The only one that a goal wants more of.

    def of_game(self, state: GameState) -> int:
        """The count so far, for every frame. Undo takes back a pass or a pair, but no move."""
        match self:
            case Measure.MOVES:
                return state.moves
            case Measure.UNDOS:
                return state.undos
            case Measure.PASSES:
                return _passes(state)
            case Measure.PAIRS:
                return _pyramid_pairs(state.position)


class Goal(NamedTuple):
    measure: Measure
    target: int

    def allows(self, count: int) -> bool:
        return count >= self.target if self.measure is Measure.PAIRS else count <= self.target


class GoalStatus(NamedTuple):
    """How near a game is to its goal. It holds no card, so it may be shown."""

    goal: Goal
    reached: int
    is_missed: bool
    had_help: bool

    @classmethod
    def of(cls, goal: Goal, state: GameState, *, had_help: bool = False) -> Self:
        reached, cards_left = goal.measure.of_game(state), state.position.left.bit_count()
        at_best = reached
        if goal.measure is Measure.PAIRS:
            at_best += cards_left // 2
        elif goal.measure is Measure.MOVES:
            at_best += (cards_left + 1) // 2
        return cls(goal, reached, not goal.allows(at_best), had_help or bool(state.hinted))

    @property
    def stars(self) -> int:
        """The stars that a win would give now."""
        return 1 if self.had_help else MOST_STARS - self.is_missed

    @property
    def can_be_regained(self) -> bool:
        """By undoing, which takes back passes and pairs, but only adds to the moves and undos."""
        return self.is_missed and self.goal.measure in (Measure.PASSES, Measure.PAIRS)


def _passes(state: GameState) -> int:
    """Passes through the stock since the start, or the last restart."""
    passes, later_stock = 1, 0
    for position in state.history.backwards():
        passes += later_stock > 0 and not position.stock  # Only a recycle refills it.
        if position is state.start:
            break
        later_stock = len(position.stock)
    return passes


def _pyramid_pairs(position: Position) -> int:
    """Such a pair takes two cards from the pyramid, and any other takes one and a spare one."""
    paired = {card for card in position.discard if not card.is_king}
    spares = paired.difference(position.pyramid)
    return len(paired) // 2 - len(spares)


FILE = Path(__file__).with_name("steps.jsonl")


class Kind(StrEnum):
    DEAL = "deal"
    GOAL = "goal"
    OPEN = "open"
    PUZZLE = "puzzle"


class Step(NamedTuple):
    number: int
    kind: Kind
    goal: Goal
    deal: str  # No two steps share one, so it tells which step a game is.
    line: str  # Three stars, as played without seeing a hidden card.
    is_open: bool = False
    opening: str = ""  # Leads to a puzzle's position.
    tempting: str = ""  # The move that loses a puzzle. The right one begins `line`.

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = json.loads(text)
        measure, target = fields["goal"]
        return cls(
            **fields | {"kind": Kind(fields["kind"]), "goal": Goal(Measure(measure), target)}
        )

    @property
    def chapter(self) -> Chapter:
        return chapter_of(self.number)

    @property
    def way(self) -> Way:
        return Way(is_relaxed=True, is_open=self.is_open)

    def first_state(self) -> GameState:
        start = Position.after_opening(self.deal, self.opening)
        return GameState.begin(start, way=self.way)


@cache
def steps() -> dict[int, Step]:
    """Every step, by number."""
    lines = FILE.read_text("utf-8").splitlines()
    return {step.number: step for step in map(Step.from_json, lines)}


def step_named(text: str) -> Step | None:
    """The step whose number a URL gives."""
    is_number = text.isascii() and text.isdecimal() and len(text) < 10
    return steps().get(int(text)) if is_number else None


@cache
def step_with(deal: str) -> Step:
    return {step.deal: step for step in steps().values()}[deal]
