"""How a player likes the table."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self


@dataclass(frozen=True, slots=True)
class Preferences:
    theme: str = "auto"
    back: str = "dunes"
    sound: bool = False
    four_colours: bool = False
    values: bool = False
    letters: bool = False
    left_handed: bool = False
    hide_clock: bool = False
    level: str = "any"
    pure_shuffle: bool = False

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Self:
        return cls(**{each.name: stored[each.name] for each in fields(cls) if each.name in stored})

    def attributes(self) -> dict[str, str]:
        """For the page's root element, where the style sheets and scripts look."""
        chosen = {each.name: getattr(self, each.name) for each in fields(self)}
        return {
            f"data-{name.replace('_', '-')}": "on" if value is True else value
            for name, value in chosen.items()
            if value
        }
