"""Steps that are a whole deal: shuffled until one is as hard as the plan says, and fair."""

from collections.abc import Sequence
from math import ceil
from random import Random

from game.engine.cards import PACK
from game.engine.deal import Deal
from game.engine.moves import Move
from game.engine.position import Position
from game.solver.difficulty import win_rate
from game.solver.verdict import can_win
from journey.steps import Goal, Kind, Measure, Step
from tools.journey import plan
from tools.journey.dice import Dice
from tools.journey.goals import WITHOUT_UNDO, measured, meets
from tools.journey.players import careful_win, casual_win, computer_win

GAMES, TOLERANCE = 1000, 0.03
COMPUTER_GAMES, COMPUTER_TOLERANCE = 80, 0.1
# The share of the casual player's wins that meet the goal: an ordinary deal's, and a goal step's
# at the journey's start and end.
EASY_GOAL, FIRST_GOAL, LAST_GOAL = 0.85, 0.65, 0.5
MOST_PASSES = 4  # A greater number feels like no limit.
MOVES_ROUNDING = 5


def make(number: int, dice: Dice) -> Step:
    kind, wanted = plan.kind_of(number), plan.win_rate_of(number)
    while True:
        deal = Deal(tuple(dice.shuffled(PACK)))
        if not can_win(Position.dealt(deal)) or not _looks_like(wanted, deal, dice):
            continue
        wins = [line for _ in range(GAMES) if (line := casual_win(deal, dice))]
        if abs(len(wins) / GAMES - wanted) > TOLERANCE or not (goal := _goal(number, wins)):
            continue
        line = min(wins, key=lambda each: (not meets(goal, each), len(each)))
        step = Step(number, kind, goal, str(deal), " ".join(map(str, line)), kind is Kind.OPEN)
        # Some deals reward only careless play, which would be no fair test.
        if careful_win(step.first_state()) and _suits_a_computer(step, wanted, dice):
            return step


def _suits_a_computer(step: Step, rate: float, dice: Dice) -> bool:
    """A deal can suit one player's habits. This one chooses otherwise, and can plan."""
    state, chance = step.first_state(), Random(dice.random())
    wins = sum(bool(computer_win(state, chance)) for _ in range(COMPUTER_GAMES))
    return abs(wins / COMPUTER_GAMES - rate) <= COMPUTER_TOLERANCE


def _looks_like(rate: float, deal: Deal, dice: Dice) -> bool:
    """Two quick looks turn most deals away."""
    looks = ((20, 0.2), (200, 0.05))
    return all(abs(win_rate(deal, dice, games) - rate) <= within for games, within in looks)


def _goal(number: int, wins: Sequence[Sequence[Move]]) -> Goal | None:
    """It is set by games that saw no hidden card, so it can be met without."""
    kind = plan.kind_of(number)
    if kind is Kind.DEAL:
        return _met_by(EASY_GOAL, Measure.MOVES, wins)
    if kind is Kind.OPEN or (measure := plan.measure_of(number)) is Measure.UNDOS:
        return WITHOUT_UNDO
    goal = _met_by(FIRST_GOAL + (LAST_GOAL - FIRST_GOAL) * plan.progress(number), measure, wins)
    met = sum(goal.allows(measured(measure, line)) for line in wins)
    is_slack = met > EASY_GOAL * len(wins)
    return None if is_slack or (measure is Measure.PASSES and goal.target > MOST_PASSES) else goal


def _met_by(share: float, measure: Measure, wins: Sequence[Sequence[Move]]) -> Goal:
    """The strictest goal that this share of the wins meet."""
    best_first = sorted(
        (measured(measure, line) for line in wins), reverse=measure is Measure.PAIRS
    )
    target = best_first[int(share * len(wins))]
    if measure is Measure.MOVES:
        target = ceil(target / MOVES_ROUNDING) * MOVES_ROUNDING
    return Goal(measure, target)
