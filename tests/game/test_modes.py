"""A new game mode is one subclass of `Mode` and a call of `register`."""

import json

import pytest
from asgiref.sync import async_to_sync
from channels.testing import WebsocketCommunicator

from game.dealing import solver_pools
from game.live.consumer import BoardSocket
from game.models import Game, Outcome
from game.play.modes import MODES, Display, Mode, register
from game.solver.too_hard import TooHard
from tests.support.crowd import script
from tests.support.deals import QUICK, QUICK_LINE, dealt
from tests.support.markup import status_in
from tests.support.visitors import play


class SprintDisplay(Display):
    def regions(self, game, state, language):
        return {"remark": f"{state.moves} moves into the sprint"}


class Sprint(Mode):
    name = "sprint"
    display = SprintDisplay()

    def __init__(self):
        self.endings = []

    def open(self, visitor, query):
        return visitor.stored_player().games.create(mode=self.name, deal=QUICK)

    def record_ending(self, game, view):
        self.endings.append((game.outcome, view.score.moves))


@pytest.fixture
def sprint():
    register(mode := Sprint())
    yield mode
    del MODES[mode.name]


@async_to_sync
async def frames_of(guest, inputs):
    cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in guest.cookies.items())
    headers = [(b"cookie", cookies.encode()), (b"host", b"localhost")]
    headers += [(b"origin", b"http://localhost")]
    path = "/ws/start/sprint/?page=sprinter&lang=en"
    socket = WebsocketCommunicator(BoardSocket.as_asgi(), path, headers)
    socket.scope["url_route"] = {"kwargs": {"mode": "sprint"}}
    assert await socket.connect(timeout=30) == (True, None)
    frames = [await socket.receive_from(timeout=30)]
    for counter, fields in enumerate(inputs, start=1):
        await socket.send_to(json.dumps(fields | {"n": counter}))
        frames.append(await socket.receive_from(timeout=30))
    await socket.disconnect(timeout=30)
    return frames


@pytest.mark.django_db(transaction=True)
def test_a_new_mode_is_dealt_drawn_and_won(guest, sprint):
    frames = frames_of(guest, script(dealt(QUICK), QUICK_LINE))
    assert "2 moves into the sprint" in frames[2]
    assert "You won!" in frames[-1]
    assert sprint.endings == [(Outcome.WON, len(QUICK_LINE))]
    assert "You won!" in guest.reads(Game.objects.get().get_absolute_url())


@pytest.mark.django_db(transaction=True)
def test_its_review_leads_on_to_free_play(guest, sprint):
    frames_of(guest, [])
    game = play(Game.objects.get(), "draw", "give-up").game
    guest.post(f"/play/{game.key}/play-on/", {"step": 1})
    assert guest.game_at("/").deal == QUICK


@pytest.mark.django_db(transaction=True)
def test_a_hint_that_is_too_hard_says_so_and_costs_nothing(guest, sprint, monkeypatch):
    async def give_up(*_):
        raise TooHard

    monkeypatch.setattr(solver_pools.pool, "run", give_up)
    _, refused, drawn = frames_of(guest, [{"do": "hint"}, {"do": "stock"}])
    assert "too hard to work out a hint for" in refused
    assert [status_in(refused)[name] for name in ("did", "moves", "ms")] == ["refused", 0, 0]
    assert status_in(drawn)["moves"] == 1
