"""Each choice's chance of leaving the game winnable, over the ways the unseen cards could lie."""

import struct
from collections.abc import Iterator, Sequence
from functools import lru_cache
from hashlib import shake_128
from itertools import combinations, islice, permutations
from math import perm
from typing import NamedTuple, TypeAlias

from game.engine.cards import KING, PAIR_TOTAL, SUITS
from game.engine.moves import WASTE, Move, Removal, Turn, removal
from game.engine.pyramid import open_places
from game.solver.knowledge import UNSEEN, Knowledge, Places
from game.solver.masks import mask_of
from game.solver.pairings import (
    LOW_VALUES,
    Pairing,
    Shortages,
    after_removal,
    find_pairing,
    survives,
    without_spare,
)

SAMPLES = 720  # With no more ways than this, all are counted: up to six unseen cards.
STANDARD_ERRORS = 3  # A review makes a hundred comparisons, so two would be passed by chance.
LEAVE = Turn.DRAW  # Leaving what is on offer alone, whichever way the stock is turned.
_KEY, _VALUE = 0x3FFFFFF0, 0xF  # Of a shuffled card. Python sorts numbers of 30 bits fastest.


class Odds(NamedTuple):
    """A set of arrangements is a bit mask, so that choices are compared on the same ones."""

    ways: int
    is_exact: bool
    winnable: int  # Before any choice.
    wins: dict[Move, int]  # After each removal on offer, and after LEAVE.
    # By open place: after turning the stock for its partner, or coming back if there is none.
    later: dict[int, int]

    def chance(self, move: Move) -> float:
        return self.share(self.wins[LEAVE if isinstance(move, Turn) else move])

    def share(self, arrangements: int) -> float:
        return arrangements.bit_count() / self.ways


class _Trials(NamedTuple):
    ways: int
    is_exact: bool
    winnable: int
    wins: dict[tuple[int, ...], int]  # By the places removed. One alone is a king, or has a spare.
    has_spare: dict[int, int]  # By open place.


# Arrangements that differ only in cards that can't matter, and their pairing unless they are lost.
Group: TypeAlias = tuple[Shortages, int, Pairing | None]


def odds_of(knowledge: Knowledge, samples: int = SAMPLES) -> Odds:
    """The same knowledge always gives the same answer."""
    trials = _try_all(knowledge._replace(waste_top=UNSEEN), samples)
    wins: dict[Move, int] = {}
    waiting = []
    for places, won in trials.wins.items():
        value = knowledge.pyramid[places[0]]
        if len(places) == 2 or value == KING:
            wins[Removal(places)] = won
        elif value + knowledge.waste_top == PAIR_TOTAL:
            wins[removal(WASTE, *places)] = won
        elif trials.has_spare[places[0]]:
            waiting.append(places[0])
    best_now = max(wins.values(), key=int.bit_count, default=0)
    later = {each: trials.wins[each,] | best_now & ~trials.has_spare[each] for each in waiting}
    # The stock comes round, so leaving a pair can always be followed by taking it.
    wins[LEAVE] = max([best_now, *later.values()], key=int.bit_count)
    if knowledge.waste_top == KING:
        wins[removal(WASTE)] = wins[LEAVE]
    return Odds(trials.ways, trials.is_exact, trials.winnable, wins, later)


@lru_cache(maxsize=4096)  # Turning a seen stock changes nothing, and a daily's players meet here.
def stakes(knowledge: Knowledge, samples: int, places: Places) -> tuple[float, float]:
    """The chances that the game is winnable, and that this removal, which is on offer, loses it."""
    groups = grouped(knowledge, samples, 0)
    ways = min(samples, count_ways(knowledge))
    return _winnable(groups).bit_count() / ways, _lost_by(places, groups).bit_count() / ways


