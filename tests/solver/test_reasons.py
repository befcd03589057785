from dataclasses import replace

from game.engine.cards import CARDS_BY_CODE
from game.engine.moves import Removal
from game.engine.state import GameState
from game.engine.view import View
from game.rendering.words import hint_text
from game.solver.hints import hint_for, winning_line
from game.solver.reasons import Reason, reason_for
from game.solver.verdict import can_win
from tests.support.deals import WINNABLE, dealt, drawn


def advice(position):
    return hint_text(hint_for([position]).move, View.of(GameState.begin(position), 0))


def test_a_hint_counts_the_cards_that_it_frees():
    assert advice(drawn("KS  6H 7C")).endswith("7 of clubs. That frees one card.")
    assert advice(drawn("KS  6H 7C  . KD .")) == "Remove the king of diamonds. That frees 2 cards."


def test_a_hint_says_when_a_pair_is_the_last_of_its_values():
    gone = tuple(CARDS_BY_CODE[code] for code in ("6C", "7D", "6D", "7H", "6S", "7S"))
    assert advice(replace(drawn("KS  6H 7C"), discard=gone)).endswith("last of their values.")


def test_a_hint_says_to_leave_a_tempting_pair_alone():
    # The apex can never meet the seven that covers it, so it needs the one on the waste.
    tempting = drawn("6D  6H 7C  . . 2C", stock="JC", waste="7S")
    assert advice(tempting) == "Leave that pair for now. Turn a card from the stock."


def test_a_hint_with_no_visible_reason_gives_none():
    assert advice(drawn("6D  KH 7C", stock="6S 7S")) == "Remove the king of hearts."


def test_every_reason_along_the_known_deals_is_true():
    given = set()
    for known in WINNABLE[:40]:
        position = dealt(known["deal"])
        for move in winning_line(position):
            after = position.after(move)
            reason = reason_for(move, View.of(GameState.begin(position), 0))
            given.add(reason)
            pairs = [each for each in position.removals() if len(each.slots) == 2]
            if reason is Reason.WAIT:
                assert pairs
                assert not any(can_win(position.after(pair)) for pair in pairs)
            elif reason is Reason.NO_PAIR:
                assert not pairs
            elif reason is Reason.LAST_OF_THEIR_VALUES:
                values = [card.value for card in after.discard]
                assert values.count(values[-1]) == values.count(values[-2]) == 4
            elif reason is Reason.OPENS_CARDS:
                assert after.in_play().keys() - position.in_play().keys()
            assert (reason is Reason.WINS) == after.is_won
            assert reason or isinstance(move, Removal)
            position = after
    assert given == {*Reason, None}
