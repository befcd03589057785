import json

import pytest

from game.free_play import FreeDisplay, FreePlay
from game.models import Game, Outcome
from game.play.inputs import parse_input
from game.play.session import GameSession
from players.models import Player
from realtime.limits import OverLimit
from storage.threads import in_thread
from tests.support.crowd import script
from tests.support.deals import QUICK, QUICK_LINE, dealt
from tests.support.visitors import play


@pytest.mark.django_db(transaction=True)
async def test_a_win_is_stored_and_announced_without_being_drawn(monkeypatch):
    announced = []
    monkeypatch.setattr(
        FreeDisplay, "announce", lambda _, game, state: announced.append(game.outcome)
    )
    monkeypatch.setattr(FreeDisplay, "result_template", "missing.html")
    player = await in_thread(Player.objects.create, guest_key="guest")
    game = await in_thread(Game.objects.create, player=player, mode=FreePlay.name, deal=QUICK)
    session = await in_thread(GameSession, game, "page")
    for counter, step in enumerate(script(dealt(QUICK), QUICK_LINE), start=1):
        await session.play(parse_input(json.dumps(step | {"n": counter})))
    assert announced == [""] * (len(QUICK_LINE) - 1) + [Outcome.WON]
    assert session.state.has_ended


@pytest.mark.parametrize("ending", ["give-up", QUICK_LINE[-1]])
def test_a_game_that_has_had_all_its_moves_can_still_end(guest, settings, ending):
    settings.LIMITS = {"MOVES_PER_GAME": len(QUICK_LINE) - 1}
    session = play(guest.game_at(f"/play/?deal={QUICK}"), *QUICK_LINE[:-1])
    for refused in ("draw", "hint"):
        with pytest.raises(OverLimit):
            play(session, refused)
    assert play(session, ending).game.outcome
