"""The sets of rules that a deal can be played by. Only the engine and the solver read a rule."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Rules:
    name: str  # As it is stored, and written in an address.
    pyramid_face_up: bool
    stock_in_play: bool  # Its top card lies face up, and pairs with an open card or the waste's.
    recycles: int | None  # None for no limit.

    def __str__(self) -> str:
        return self.name

    @property
    def has_odds(self) -> bool:
        """Whether the coach, the levels and the computers know these rules."""
        return self == DANISH

    @property
    def is_ordinary(self) -> bool:
        """Whether a result can be compared with the daily's, and with the site's other games."""
        return self == DANISH


DANISH = Rules("danish", pyramid_face_up=False, stock_in_play=False, recycles=None)
CLASSIC = Rules("classic", pyramid_face_up=True, stock_in_play=True, recycles=2)
RULES = {rules.name: rules for rules in (DANISH, CLASSIC)}
