from datetime import timedelta

import pytest
from django.utils import timezone

from races import rooms
from tests.support.deals import QUICK_LINE
from tests.support.jobs import do_jobs
from tests.support.visitors import play


def stay(office, machine, seconds):
    machine.run(seconds)
    room = office.tournament.room
    rooms.renew(room, room.seats.values("player"))
    do_jobs("settle race", "advance tournament")


def plan(office, **ahead):
    start = timezone.localtime() + timedelta(**ahead)
    office.arrange(starts_at=start.isoformat())
    return start


@pytest.mark.parametrize("seconds", [80, 3 * 3600])
def test_a_round_goes_on_with_the_time_that_it_had_left(office, machine, seconds):
    office.start()
    stay(office, machine, 1)
    play(office.game(office.ann), *QUICK_LINE)
    machine.go_down(seconds=seconds)
    do_jobs()
    assert "The round ends in 4:59" in office.bo.reads(office.address)
    for each in (office.bo, office.cy):
        stay(office, machine, 5)
        play(office.game(each), *QUICK_LINE)
    do_jobs()
    assert office.table == [(1, "Ann", 12), (2, "Bo", 11), (3, "Cy", 10)]


def test_a_break_is_not_used_up_by_an_outage(office, machine):
    office.start()
    machine.run(1)
    for each in office.all:
        play(office.game(each), "give-up")
    do_jobs()
    machine.go_down(minutes=12)
    stay(office, machine, 40)
    assert office.tournament.rounds_begun == 1
    stay(office, machine, 5)
    assert office.tournament.races.last().racers.count() == 3
    assert office.tournament.rounds_begun == 2


@pytest.mark.parametrize(("minutes", "wait"), [(10, 45), (300, 300)])
def test_a_planned_start_within_an_outage_waits_for_people_to_come_back(
    office, machine, minutes, wait
):
    plan(office, minutes=5)
    machine.go_down(minutes=minutes)
    stay(office, machine, wait - 5)
    assert office.tournament.rounds_begun == 0
    stay(office, machine, 5)
    assert office.tournament.rounds_begun == 1


def test_tomorrows_tournament_outlasts_a_clock_that_is_three_days_ahead(office, machine):
    start = plan(office, days=1)
    machine.set_clock(days=3, is_noticed=False)
    do_jobs()
    stay(office, machine, 60)
    machine.set_clock(days=-3)
    stay(office, machine, 5)
    tournament = office.tournament
    assert tournament.rounds_begun == 0
    assert tournament.starts_at == tournament.next_round_at == tournament.room.active_at == start
