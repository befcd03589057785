from datetime import timedelta

import pytest

from races import rooms
from races.play import rounds
from races.tournaments.models import Tournament
from tests.races.conftest import levels_dealt  # noqa: F401
from tests.support.deals import QUICK_LINE
from tests.support.jobs import do_jobs
from tests.support.races import own_game, press, take_seat
from tests.support.tournaments import SETTINGS, table_in
from tests.support.visitors import Visitor, play


class Office:
    """A host at the screen, and Ann, Bo and Cy on their phones, in a tournament of two rounds."""

    def __init__(self, clock):
        self.clock, self.host = clock, Visitor()
        self.screen = self.host.post("/race/tournament/").url
        self.address = self.screen.removesuffix("screen/")
        self.arrange()
        room = self.tournament.room
        self.all = [take_seat(room, name) for name in ("Ann", "Bo", "Cy")]
        self.ann, self.bo, self.cy = self.all

    @property
    def tournament(self):
        return Tournament.objects.get()

    @property
    def table(self):
        return table_in(self.host.page(self.tournament.get_absolute_url()))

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
        room = self.tournament.room
        rooms.renew(room, room.seats.exclude(nickname__in=away).values("player"))
        do_jobs()

    def start(self):
        assert self.press(self.host, "start") == ""
        self.clock.shift(rounds.LEAD)

    def game(self, visitor):
        return own_game(visitor, self.address)

    def win(self, *visitors):
        """In that order."""
        for visitor in visitors:
            self.wait(10)
            play(self.game(visitor), *QUICK_LINE)
        do_jobs()

    def round(self, *visitors):
        self.start()
        self.win(*visitors)


@pytest.fixture
def office(transactional_db, clock, levels_dealt):  # noqa: F811
    return Office(clock)
