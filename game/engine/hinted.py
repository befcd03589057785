"""The positions in which a hint has been paid for."""

from collections.abc import Iterable, Iterator, Set

from game.engine.position import Position


class Hinted(Set[Position]):
    """An immutable set that shares its storage with the sets it grew from.

    Each is a prefix of one numbering, so all the states of a game together take linear memory.
    """

    __slots__ = ("_length", "_numbers")

    def __init__(self, positions: Iterable[Position] = ()) -> None:
        self._numbers = {each: number for number, each in enumerate(dict.fromkeys(positions))}
        self._length = len(self._numbers)

    def including(self, position: Position) -> "Hinted":
        if position in self:
            return self
        if not self or self._length < len(self._numbers):  # Every game's start, or a branch.
            return Hinted([*self, position])
        self._numbers[position] = self._length
        longer = Hinted()
        longer._numbers, longer._length = self._numbers, self._length + 1
        return longer

    def __contains__(self, position: object) -> bool:
        return (
            isinstance(position, Position)
            and self._numbers.get(position, self._length) < self._length
        )

    def __iter__(self) -> Iterator[Position]:
        return iter(list(self._numbers)[: self._length])

    def __len__(self) -> int:
        return self._length

    def __hash__(self) -> int:
        return hash(frozenset(self))
