from game.engine.moves import Command, Hint, Turn, parse_move
from game.engine.state import GameState
from game.solver.hints import hint_for, winning_line
from game.solver.verdict import can_win
from tests.support.deals import UNWINNABLE, WINNABLE, dealt, drawn, greedy_line, played


def hint(state):
    return hint_for(list(state.history.backwards()))


def follow_hints(state):
    seen = set()
    while not state.position.is_won:
        assert state.position not in seen, "The hints have looped."
        seen.add(state.position)
        state = state.after(hint(state).move, 0)
    return state


def test_following_hints_wins_every_winnable_deal_without_a_loop():
    for known in WINNABLE:
        assert follow_hints(GameState.begin(dealt(known["deal"]))).moves >= known["par"]


def test_a_hint_says_when_to_draw_and_when_to_recycle():
    assert hint_for([drawn("5H", stock="8C")]) == Hint(Turn.DRAW)
    assert hint_for([drawn("5H", waste="8C 2C")]) == Hint(Turn.RECYCLE)


def test_a_hint_passes_over_a_pair_that_would_lose():
    position = drawn("6D  6H 7C", stock="7S")  # The apex needs the stock's seven.
    assert str(hint_for([played(position, ["draw"])]).move) == "p1+p2"


def test_a_deal_that_could_never_be_won_offers_no_rewind():
    start = dealt(UNWINNABLE[0]["deal"])
    assert hint_for([played(start, ["draw"]), start]) == Hint(None, 0)
    assert winning_line(start) is None


def test_a_lost_game_rewinds_to_the_last_winnable_position_and_is_then_won():
    lost = 0
    for known in WINNABLE[:60]:
        state = GameState.begin(dealt(known["deal"]))
        for move in greedy_line(known["deal"]):
            state = state.after(parse_move(move), 0)
        if not state.position.is_won:
            lost += 1
            rewound = state.after(hint(state), 0).after(Command.REWIND, 0)
            assert not can_win(rewound.after(Command.REDO, 0).position)
            follow_hints(rewound)
    assert lost > 10


def test_the_winning_line_wins():
    for known in WINNABLE[:30]:
        start = dealt(known["deal"])
        assert played(start, map(str, winning_line(start))).is_won
