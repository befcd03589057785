"""The computer players, weakest first."""

from typing import NamedTuple


class Style(NamedTuple):
    move_ms: int  # For an ordinary move. A draw takes less, and a real choice more.
    slips: float  # The share of real choices made without weighing them.
    oversights: float  # The share of pairs with the waste that go unnoticed.


class Computer(NamedTuple):
    number: int  # Stored with its races, so it never changes.
    short_name: str
    style: Style
    rating: int  # As `python -m bench.computers` finds it. Run that after any change of play.

    @property
    def name(self) -> str:
        """No player's name can hold a bracket, and the word is the same in Danish."""
        return f"{self.short_name} (computer)"


COMPUTERS = {
    each.number: each
    for each in (
        Computer(1, "Bes", Style(3500, 0.80, 0.14), 950),
        Computer(2, "Nut", Style(2750, 0.68, 0.11), 1140),
        Computer(3, "Sobek", Style(2200, 0.56, 0.09), 1320),
        Computer(4, "Bastet", Style(1780, 0.44, 0.07), 1500),
        Computer(5, "Anubis", Style(1460, 0.32, 0.05), 1670),
        Computer(6, "Hathor", Style(1210, 0.20, 0.03), 1840),
        Computer(7, "Horus", Style(1010, 0.10, 0.015), 2000),
        Computer(8, "Thot", Style(850, 0.02, 0.0), 2170),
    )
}
SILVER, GOLD = COMPUTERS[4], COMPUTERS[7]


def nearest_to(rating: float) -> Computer:
    return min(COMPUTERS.values(), key=lambda each: abs(each.rating - rating))
