"""Hints, warnings and rewinds on a classic board."""

from django.utils import translation

from game import coaching
from game.dealing import solver_pools
from game.engine.deal import Deal
from game.engine.moves import Hint
from game.engine.position import Position
from game.engine.rules import CLASSIC
from game.models import Game
from game.solver.verdict import can_win
from tests.game.test_classic_solutions import classic_game
from tests.game.test_gentler_ways import WARNING, dealt_to
from tests.support.deals import WINNABLE
from tests.support.visitors import play

DEAL = WINNABLE[2]["deal"]  # It can bear only a dozen idle draws.


def classic_board(bot):
    path = dealt_to(bot, DEAL, relaxed="on").path
    Game.objects.update(rules=CLASSIC)
    return bot.sit(path)


def test_a_turn_that_loses_is_warned_of_and_can_be_rewound(bot):
    position, safe = Position.dealt(Deal.parse(DEAL), CLASSIC), 0
    while can_win(position := position.after(position.next_turn)):
        safe += 1
    board = classic_board(bot).play(*["stock"] * (safe - 1)).play("stock", warn=True)
    board.play("stock", warn=True)
    assert (board.status["moves"], WARNING in board.said) == (safe, True)
    assert 'data-insist="stock"' in board.frames[-1]
    assert board.play("stock").play("stock", warn=True).status["moves"] == safe + 2
    assert "It could be won 2 moves ago" in board.play("hint").said
    assert "could be won" not in board.play("rewind").play("hint").said


def test_a_rewind_that_went_further_than_it_had_to_blames_no_move(guest, monkeypatch):
    def line_after_rewind(steps_back):
        async def hint(_history):
            return Hint(None, steps_back)

        monkeypatch.setattr(solver_pools, "hint", hint)
        game = guest.game_at(classic_game(guest, DEAL, *["draw"] * 13))
        play(game, "hint", "rewind")
        with translation.override("en"):
            return coaching.explain_rewind(game)

    assert line_after_rewind(1).endswith("to the waste lost the game.")
    assert line_after_rewind(2) == ""
