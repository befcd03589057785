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
from tests.support.races import own_game, press, take_seat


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
        room = Room.objects.create()
        self.address = room.get_absolute_url()
        self.all = [take_seat(room, name) for name in ("Ann", "Bo", "Cy")]
        self.ann, self.bo, self.cy = self.all

    def press(self, visitor, word, **fields):
        return press(visitor, self.address, word, **fields)

    def wait(self, seconds, *staying):
        """Those who stay keep the room open meanwhile."""
        self.clock.shift(timedelta(seconds=seconds))
        room = Room.objects.get(code=self.address.split("/")[2])
        for each in staying or self.all:
            if not rooms.renew(room, [each.player.pk]):
                self.press(each, "join")
        do_jobs()

    def race(self):
        """Returns everybody's games, at the moment of the start."""
        for each in self.all:
            self.press(each, "ready")
        self.clock.shift(rounds.LEAD)
        return [own_game(each, self.address) for each in self.all]


@pytest.fixture
def party(transactional_db, clock, levels_dealt):
    return Party(clock)