@lru_cache(maxsize=4096)  # Likewise.
def _try_all(knowledge: Knowledge, samples: int) -> _Trials:
    values, opened = knowledge.pyramid, open_places(knowledge.left)
    pairs = [(a, b) for a, b in combinations(opened, 2) if values[a] + values[b] == PAIR_TOTAL]
    groups = grouped(knowledge, samples, 0)
    every, winnable = sum(members for _, members, _ in groups), _winnable(groups)
    has_spare = {place: 0 if values[place] == KING else every for place in opened}
    for wanted, members, _ in groups:
        without = without_spare(wanted)
        for place in opened:
            if without >> place & 1:
                has_spare[place] ^= members
    removals: list[Places] = [*pairs, *((place,) for place in opened)]
    wins = {places: winnable ^ _lost_by(places, groups) for places in removals}
    return _Trials(every.bit_count(), count_ways(knowledge) <= samples, winnable, wins, has_spare)


def _winnable(groups: list[Group]) -> int:
    return sum(members for _, members, pairing in groups if pairing is not None)


def _lost_by(places: Places, groups: list[Group]) -> int:
    """Of the winnable arrangements. Removing a card that has no spare to go with loses too."""
    mask, lost = mask_of(places), 0
    for wanted, members, pairing in groups:
        if (
            pairing
            and not survives(pairing, mask)
            and find_pairing(after_removal(wanted, mask)) is None
        ):
            lost |= members
    return lost


@lru_cache(maxsize=2)  # It is large. A choice's playouts begin with the groups of its odds.
def grouped(knowledge: Knowledge, samples: int, skipped: int) -> list[Group]:
    found = arrangements(knowledge, samples, skipped)
    return [(wanted, members, find_pairing(wanted)) for wanted, members in found.items()]


def arrangements(knowledge: Knowledge, samples: int, skipped: int = 0) -> dict[Shortages, int]:
    """Equally likely ones, as masks. Only their shortages can matter, so they go by those."""
    hidden, known = [1 << place for place in knowledge.hidden_places], [0] * (KING + 1)
    for place, value in enumerate(knowledge.pyramid):
        known[value] |= 1 << place
    # With more of two partners' cards in the pyramid than they have pairs left, they are short.
    partners = [
        (low, PAIR_TOTAL - low, len(SUITS) - knowledge.gone.count(low))
        for low in LOW_VALUES
        if knowledge.worst_shortage(low) > 0
    ]
    orders = (
        islice(permutations(knowledge.missing, len(hidden)), skipped, None)
        if count_ways(knowledge) <= samples
        else _shuffles(knowledge.missing, repr(tuple(knowledge)), samples, skipped)
    )
    alike: dict[Shortages, int] = {}
    for index, order in enumerate(orders, skipped):
        places_of, found = known.copy(), []
        for place, card in zip(hidden, order):  # noqa: B905 (a keyword doubles the cost of zip)
            places_of[card & _VALUE] |= place
        for low, high, pairs in partners:
            lows, highs = places_of[low], places_of[high]
            if (count := (lows | highs).bit_count() - pairs) > 0:
                found.append((count, lows, highs))
        found.sort(reverse=True)
        wanted = tuple(found)
        alike[wanted] = alike.get(wanted, 0) | 1 << index
    return alike


def count_ways(knowledge: Knowledge) -> int:
    return perm(len(knowledge.missing), len(knowledge.hidden_places))


def _shuffles(values: list[int], seed: str, count: int, skipped: int) -> Iterator[Sequence[int]]:
    """Drawn from a hash, which is the same on every machine and Python.

    Each card is a random key above its value, so sorting them shuffles them.
    """
    pack = struct.Struct(f"<{len(values)}I")
    noise = shake_128(seed.encode()).digest(pack.size * count)[pack.size * skipped :]

    def in_every_pack(numbers: list[int]) -> int:
        return int.from_bytes(pack.pack(*numbers) * (count - skipped), "little")

    keys = int.from_bytes(noise, "little") >> 2 & in_every_pack([_KEY] * len(values))
    cards = (keys | in_every_pack(values)).to_bytes(len(noise), "little")
    return map(sorted, pack.iter_unpack(cards))
