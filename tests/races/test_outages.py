"""Downtime is nobody's absence, and a clock that is set moves no race."""

from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from game.engine.moves import IllegalMove
from races.models import ComputerRacer, Race, Room
from races.ratings.models import RatedRace
from storage import uptime
from storage.models import Heartbeat
from tests.support.deals import QUICK_LINE
from tests.support.jobs import do_jobs
from tests.support.races import (
    do,
    in_room,
    make_room,
    own_game,
    rating_of,
    said_in_room,
    seek_rival,
)
from tests.support.visitors import Visitor, play

pytestmark = pytest.mark.usefixtures("levels_dealt")
TOLD = "Not rated, since the server was interrupted."


class Pair:
    """Ann and Bo, ten seconds into a rated race."""

    def __init__(self, machine):
        self.ann, self.bo = Visitor(), Visitor()
        (self.address,) = {seek_rival(self.ann), seek_rival(self.bo)}
        machine.run(16)
        self.anns, self.bos = (own_game(each, self.address) for each in (self.ann, self.bo))

    @property
    def ratings(self):
        return rating_of(self.ann), rating_of(self.bo)


@pytest.fixture
def pair(machine):
    return Pair(machine)


@pytest.mark.parametrize("seconds", [15, 3 * 86_400])
def test_a_race_goes_on_after_an_outage_and_is_not_rated(machine, pair, seconds):
    play(pair.anns, *QUICK_LINE)
    bos_board = play(pair.bos, QUICK_LINE[0])
    machine.go_down(seconds=seconds)
    machine.run(5)
    do_jobs()
    assert 'data-rated="false"' in in_room(pair.bo, pair.address)
    assert play(bos_board, *QUICK_LINE[1:]).game.outcome == "won"
    assert pair.ratings == (None, None)
    assert TOLD in said_in_room(pair.bo, pair.address)
    assert TOLD in pair.ann.reads(Race.objects.get().get_absolute_url())


def test_a_quick_restart_or_one_of_two_workers_dying_spoils_nothing(machine, pair):
    machine.go_down(seconds=4)
    other_worker = uptime.Pulse()
    for _ in range(16):
        machine.stall(seconds=5)
        other_worker.beat()
    machine.boot()
    play(pair.anns, *QUICK_LINE)
    play(pair.bos, "give-up")
    assert pair.ratings == (1742, 1258)


def test_someone_who_does_not_come_back_holds_up_the_result_for_one_minute(machine, pair):
    play(pair.anns, *QUICK_LINE)
    machine.go_down(seconds=80)
    for seconds, is_over in ((55, False), (10, True)):
        machine.run(seconds)
        do_jobs("settle race")
        assert Race.objects.get().is_over is is_over
    assert pair.ratings == (None, None)


def test_nothing_is_decided_before_the_heartbeat_has_noticed(machine, pair):
    bos_board = play(pair.bos, QUICK_LINE[0])
    machine.stall(hours=3)
    do_jobs()
    assert "expired" not in pair.ann.reads(pair.address)
    with pytest.raises(OperationalError):
        play(bos_board, QUICK_LINE[1])
    machine.run(1)
    assert play(bos_board, *QUICK_LINE[1:]).game.outcome == "won"


def test_giving_up_the_moment_that_the_database_is_back_is_no_loss(machine, pair):
    machine.stall(seconds=80)
    play(pair.bos, "give-up")
    assert (pair.ratings, RatedRace.objects.exists()) == ((None, None), False)


def test_a_loss_from_before_the_outage_stands(machine, pair):
    play(pair.bos, "give-up")
    machine.go_down(seconds=80)
    assert pair.ratings == (None, 1258)


def test_a_restored_moment_is_an_outage_from_then_until_now(machine, pair, clock):
    backed_up = Heartbeat.objects.get()
    clock.shift(timedelta(hours=20))
    backed_up.save()
    machine.run(1)
    do_jobs()
    assert play(pair.anns, *QUICK_LINE).game.outcome == "won"
    assert not Race.objects.get().is_rated


def test_a_computer_is_held_up_as_long_as_the_people(machine):
    ann = Visitor()
    address = seek_rival(ann)
    do(ann, address, "computer")
    machine.run(5)
    before = ComputerRacer.objects.get()
    machine.go_down(seconds=80)
    after = ComputerRacer.objects.get()
    assert (after.ms - before.ms, after.actions()[-1][1] - before.actions()[-1][1]) == (80_000,) * 2


@pytest.mark.parametrize("by", [timedelta(days=3), timedelta(minutes=-10)])
def test_a_race_keeps_its_times_when_the_clock_is_set(machine, pair, by):
    machine.set_clock(seconds=by.total_seconds())
    machine.run(20)
    do_jobs()
    assert "The race ends in 9:30" in pair.ann.reads(pair.address)
    assert play(pair.anns, *QUICK_LINE).game.ms == 30_000
    Room.objects.get().seats.update(here_until=timezone.now() + timedelta(hours=1))
    for seconds, is_over in ((565, False), (5, True)):
        machine.run(seconds)
        do_jobs("settle race")
        assert Race.objects.get().is_over is is_over
    with pytest.raises(IllegalMove):
        play(pair.bos, QUICK_LINE[0])
    assert "Out of time" in said_in_room(pair.bo, pair.address)


def test_a_room_still_expires_after_two_idle_hours_when_the_clock_has_been_ahead(machine):
    ann = Visitor()
    address = make_room(ann)
    machine.set_clock(days=3)
    assert ann.get(address).status_code == 200
    machine.set_clock(days=-3)
    room = Room.objects.get()
    assert room.active_at == timezone.now()
    assert room.seats.get().here_until == timezone.now() + timedelta(seconds=15)


def test_a_race_that_was_stored_as_beginning_in_three_days_is_ended(party, clock):
    clock.shift(timedelta(days=3))
    Room.objects.update(active_at=timezone.now())
    party.wait(0)
    party.race()
    clock.shift(timedelta(days=-3))
    do_jobs()
    assert Race.objects.get().is_over


def test_no_computer_is_sent_to_someone_who_has_not_come_back(machine):
    seek_rival(Visitor())
    machine.go_down(seconds=20)
    for _ in range(3):
        do_jobs("send computer")
        machine.run(5)
    assert not Race.objects.exists()
