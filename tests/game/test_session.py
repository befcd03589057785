import json

import pytest

from game.models import Game, Outcome
from game.play.inputs import parse_input
from game.play.session import GameSession
from game.unranked.modes import FreePlay
from players.models import Player
from storage.threads import in_thread
from tests.support.crowd import script
from tests.support.deals import QUICK, QUICK_LINE, dealt


@pytest.mark.django_db(transaction=True)
async def test_a_win_is_stored_and_announced_without_being_drawn(monkeypatch):
    announced = []
    monkeypatch.setattr(FreePlay, "announce_ending", lambda _, game: announced.append(game.outcome))
    monkeypatch.setattr(FreePlay, "result_template", "missing.html")
    player = await in_thread(Player.objects.create, guest_key="guest")
    game = await in_thread(Game.objects.create, player=player, mode=FreePlay.name, deal=QUICK)
    session = await in_thread(GameSession, game, "page")
    for counter, step in enumerate(script(dealt(QUICK), QUICK_LINE), start=1):
        await session.play(parse_input(json.dumps(step | {"n": counter})))
    assert announced == [Outcome.WON]
    assert session.state.has_ended
