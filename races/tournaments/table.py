"""The table: points added up over the rounds, and who has climbed."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from game.computers import COMPUTERS, Computer
from races.names import Names
from races.tournaments.models import Entrant, Tournament

Scores = tuple[int | None, ...]  # None for a round that they weren't in.


class TableRow(NamedTuple):
    name: str  # Empty for a deleted player.
    scores: Scores
    player_id: int | None = None
    computer: Computer | None = None
    place: int = 0
    climb: int = 0  # Places gained in the latest round.

    @property
    def points(self) -> int:
        return _total(self.scores)

    @property
    def latest(self) -> int | None:
        return self.scores[-1] if self.scores else None


def of(tournament: Tournament, names: Names) -> list[TableRow]:
    """Best first, after the rounds that have been counted."""
    return among(tournament.entrants.all(), tournament.rounds_counted, names)


def among(entrants: Iterable[Entrant], rounds: int, names: Names) -> list[TableRow]:
    listed = (each for each in entrants if each.scores and not each.is_removed)
    return ranked(_row(each, rounds, names) for each in listed)


def winners(tournament: Tournament, names: Names) -> list[TableRow]:
    """Nobody wins a tournament in which nobody scored."""
    return [line for line in of(tournament, names) if line.place == 1 and line.points]


def podium(lines: Sequence[TableRow]) -> tuple[TableRow, ...]:
    return tuple(lines[:3]) if lines and lines[0].points else ()


def ranked(unplaced: Iterable[TableRow]) -> list[TableRow]:
    """Equal points are settled by the latest round that differs. If none does, they share."""
    lines = sorted(unplaced, key=lambda line: _merit(line.scores))
    now = _places([line.scores for line in lines])
    before = _places([line.scores[:-1] for line in lines])
    return [
        line._replace(place=place, climb=earlier - place if any(line.scores[:-1]) else 0)
        for line, place, earlier in zip(lines, now, before, strict=True)
    ]


def _places(field: Sequence[Scores]) -> list[int]:
    merits = list(map(_merit, field))
    in_order = sorted(merits)
    return [in_order.index(merit) + 1 for merit in merits]


def _merit(scores: Scores) -> list[int]:
    return [-_total(scores), *(-(points or 0) for points in reversed(scores))]


def _total(scores: Scores) -> int:
    return sum(points or 0 for points in scores)


def _row(entrant: Entrant, rounds: int, names: Names) -> TableRow:
    scores = (*entrant.scores, *[None] * rounds)[:rounds]
    if entrant.computer is not None:
        computer = COMPUTERS[entrant.computer]
        return TableRow(computer.name, scores, computer=computer)
    return TableRow(names.of(entrant.player_id), scores, entrant.player_id)
