"""A player who weighs the hidden cards, never sees one, and never undoes."""

from itertools import combinations

from game.engine.cards import KING, PAIR_TOTAL
from game.engine.moves import WASTE, Move, Removal, removal
from game.engine.position import Position
from game.engine.pyramid import open_places, opened_by
from game.engine.state import GameState
from game.solver.knowledge import UNSEEN, Knowledge
from game.solver.odds import LEAVE, odds_of


def blind_line(position: Position) -> list[Move]:
    """Ends when the game is won, or when the player knows that it is stuck."""
    state, line = GameState.begin(position), []
    while (move := choose(Knowledge.of(state))) is not None:
        line.append(state.position.next_turn if move is LEAVE else move)
        state = state.after(line[-1], now=0)
    return line


def choose(knowledge: Knowledge) -> Move | None:
    """LEAVE stands for turning the stock, and None for the end of the game."""
    values, opened = knowledge.pyramid, open_places(knowledge.left)
    if not opened:
        return None
    for place in opened:
        if values[place] == KING:
            return removal(place)
    if knowledge.waste_top == KING:
        return removal(WASTE)
    if not knowledge.has_seen_stock:
        return LEAVE
    odds = odds_of(knowledge._replace(waste_top=UNSEEN))
    wins: dict[tuple[int, ...], int] = {
        pair: odds.wins[Removal(pair)]
        for pair in combinations(opened, 2)
        if sum(values[place] for place in pair) == PAIR_TOTAL
    }
    wins |= {(place,): won for place, won in odds.later.items()}
    if not wins:
        return None
    best = max(
        wins, key=lambda each: (wins[each].bit_count(), len(opened_by(knowledge.left, each)))
    )
    if len(best) == 2:
        return Removal(best)
    return removal(WASTE, *best) if values[best[0]] + knowledge.waste_top == PAIR_TOTAL else LEAVE
