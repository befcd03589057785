"""Measures the tips on /rules/ with simulated players: `python -m bench.tips`.

Each player follows one tip more than the last, on the same winnable deals. None undoes or uses
an unseen card, and each chooses at random among the removals that its tips leave.
"""

import sys
from collections.abc import Callable, Sequence
from random import Random

from bench.harness.figures import Figure, conclude, heading
from game.dealing.shuffling import shuffled_until_winnable
from game.engine.cards import PAIR_TOTAL, SUITS
from game.engine.moves import WASTE, Removal
from game.engine.position import Position
from game.engine.pyramid import opened_by
from game.tips import DEALS, WON_PERCENT

SEED = 1

# Rates a removal, the higher the better.
Tip = Callable[[Position, Removal], int]


def within_pyramid(_position: Position, move: Removal) -> int:
    return WASTE not in move.slots


def opens_most(position: Position, move: Removal) -> int:
    return len(opened_by(position.left, move.slots))


def can_wait(position: Position, move: Removal) -> bool:
    """A pair with the waste, while most cards of its two values lie in the pyramid.

    Whoever has been through the stock can count that.
    """
    if WASTE not in move.slots or len(move.slots) == 1:
        return False
    value = position.waste[-1].value
    pairs_left = len(SUITS) - sum(card.value == value for card in position.discard)
    spare = position.stock + position.waste
    return sum(card.value in (value, PAIR_TOTAL - value) for card in spare) < pairs_left


def wins(position: Position, chance: Random, tips: Sequence[Tip], counts: bool) -> bool:
    has_seen_stock, idle = False, 0  # Turns of the stock since a card was removed.
    while not position.is_won and not position.is_stuck:
        offers = list(position.removals())
        if counts and not has_seen_stock:
            offers = [move for move in offers if WASTE not in move.slots]
        elif counts and idle <= len(position.stock + position.waste):
            offers = [move for move in offers if not can_wait(position, move)]
        chance.shuffle(offers)
        best = max(offers, key=lambda move: [tip(position, move) for tip in tips], default=None)
        position, idle = position.after(best or position.next_turn), 0 if best else idle + 1
        has_seen_stock = has_seen_stock or not position.stock
    return position.is_won


PLAYERS: dict[str, tuple[Sequence[Tip], bool]] = {
    "no_tips": ((), False),
    "pyramid_first": ((within_pyramid,), False),
    "open_most": ((within_pyramid, opens_most), False),
    "count": ((within_pyramid, opens_most), True),
}


def main() -> int:
    shuffling = Random(SEED)
    starts = [Position.dealt(shuffled_until_winnable(shuffling)) for _ in range(DEALS)]
    figures, outdated = [], 0
    for name, habits in PLAYERS.items():
        chance = Random(SEED)
        percent = 100 * sum(wins(start, chance, *habits) for start in starts) / DEALS
        figures.append(Figure(name, f"Won: {name.replace('_', ' ')}", "%", percent))
        outdated += round(percent) != WON_PERCENT[name]
    figures.append(Figure("outdated", "Figures that differ in game/tips.py", "", outdated, 0))
    print(heading(f"The tips on {DEALS} winnable deals"), *figures, sep="\n")
    return conclude(figures, deals=DEALS)


if __name__ == "__main__":
    sys.exit(main())
