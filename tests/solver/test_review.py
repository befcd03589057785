import random
from functools import cache, reduce

from game.engine.moves import Command, Removal
from game.engine.position import Position
from game.engine.state import GameState
from game.engine.story import line_to, steps
from game.solver.review import judge, stranded_card
from game.solver.verdict import can_win
from tests.support.deals import WINNABLE, dealt, drawn


@cache
def careless_game(seed):
    chance, start = random.Random(seed), GameState.begin(dealt(WINNABLE[seed]["deal"]))
    state, log = start, []
    while len(log) < 200 and not state.has_ended and not state.is_known_stuck:
        moves, roll = state.position.legal_moves(), chance.random()
        action = chance.choice([move for move in moves if isinstance(move, Removal)] or moves)
        if state.history.past and roll < 0.1:
            action = Command.RESTART if roll < 0.005 else Command.UNDO
        log.append((action, len(log) * 1000))
        state = state.after(*log[-1])
    return steps(start, log)


def test_the_marked_moves_are_those_where_the_verdict_changes():
    mistakes = named = 0
    for seed in range(20):
        positions = [step.state.position for step in careless_game(seed)]
        for index, judgement in enumerate(judge(positions)[:-1]):
            here, after = positions[index : index + 2]
            assert judgement.can_win == can_win(here)
            assert bool(judgement.mistake) == (can_win(here) and not can_win(after))
            if judgement.mistake:
                mistakes += 1
                named += judgement.mistake.stranded is not None
                assert can_win(here.after(judgement.mistake.better))
    assert mistakes > 8
    assert 3 < named <= mistakes


def test_a_card_whose_only_partner_covers_it_is_stranded():
    assert str(stranded_card(drawn("6D  KH 7C", stock="6S"))) == "6D"
    assert stranded_card(drawn("6D  KH 7C", stock="6S 7S")) is None
    assert stranded_card(drawn("KH  6D 7C")) is None


def test_the_straight_line_to_any_step_reaches_its_position():
    for told in map(careless_game, range(10)):
        for step in told[::7]:
            reached = reduce(Position.after, line_to(step.state), told[0].state.position)
            assert (reached, reached.discard) == (step.state.position, step.state.position.discard)
