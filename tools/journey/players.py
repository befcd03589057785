"""Simulated players. None of them sees a hidden card, asks for a hint or undoes."""

from functools import reduce
from random import Random

from game.computers import Style, decide
from game.engine.deal import Deal
from game.engine.moves import WASTE, Move, Turn, removal
from game.engine.position import Position
from game.engine.pyramid import PLACES
from game.engine.state import GameState
from game.solver import blind, difficulty
from game.solver.knowledge import Knowledge
from game.solver.odds import LEAVE

STYLE = Style(move_ms=0, slips=0.56, oversights=0.09)  # Of a computer in the ladder's lower half.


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
    line = blind.blind_line_from(state)
    return line if reduce(Position.after, line, state.position).is_won else None


def computer_win(state: GameState, chance: Random) -> list[Move] | None:
    """A computer player's game, up to where it would undo. None if that came before a win."""
    line: list[Move] = []
    idle = 0  # Turns of the stock since a card was removed.
    while not state.position.is_won:
        if state.is_known_stuck:
            return None
        position = state.position
        may_wait = idle <= len(position.stock + position.waste)
        move, _ = decide(Knowledge.of(state), list(position.removals()), STYLE, chance, may_wait)
        line.append(position.next_turn if move is LEAVE else move)
        state, idle = state.after(line[-1], now=0), idle + 1 if move is LEAVE else 0
    return line
