"""A player may be deleted between two queries of something that a socket draws."""

import pytest

from game import coaching
from game.engine import story
from game.live.panels import drawn
from game.models import Game
from game.play import log
from game.play.session import GameGone
from leaderboard.dailies import days
from tests.support.deals import QUICK_LINE, TRAP, TRAP_MOVE
from tests.support.journey import open_step
from tests.support.visitors import deal_daily, play

pytestmark = pytest.mark.postgres


def won_daily(guest):
    deal_daily(days.today())
    return play(guest.start(days.today()), *QUICK_LINE)


def given_up_step(guest):
    return play(open_step(guest, 1), "draw", "give-up")


@pytest.mark.parametrize("ended", [won_daily, given_up_step])
def test_a_result_finds_its_game_gone(guest, ended):
    session = ended(guest)
    found, game, display = Game.objects.get(), Game.objects.get(), session.mode.display
    assert drawn(found, display.panel(found), session, has_ended=True)
    Game.objects.get().player.delete()
    with pytest.raises(GameGone):
        drawn(game, display.panel(game), session, has_ended=True)


def test_a_losing_move_is_left_unexplained(guest):
    game = guest.game_at(f"/play/?deal={TRAP}")
    play(game, TRAP_MOVE)
    steps = story.steps(game.first_state(), log.actions(game))
    assert coaching.explain_loss(game, steps, steps[-1].state.position)
    Game.objects.get().player.delete()
    assert coaching.explain_loss(game, steps, steps[-1].state.position) == ""
