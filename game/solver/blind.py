"""A player who weighs the hidden cards, never sees one, and never undoes."""

from functools import lru_cache

from game.engine.cards import KING, PACK, PAIR_TOTAL
from game.engine.moves import WASTE, Move, Removal, removal
from game.engine.position import Position
from game.engine.pyramid import opened_by
from game.engine.state import GameState
from game.solver.expectimax import winning_chances
from game.solver.knowledge import UNSEEN, Knowledge, Places
from game.solver.odds import LEAVE, odds_of

# The odds take later play to be perfect, so they see no worth in learning what a card is, or in
# keeping a spare one. These make up for that, as shares of the chance that the game is winnable.
OPENING_BONUS = 0.04
PAIR_BONUS = 0.03
ROUNDING = 1e-9


def blind_line(position: Position) -> list[Move]:
    """Ends when the game is won, or is stuck with the whole stock seen. A lost one is played out.

    Raises ValueError if the discard is incomplete, since the player counts the cards.
    """
    spare = position.stock + position.waste
    if position.left.bit_count() + len(spare) + len(position.discard) != len(PACK):
        raise ValueError("the position does not hold a whole pack")
    return blind_line_from(GameState.begin(position))


def blind_line_from(state: GameState) -> list[Move]:
    """The same, knowing what that game has shown."""
    line: list[Move] = []
    while (move := choose(Knowledge.of(state))) is not None:
        line.append(state.position.next_turn if move is LEAVE else move)
        state = state.after(line[-1], now=0)
    return line


def choose(knowledge: Knowledge) -> Move | None:
    """LEAVE stands for turning the stock, whichever way, and None for the end of the game."""
    if not knowledge.left:
        return None
    # The plan ignores the waste, so one pass of the stock is sure to bring up a card that it needs.
    plan = _plan(knowledge._replace(waste_top=UNSEEN))
    if not plan and knowledge.has_seen_stock:
        return None
    for places in plan:
        total = sum(knowledge.pyramid[place] for place in places)
        if total == PAIR_TOTAL:
            return Removal(places)
        if total + knowledge.waste_top == PAIR_TOTAL:
            return removal(WASTE, *places)
    return removal(WASTE) if knowledge.waste_top == KING else LEAVE


@lru_cache(maxsize=256)  # It is asked for again at every draw.
def _plan(knowledge: Knowledge) -> tuple[Places, ...]:
    """Equally good removals. Looking is free, so a risk waits until there is no more to see."""
    choices = knowledge.removals
    harmless = tuple(each for each in choices if knowledge.is_harmless(each))
    if harmless or not knowledge.has_seen_stock:
        return harmless
    if len(choices) < 2:
        return choices
    scores = winning_chances(knowledge, choices) or _estimates(knowledge, choices)
    enough = max(scores) - ROUNDING
    return tuple(each for each, score in zip(choices, scores, strict=True) if score >= enough)


def _estimates(knowledge: Knowledge, choices: tuple[Places, ...]) -> list[float]:
    odds = odds_of(knowledge)

    def estimate(places: Places) -> float:
        is_pair = len(places) == 2
        wins = odds.wins[Removal(places)] if is_pair else odds.later[places[0]]
        bonus = OPENING_BONUS * len(opened_by(knowledge.left, places)) + PAIR_BONUS * is_pair
        return odds.share(wins) + bonus * odds.share(odds.winnable)

    return [estimate(places) for places in choices]
