"""The computer players: who they are, how they play a game, and the times that they set.

A computer decides from what a player would know, so it never uses an unseen card. The solver's
processes import this, so it stays free of Django.
"""

import math
from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import count
from random import Random
from statistics import linear_regression
from typing import NamedTuple

from game.engine.deal import Deal
from game.engine.history import History
from game.engine.moves import WASTE, Action, Command, Move, Removal
from game.engine.position import Position
from game.engine.pyramid import opened_by
from game.engine.state import GameState
from game.solver.knowledge import Knowledge
from game.solver.odds import LEAVE, odds_of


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


# Far fewer than the coach's, since a deal's times take many games.
SAMPLES = 16
# Waiting for a better partner costs time, so it must keep this many more arrangements winnable.
WORTH_WAITING = 0.25


class Effort(Enum):
    """How long a move takes, against an ordinary one."""

    UNDO = 0.45
    DRAW = 0.8
    REMOVAL = 1.2
    CHOICE = 2.4
    DEAD_END = 4.0


class Decision(NamedTuple):
    move: Move
    effort: Effort


def decide(
    knowledge: Knowledge, offers: Sequence[Removal], style: Style, chance: Random, may_wait: bool
) -> Decision:
    """Chooses among the removals on offer. LEAVE stands for turning the stock."""
    if chance.random() < style.oversights:
        offers = [each for each in offers if WASTE not in each.slots]
    if not offers:
        return Decision(LEAVE, Effort.DRAW)
    offers = sorted(offers, key=lambda each: _appeal(knowledge, each), reverse=True)
    if _is_safe(knowledge, offers[0]):
        return Decision(offers[0], Effort.REMOVAL)
    if chance.random() < style.slips:
        return Decision(chance.choice(offers), Effort.CHOICE)
    odds = odds_of(knowledge, SAMPLES)
    best = max(offers, key=odds.chance)
    is_premature = odds.chance(best) < (1 - WORTH_WAITING) * odds.chance(LEAVE)
    return Decision(LEAVE if is_premature and may_wait else best, Effort.CHOICE)


def hope(knowledge: Knowledge) -> float:
    """The chance that the game can be won from here."""
    odds = odds_of(knowledge, SAMPLES)
    return odds.share(odds.winnable)


def _appeal(knowledge: Knowledge, move: Removal) -> tuple[bool, bool, int]:
    opened = opened_by(knowledge.left, move.slots)
    return _is_safe(knowledge, move), WASTE not in move.slots, len(opened)


def _is_safe(knowledge: Knowledge, move: Removal) -> bool:
    if len(move.slots) == 1:
        return True
    value = knowledge.pyramid[move.slots[-1]]
    return knowledge.worst_shortage(value) <= (WASTE not in move.slots)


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
    """Plays a game at a pace that varies by `form` from race to race."""
    move_ms = round(style.move_ms * chance.lognormvariate(0, form))
    return play(deal, style._replace(move_ms=move_ms), chance)


def play(deal: Deal, style: Style, chance: Random, limit_ms: int = LIMIT_MS) -> Played:
    """Plays a game. A `chance` seeded from the deal would make moves depend on unseen cards."""
    state, at = first_state(deal), 0
    log: list[tuple[Action, int]] = []
    idle = 0  # Turns of the stock since a card was removed.
    while not state.position.is_won:
        for action, effort in _next_actions(state, style, chance, idle):
            thought = style.move_ms * effort.value * chance.lognormvariate(0, UNEVENNESS)
            at = max(at + round(thought), (len(log) + 1) * LEAST_AVERAGE_MS)
            if at >= limit_ms:
                return Played(log, state.position.left.bit_count(), limit_ms)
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


ROUNDS = 16  # Of a game for each computer.
# These two bound the cost: fewer rounds will do where games are long, and no game is endless.
ENOUGH_MOVES = 10_000
PATIENCE = 1500  # In ordinary moves. A usual game takes the time of a hundred.
SECOND_MS = 1000


class Times(NamedTuple):
    """Each computer's usual time on a deal, in whole seconds, so that it is shown as it is."""

    bes_ms: int
    nut_ms: int
    sobek_ms: int
    silver_ms: int  # Bastet's.
    anubis_ms: int
    hathor_ms: int
    gold_ms: int  # Horus's.
    thot_ms: int

    def of(self, number: int) -> int:
        return self[number - 1]


def ladder_times(deal: Deal, first_seed: int = 0) -> Times:
    """Each is the geometric mean of that computer's games, steadied by the others' games.

    A median would jump between the games that went straight through and those that got stuck.
    """
    games = list(_rounds(deal, first_seed))
    # Pace apart, a game grows evenly with its player's carelessness, so one line fits them all.
    slope, intercept = linear_regression(
        [computer.style.oversights for computer, _ in games],
        [math.log(game.ms / computer.style.move_ms) for computer, game in games],
    )
    times, quicker_ms = [], 0
    for computer in reversed(COMPUTERS.values()):
        ms = computer.style.move_ms * math.exp(intercept + slope * computer.style.oversights)
        quicker_ms = max(round(ms / SECOND_MS) * SECOND_MS, quicker_ms + SECOND_MS)
        times.append(quicker_ms)
    return Times(*reversed(times))


def play_daily(deal: Deal, style: Style, chance: Random) -> Played:
    """Without a race's limit, which would flatter the slow on a hard deal."""
    return play(deal, style, chance, PATIENCE * style.move_ms)


def _rounds(deal: Deal, first_seed: int) -> Iterator[tuple[Computer, Played]]:
    seeds, moves = count(first_seed), 0
    for _ in range(ROUNDS):
        for computer in COMPUTERS.values():
            game = play_daily(deal, computer.style, Random(next(seeds)))
            moves += game.moves
            yield computer, game
        if moves >= ENOUGH_MOVES:
            return
