"""Where a finished game went wrong."""

from collections.abc import Sequence
from typing import NamedTuple

from game.engine.cards import Card
from game.engine.moves import Move
from game.engine.position import Position
from game.engine.pyramid import CAN_MEET, PLACES
from game.solver.hints import good_move
from game.solver.verdict import solver_for


class Mistake(NamedTuple):
    better: Move
    stranded: Card | None  # Left in the pyramid with no partner that it could ever meet.


class Judgement(NamedTuple):
    can_win: bool
    mistake: Mistake | None  # If the step away from this position lost the game.


def judge(positions: Sequence[Position]) -> list[Judgement]:
    """One judgement for each position that a game passed through, undos and all.

    Raises TooHard if they are together past the classic search's limit.
    """
    solver = solver_for(positions[0])
    verdicts = [solver.can_win(position) for position in positions]
    judgements = []
    for index, position in enumerate(positions):
        mistake = None
        if verdicts[index : index + 2] == [True, False]:
            mistake = Mistake(good_move(solver, position), stranded_card(positions[index + 1]))
        judgements.append(Judgement(verdicts[index], mistake))
    return judgements


def stranded_card(position: Position) -> Card | None:
    spare_values = {card.value for card in position.stock + position.waste}
    left = {place: position.pyramid[place] for place in PLACES if position.left >> place & 1}
    for place, card in reversed(left.items()):
        within_reach = {left[other].value for other in left if CAN_MEET[place] >> other & 1}
        if not card.is_king and card.partner_value not in spare_values | within_reach:
            return card
    return None
