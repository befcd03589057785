from datetime import timedelta

import pytest
from django.utils import timezone

from races import rooms
from races.models import Seat
from races.play import rounds
from races.tournaments import hosting, live
from races.tournaments.models import Tournament
from tests.races.conftest import levels_dealt  # noqa: F401
from tests.support.deals import QUICK_LINE
from tests.support.jobs import do_jobs
from tests.support.races import games_in, in_room, own_game, press, said_in_room, take_seat
from tests.support.tournaments import SETTINGS, table_in
from tests.support.trophies import player_of
from tests.support.visitors import Visitor, play


class Office:
    """A host at the screen, and Ann, Bo and Cy on their phones, in a tournament of two rounds."""

    def __init__(self, clock):
        self.clock, self.host = clock, Visitor()
        self._room = room = hosting.create(player_of(self.host))
        Tournament.objects.update(round_count=SETTINGS["round_count"])
        self.screen, self.address = room.screen_url, room.get_absolute_url()
        self.all = [take_seat(room, name) for name in ("Ann", "Bo", "Cy")]
        self.ann, self.bo, self.cy = self.all

    @property
    def tournament(self):
        return Tournament.objects.select_related("room").get()

    @property
    def table(self):
        """As on the result's page."""
        return table_in(live.Result(self.tournament).html_for(None))

    def tells(self, visitor):
        return said_in_room(visitor, self.address)

    @property
    def on_screen(self):
        return in_room(self.host, self.address, is_screen=True)

    def enter(self, name):
        visitor = Visitor()
        self.press(visitor, "join", nickname=name)
        return visitor

    def press(self, visitor, word, **fields):
        return press(visitor, self.address, word, **fields).strip()

    def arrange(self, **settings):
        return self.host.post(f"{self.address}host/", SETTINGS | settings)

    def deal_with(self, verb, name):
        player = self.tournament.room.seats.get(nickname=name).player_id
        assert self.press(self.host, f"{verb}-{player}") == ""
        return player

    def wait(self, seconds, *, away=()):
        """The phones keep their seats meanwhile, as open sockets do."""
        self.clock.shift(timedelta(seconds=seconds))
        self._keep_seats(away)
        do_jobs("settle race", "advance tournament")

    def _keep_seats(self, away=()):
        Seat.objects.exclude(nickname__in=away).update(here_until=timezone.now() + rooms.LEASE)

    def start(self):
        hosting.start(self.tournament.room, self.host.player, None)
        self.clock.shift(rounds.LEAD)

    def game(self, visitor):
        return own_game(visitor, self.address)

    def win(self, *visitors):
        """In that order."""
        games = games_in(self._room)
        for visitor in visitors:
            self.clock.shift(timedelta(seconds=10))
            play(games[visitor.player.pk], *QUICK_LINE)
        self._keep_seats()
        do_jobs("advance tournament")

    def round(self, *visitors):
        self.start()
        self.win(*visitors)


@pytest.fixture
def office(transactional_db, clock, levels_dealt):  # noqa: F811
    return Office(clock)
