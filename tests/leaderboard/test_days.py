import re
from datetime import date, timedelta

import pytest

from game.play.modes import MODES
from game.rendering import board
from leaderboard.dailies import days, streaks
from leaderboard.models import Attempt, Daily
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.markup import cards_in, text_of
from tests.support.visitors import Visitor, copenhagen, deal_daily, play

HOUR_MS = 3_600_000


@pytest.mark.parametrize(
    ("before", "day", "after", "hours"),
    [
        ("2026-03-28", "2026-03-29", "2026-03-30", 23),
        ("2026-10-24", "2026-10-25", "2026-10-26", 25),
    ],
)
def test_the_day_turns_at_copenhagen_midnight_when_the_clocks_change(
    guest, clock, before, day, after, hours
):
    clock.move_to(copenhagen(f"{before} 23:58"))
    guest.win(before, clock)
    assert days.ms_until_next() == 60_000
    clock.move_to(copenhagen(f"{day} 00:00"))
    assert days.ms_until_next() == hours * HOUR_MS
    guest.win(day, clock)
    left = int(re.search(r'data-left="(\d+)"', guest.page("/daily/"))[1])
    assert left == hours * HOUR_MS - 60_000
    clock.shift(left / 1000 - 1)
    assert str(days.today()) == day
    clock.shift(1)
    page = guest.page("/daily/")
    assert (f"/daily/{after}/start/" in page, "Your streak: 2" in text_of(page)) == (True, True)


def test_a_game_across_midnight_counts_for_the_day_it_began(guest, clock):
    clock.move_to(copenhagen("2026-06-10 23:59"))
    game = guest.start("2026-06-10")
    clock.move_to(copenhagen("2026-06-11 00:01"))
    assert guest.game_at("/daily/") == game
    assert 'href="/daily/2026-06-11/"' in guest.page("/daily/")
    play(game, *QUICK_LINE)
    assert [row.ms for row in guest.standings("/leaderboard/2026-06-10/")] == [120_000]
    assert guest.standings() == []
    assert guest.start("2026-06-11") != game


@pytest.mark.parametrize(("moment", "is_ranked"), [("00:59:59", True), ("01:00:00", False)])
def test_a_day_closes_at_one(guest, clock, moment, is_ranked):
    game = guest.start("2026-06-10")
    clock.move_to(copenhagen(f"2026-06-11 {moment}"))
    result = play(game, *QUICK_LINE).result()
    assert bool(guest.standings("/leaderboard/2026-06-10/")) is is_ranked
    assert ("the day had closed" in result) is not is_ranked
    assert ("data-streak" in result) is is_ranked


def test_a_stale_start_screen_leads_to_todays_and_starts_no_clock(guest, clock):
    guest.page("/daily/")
    clock.move_to(copenhagen("2026-06-11 00:10"))
    response = guest.post("/daily/2026-06-10/start/", follow=True)
    assert "/daily/2026-06-11/start/" in response.text
    assert not Attempt.objects.exists()


def test_a_future_or_impossible_date_is_a_404(guest, clock):
    for day in ("2026-06-11", "2099-01-01", "2026-02-30", "0001-01-01", "today"):
        assert guest.get(f"/daily/{day}/").status_code == 404
        assert guest.get(f"/leaderboard/{day}/").status_code == 404
        assert guest.post(f"/daily/{day}/start/").status_code == 404
    assert not Daily.objects.exists()


def test_nothing_shows_a_deal_before_its_day_has_closed(guest, clock):
    Visitor().win("2026-06-10", clock)
    for moment in ("2026-06-10 12:01", "2026-06-11 00:59"):
        clock.move_to(copenhagen(moment))
        pages = [guest.page(path) for path in ("/daily/", "/leaderboard/2026-06-10/")]
        archive = guest.post("/daily/2026-06-10/archive/", follow=True)
        assert archive.request["PATH_INFO"] == "/daily/2026-06-10/"
        assert cards_in("".join([*pages, archive.text])) == []
    assert Attempt.objects.count() == 1


def test_a_closed_day_is_played_unranked(guest, clock):
    deal_daily("2026-06-09")
    assert 'data-action="start"' in guest.page("/daily/2026-06-09/")
    game = guest.game_at(guest.post("/daily/2026-06-09/archive/").url)
    assert (game.deal, guest.game_at("/daily/2026-06-09/")) == (QUICK, game)
    page = guest.reads(game.get_absolute_url())
    assert "The deal of 9 June 2026. That day has closed, so it isn’t ranked." in page
    play(game, "pause", "resume", "draw")
    clock.shift(60)
    assert "only a first attempt" in play(game, *QUICK_LINE).result()
    assert guest.standings("/leaderboard/2026-06-09/") == []


def test_giving_up_promises_the_streak_only_while_the_day_is_open(guest, clock):
    game = guest.start("2026-06-10")
    assert "keep your streak" in board.menu(game, MODES["daily"])["menu"]
    clock.move_to(copenhagen("2026-06-11 01:00"))
    assert "keep your streak" not in board.menu(game, MODES["daily"])["menu"]


def streak_and_longest(guest):
    habit = streaks.habit_of(guest.player)
    return habit.streak, habit.run.longest


def win_three_days(guest, clock):
    for day in ("2026-06-01", "2026-06-02", "2026-06-03"):
        clock.move_to(copenhagen(f"{day} 12:00"))
        guest.win(day, clock)


def test_a_day_that_was_never_begun_is_missed_at_midnight(guest, clock):
    win_three_days(guest, clock)
    clock.move_to(copenhagen("2026-06-04 23:59"))
    assert streak_and_longest(guest) == (3, 3)
    clock.move_to(copenhagen("2026-06-05 00:20"))
    assert "Streak 0 Longest streak 3" in guest.reads("/me/")
    assert "Your streak: 0" in guest.reads("/daily/")
    marks = re.findall(r'data-mark="([\w-]+)"', guest.page("/calendar/"))
    assert marks == ["won", "won", "won", "missed", "open"]
    assert "Won Longest streak" in guest.reads("/leaderboard/streaks/")


@pytest.mark.parametrize("move", ["draw", "give-up"])
def test_a_day_that_was_begun_ends_the_streak_only_once_it_has_closed(guest, clock, move):
    guest.win("2026-06-10", clock)
    clock.move_to(copenhagen("2026-06-11 23:00"))
    play(guest.start("2026-06-11"), move)
    clock.move_to(copenhagen("2026-06-12 00:59"))
    assert streak_and_longest(guest) == (1, 1)
    clock.move_to(copenhagen("2026-06-12 01:00"))
    assert streak_and_longest(guest) == (0, 1)


@pytest.mark.parametrize("first", ["2026-03-27", "2026-10-23", "2026-12-30"])
def test_a_streak_runs_through_both_clock_changes_and_new_year(guest, clock, first):
    for offset, time in enumerate(["23:58", "00:00", "23:58", "00:00"]):
        day = date.fromisoformat(first) + timedelta(days=offset)
        clock.move_to(copenhagen(f"{day} {time}"))
        guest.win(day, clock)
    assert streak_and_longest(guest) == (4, 4)
    clock.shift(timedelta(days=3))
    assert streak_and_longest(guest) == (0, 4)
