"""A computer's whole game, by the engine's own rules and prices."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from game.computers.deciding import Effort, decide, hope
from game.computers.roster import Style
from game.engine.deal import Deal
from game.engine.history import History
from game.engine.moves import Action, Command, Removal
from game.engine.position import Position
from game.engine.state import GameState
from game.solver.knowledge import Knowledge
from game.solver.odds import LEAVE

LIMIT_MS = 10 * 60_000
LEAST_AVERAGE_MS = 700
UNEVENNESS = 0.3  # The standard deviation of the logarithm of a move's time.
FORM = 0.22  # The same for a whole race's pace, so that a weaker rival has a chance.
ENOUGH_HOPE = 0.3  # To stop undoing.


class Played(NamedTuple):
    log: list[tuple[Action, int]]  # With the milliseconds since the start.
    cards_left: int
    ms: int

    @property
    def moves(self) -> int:
        return len(self.log)


def first_state(deal: Deal) -> GameState:
    return GameState.begin(Position.dealt(deal), ranked_from=0)


def race(deal: Deal, style: Style, chance: Random, form: float = FORM) -> Played:
    """On a good day or a bad one."""
    move_ms = round(style.move_ms * chance.lognormvariate(0, form))
    return play(deal, style._replace(move_ms=move_ms), chance)


def play(deal: Deal, style: Style, chance: Random) -> Played:
    """Never seed `chance` from the deal, or the moves would depend on unseen cards."""
    state, at = first_state(deal), 0
    log: list[tuple[Action, int]] = []
    idle = 0  # Turns of the stock since a card was removed.
    while not state.position.is_won:
        for action, effort in _next_actions(state, style, chance, idle):
            thought = style.move_ms * effort.value * chance.lognormvariate(0, UNEVENNESS)
            at = max(at + round(thought), (len(log) + 1) * LEAST_AVERAGE_MS)
            if at >= LIMIT_MS:
                return Played(log, state.position.left.bit_count(), LIMIT_MS)
            state = state.after(action, at)
            log.append((action, at))
            idle = 0 if isinstance(action, Removal | Command) else idle + 1
    return Played(log, 0, at)


def _next_actions(
    state: GameState, style: Style, chance: Random, idle: int
) -> list[tuple[Action, Effort]]:
    position = state.position
    if not (offers := list(position.removals())):
        if not state.is_known_stuck:
            return [(position.next_turn, Effort.DRAW)]
        first, *rest = _way_back(state, style, chance)
        return [(first, Effort.DEAD_END), *((each, Effort.UNDO) for each in rest)]
    may_wait = idle <= len(position.stock + position.waste)
    move, effort = decide(Knowledge.of(state), offers, style, chance, may_wait)
    return [(position.next_turn if move is LEAVE else move, effort)]


def _way_back(state: GameState, style: Style, chance: Random) -> list[Command]:
    """Undoes to where the cards seen since then give hope, unless starting again is quicker."""
    if chance.random() >= style.slips / 2:
        line = list(_since_the_start(state))
        for steps, earlier in enumerate(line[1:], start=1):
            if steps * Effort.UNDO.value > len(line) - steps:
                break
            has_more_cards = earlier.left != line[steps - 1].left
            then = state._replace(history=History(earlier))
            if has_more_cards and hope(Knowledge.of(then)) >= ENOUGH_HOPE:
                return [Command.UNDO] * steps
    return [Command.RESTART]


def _since_the_start(state: GameState) -> Iterator[Position]:
    for position in state.history.backwards():
        yield position
        if position is state.start:
            return
