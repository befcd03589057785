"""A player inside the test's own process, so that the time can be set instead of waited for."""

import json
import re
import secrets
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from asgiref.sync import async_to_sync
from django.contrib.messages import get_messages
from django.test import Client

from game.dealing import solutions
from game.engine.moves import Removal, Turn
from game.models import Game
from game.play import log
from game.play.inputs import Input, parse_wish
from game.play.session import GameSession
from game.rendering import board
from leaderboard import follow_up
from leaderboard.clubs import membership
from leaderboard.clubs.models import Club
from leaderboard.dailies import attempts
from leaderboard.models import Daily
from players.models import Player
from players.visitors import GUEST_COOKIE, new_token, visitor_with
from storage.threads import in_thread
from tests.support.bot import PASSWORD
from tests.support.deals import QUICK, QUICK_LINE, TIMES
from tests.support.markup import listed, socket_path, text_of


def copenhagen(text):
    """As seconds, since a zoned time would also set the process's own zone."""
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo("Europe/Copenhagen")).timestamp()


def deal_daily(day, deal=QUICK):
    Daily.objects.get_or_create(day=day, defaults={"deal": deal})
    solutions.store_times(deal, TIMES)


def said_by(response):
    """The messages that it leaves for the next page."""
    return " ".join(map(str, get_messages(response.wsgi_request)))


class Tab(GameSession):
    def result(self):
        """The HTML that the socket sends when the game has ended."""
        if not self.state.has_ended:
            return ""
        game = self.game if self.game.outcome else Game.objects.get(pk=self.game.pk)
        return board.result(game, self.mode.display.panel(game), self.view().score)

    def store(self, moves):
        """Adds the rows that playing them straight after the latest move would, in one commit."""
        last = log.read_as_owner(self.game, 0)[-1]
        log.append_all(
            [
                last._replace(place=last.place + n, action=str(move), counter=last.counter + n)
                for n, move in enumerate(moves, start=1)
            ]
        )
        self.catch_up()


def play(game, *moves, earned_ms=0, is_followed_up=True):
    """Takes a game, or the session that an earlier call returned. A win's batch runs at once."""
    session = game if isinstance(game, Tab) else Tab(game, secrets.token_hex(8))
    async_to_sync(_play)(session, moves, earned_ms)
    if is_followed_up and session.state.has_ended:
        follow_up.follow_some()
    return session


async def _play(session, moves, earned_ms):
    """In a run of ordinary moves, only the first and the last go the whole way of an input."""
    wishes = [parse_wish(move) for move in moves]
    while wishes:
        wish, in_play = wishes.pop(0), session.state.position.in_play()
        slots = wish.slots if isinstance(wish, Removal) else ()
        cards = frozenset(in_play[slot] for slot in slots)
        await session.play(Input(session.applied + 1, session.applied, wish, cards), earned_ms)
        if isinstance(wish, Removal) and not earned_ms:
            run = [*_ordinary(session.state.position, wishes[:-1])]
            if len(run) > 2:
                await in_thread(session.store, run)
                del wishes[: len(run)]


def _ordinary(position, wishes):
    """The first of them, for as long as they are legal moves that don't win."""
    for wish in wishes:
        if not isinstance(wish, Removal | Turn) or wish not in position.legal_moves():
            return
        if (position := position.after(wish)).is_won:
            return
        yield wish


class Visitor(Client):
    def __init__(self):
        super().__init__(headers={"accept-language": "en"})
        self.cookies[GUEST_COOKIE] = new_token()  # As any first page would set it.

    def page(self, path):
        response = self.get(path, follow=True)
        assert response.status_code == 200
        return response.text

    def download(self):
        return json.loads(self.get("/privacy/download/").getvalue())

    def reads(self, path):
        return text_of(self.page(path))

    def standings(self, path="/leaderboard/"):
        return listed(self.page(path))

    def _visitor(self):
        return visitor_with({name: each.value for name, each in self.cookies.items()})

    @property
    def player(self):
        return self._visitor().player

    def game_at(self, path):
        """A redirect to the game's own address is not followed, since that draws its board."""
        deal = path.partition("/play/?deal=")[2]  # Its page needs a socket, and its form doesn't.
        response = self._typed(deal) if deal else self.get(path)
        named = re.fullmatch(r"/play/(\w{20})/", response.get("Location", ""))
        page = response.text if named or response.status_code == 200 else self.page(response.url)
        key = named[1] if named else socket_path(page).split("/")[-2]
        return self._as_if_shown(Game.objects.get(key=key))

    def _typed(self, deal):
        """With the switches that the form would show."""
        chosen = player.preferences if (player := self.player) else {}
        switches = {name: "on" for name in ("relaxed", "open_pyramid") if chosen.get(name)}
        return self.post("/solve/", {"deal": deal, **switches})

    def start(self, day):
        deal_daily(day)
        assert self.post(f"/daily/{day}/start/").url == "/daily/"
        return self._as_if_shown(attempts.on_the_table(self.player, day).game)

    def _as_if_shown(self, game):
        self.cookies.pop("messages", None)
        return GameSession(game).game

    def win(self, day, clock, seconds=60):
        game = self.start(day)
        clock.shift(timedelta(seconds=seconds))
        return play(game, *QUICK_LINE)

    def with_account(self, name):
        """Far cheaper than `sign_up`, for someone who has nothing to take along."""
        assert self.player is None
        self.force_login(Player.objects.create_user(name, PASSWORD))
        return self

    def sign_up(self, name):
        fields = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
        return self.post("/accounts/signup/", fields)

    def log_in(self, name, password=PASSWORD):
        return self.post("/accounts/login/", {"login": name, "password": password})

    def log_out(self):
        return self.post("/accounts/logout/")

    def device_link(self):
        return self.post("/me/devices/add/").url.replace("/me/devices/add/", "/device/")

    def another_device(self):
        other = Visitor()
        assert other.post(self.device_link()).status_code == 302
        other.cookies.pop("messages")
        return other

    def make_club(self, name="Kontoret", nickname="Chefen"):
        """Returns its address and its invitation."""
        club = membership.create(self._visitor().stored_player(), name, nickname)
        return club.get_absolute_url(), club.invitation_path

    def join_club(self, invitation, nickname):
        club = Club.objects.get(invitation=invitation.split("/")[-2])
        membership.join(self._visitor().stored_player(), club, nickname)
        return self
