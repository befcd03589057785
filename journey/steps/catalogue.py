"""The steps, read from the file that `tools.journey` writes. A released one never changes."""

import json
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

from game.engine.position import Position
from game.engine.state import GameState, Way
from journey.steps.chapters import Chapter, chapter_of
from journey.steps.goals import Goal, Measure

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
    """By number."""
    lines = FILE.read_text("utf-8").splitlines()
    return {step.number: step for step in map(Step.from_json, lines)}


def step_named(text: str) -> Step | None:
    """The step whose number a URL gives."""
    is_number = text.isascii() and text.isdecimal() and len(text) < 10
    return steps().get(int(text)) if is_number else None


def step_with(deal: str) -> Step:
    return _by_deal()[deal]


@cache
def _by_deal() -> dict[str, Step]:
    return {step.deal: step for step in steps().values()}
