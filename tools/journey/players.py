"""Two simulated players. Neither sees a hidden card, asks for a hint or undoes."""

from game.engine.deal import Deal
from game.engine.moves import WASTE, Move, Turn, removal
from game.engine.pyramid import PLACES
from game.engine.state import GameState
from game.solver import blind, difficulty
from game.solver.knowledge import Knowledge
from game.solver.odds import LEAVE


def casual_win(deal: Deal, chance: difficulty.Chance) -> list[Move] | None:
    """One game by the player who rates the daily's difficulty. None if it was lost."""
    line: list[Move] = []
    stock, waste, left = len(deal.stock), 0, len(PLACES)
    for slots in difficulty.choices(deal, chance):
        if slots:
            line.append(removal(*slots))
            waste -= WASTE in slots
            left -= len(slots) - (WASTE in slots)
            continue
        if not stock:
            line.append(Turn.RECYCLE)
            stock, waste = waste, 0
        line.append(Turn.DRAW)
        stock, waste = stock - 1, waste + 1
    return None if left else line


def careful_win(state: GameState) -> list[Move] | None:
    """The game of the blind player, who weighs every choice. None if it was lost."""
    line: list[Move] = []
    while (move := blind.choose(Knowledge.of(state))) is not None:
        line.append(state.position.next_turn if move is LEAVE else move)
        state = state.after(line[-1], now=0)
    return line if state.position.is_won else None
