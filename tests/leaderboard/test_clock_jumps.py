"""The clock begins at noon on Wednesday 10 June 2026."""

# ruff: noqa: F811
from datetime import date, timedelta

import pytest

from leaderboard.clubs import history
from leaderboard.clubs.models import Member, Placing
from leaderboard.models import Attempt
from pyramide_site.models import DayCount
from tests.leaderboard.test_club_history import WEDNESDAY, office, store_placings  # noqa: F401
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.jobs import do_jobs
from tests.support.visitors import Visitor, play

THURSDAY = "2026-06-11"


@pytest.mark.parametrize("reconnects", [False, True])
@pytest.mark.parametrize("minutes", [[-10], [3 * 1440], [3 * 1440, -3 * 1440], [-0.25]])
def test_a_dailys_time_does_not_follow_the_clock(guest, machine, minutes, reconnects):
    game = guest.start(WEDNESDAY)
    machine.run(2)
    board = play(game, QUICK_LINE[0])
    for by in minutes:
        machine.set_clock(minutes=by, is_noticed=False)
        machine.stall(seconds=30 / len(minutes))
    play(game if reconnects else board, *QUICK_LINE[1:])
    assert Attempt.objects.values_list("ms", "standing").get() == (32_000, "ranked")


def test_games_begun_at_one_time_before_and_after_the_clock_was_set_back_are_told_apart(machine):
    before = Visitor().start(WEDNESDAY)
    machine.set_clock(seconds=-30)
    machine.run(30)
    after = Visitor().start(WEDNESDAY)
    machine.run(20)
    assert before.created_at == after.created_at
    assert [play(game, *QUICK_LINE).game.ms for game in (after, before)] == [20_000, 50_000]


def test_a_free_games_time_does_not_follow_it_either(guest, machine):
    board = play(guest.game_at(f"/play/?deal={QUICK}"), QUICK_LINE[0])
    machine.set_clock(minutes=10)
    machine.run(20)
    assert play(board, *QUICK_LINE[1:]).game.ms == 20_000


def test_a_machine_that_sleeps_gives_no_time_back(guest, machine):
    game = guest.start(WEDNESDAY)
    machine.go_down(days=1)
    play(game, *QUICK_LINE)
    assert Attempt.objects.values_list("ms", "standing").get() == (86_400_000, "late")


def test_a_minute_three_days_ahead_closes_nothing(office, machine, clock):
    game = office.owner.start(WEDNESDAY)
    machine.set_clock(days=3)
    machine.run(60)
    do_jobs("club-placings", "count-days")
    machine.set_clock(days=-3)
    assert (Placing.objects.exists(), DayCount.objects.exists()) == (False, False)
    play(game, *QUICK_LINE)
    assert office.names(f"day/{WEDNESDAY}/") == ["Chefen"]


def test_a_daily_begun_and_a_club_left_in_that_minute_store_nothing_for_days_to_come(
    office, machine, clock
):
    office.owner.win(WEDNESDAY, clock, seconds=5)
    machine.run(5)
    machine.set_clock(days=3)
    early = Visitor()
    game = early.start("2026-06-13")
    machine.run(30)
    play(game, *QUICK_LINE)
    history.before_leaving(Member.objects.get())
    assert Placing.objects.exists()
    machine.set_clock(days=-3)
    assert (Attempt.objects.get(game=game).standing, Placing.objects.exists()) == ("second", False)
    assert [row.moves for row in early.standings()] == [16]


def test_a_win_in_that_minute_does_not_sum_up_days_to_come_as_missed(guest, machine, clock):
    game = guest.start(WEDNESDAY)
    machine.set_clock(days=20)
    play(game, *QUICK_LINE)
    machine.set_clock(days=-20)
    for day in (THURSDAY, "2026-06-12"):
        machine.go_down(days=1)
        guest.win(day, clock)
    machine.go_down(days=30)
    assert "Longest streak 3" in guest.reads("/me/")


@pytest.mark.parametrize("first_jump", [3, -3])
def test_a_clock_that_is_set_far_back_after_a_jump_sets_no_real_win_aside(
    guest, machine, clock, first_jump
):
    guest.win(WEDNESDAY, clock, seconds=5)
    machine.run(60)
    for days in (first_jump, -30):
        machine.set_clock(days=days)
    assert Attempt.objects.get().standing == "ranked"


def test_what_was_stored_as_closed_too_soon_is_opened_again(office, clock):
    game = office.owner.start(WEDNESDAY)
    office.at("2026-06-16 12:00")
    do_jobs("club-placings", "count-days")
    office.at(f"{WEDNESDAY} 12:01")
    play(game, *QUICK_LINE)
    office.at(f"{THURSDAY} 12:00")
    office.owner.win(THURSDAY, clock)
    do_jobs("club-placings", "count-days")
    assert DayCount.objects.latest("day").day == date(2026, 6, 10)
    assert list(Placing.objects.values_list("span", "points")) == [("day", 20)]
    office.at("2026-06-16 12:00")
    store_placings()
    assert Placing.objects.get(span="week").points == 40


def test_a_clock_that_is_behind_reopens_no_history(office, clock):
    for day in (WEDNESDAY, THURSDAY):
        office.owner.win(day, clock)
        clock.shift(timedelta(days=1))
    store_placings()
    office.at("2020-01-01 12:00")
    store_placings()
    assert (Placing.objects.count(), Member.objects.get().stored_through) == (2, date(2026, 6, 11))
