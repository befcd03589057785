from datetime import timedelta
from random import Random

import pytest

from game.dealing import rated_deals
from game.engine.deal import Deal
from races import rooms
from races.models import Room
from races.play import rounds
from tests.support.deals import QUICK
from tests.support.jobs import do_jobs
from tests.support.races import (
    games_in,
    in_room,
    press,
    said_in_room,
    stored_player,
    take_seat,
)


@pytest.fixture
def levels_dealt(monkeypatch):
    """Races in the test's own process get the sixteen-move deal, and seeded computers."""
    levels = []
    monkeypatch.setattr(rated_deals, "stock_up", lambda level: None)
    monkeypatch.setattr(
        rated_deals, "take", lambda level: levels.append(level) or Deal.parse(QUICK)
    )
    monkeypatch.setattr(rounds, "Random", lambda: Random(1))
    return levels


class Party:
    """Ann, Bo and Cy in Ann's room."""

    def __init__(self, clock):
        self.clock = clock
        self._room = room = Room.objects.create()
        self.address = room.get_absolute_url()
        self.all = [take_seat(room, name) for name in ("Ann", "Bo", "Cy")]
        self.ann, self.bo, self.cy = self.all

    def press(self, visitor, word, **fields):
        return press(visitor, self.address, word, **fields)

    def shows(self, visitor):
        return in_room(visitor, self.address)

    def tells(self, visitor):
        return said_in_room(visitor, self.address)

    def wait(self, seconds, *staying):
        """Those who stay keep the room open meanwhile."""
        self.clock.shift(timedelta(seconds=seconds))
        self._keep_seats(staying or self.all)
        do_jobs("start race", "settle race")

    def _keep_seats(self, visitors):
        players = [stored_player(each).pk for each in visitors]
        if rooms.renew(self._room, players) < len(players):
            for each in visitors:
                self.press(each, "join")
        return players

    def race(self):
        """Everybody is ready. Returns their games, at the moment of the start."""
        players = self._keep_seats(self.all)
        self._room.seats.filter(player__in=players).update(is_ready=True)
        rounds.start_if_ready(rooms.find(self.address))
        self.clock.shift(rounds.LEAD)
        games = games_in(self._room)
        return [games[each] for each in players]


@pytest.fixture
def party(transactional_db, clock, levels_dealt):
    return Party(clock)
