import random
import re
from datetime import date, timedelta
from importlib import import_module
from itertools import groupby
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from leaderboard.dailies import streaks
from leaderboard.models import Attempt, PastDays, Standing, Tally
from leaderboard.ranking import tallies
from profiles.trophy_record import Record
from tests.profiles.test_earning_trophies import player_of, store_daily_wins
from tests.support.deals import QUICK_LINE
from tests.support.markup import text_of
from tests.support.visitors import Visitor, copenhagen, play

upgrade = import_module("leaderboard.migrations.0015_days_off")
FIRST = date(2026, 6, 1)


def days_marked(history, mark="W"):
    return {FIRST + timedelta(days=at) for at, each in enumerate(history) if each == mark}


def folded(history):
    return streaks.fold(days_marked(history), FIRST + timedelta(days=len(history) - 1))


def naively(history):
    """The rule as a player would keep it, a day at a time. W is won, and O a day off."""
    streak, pocket, diary, lengths = [], [], "", [0]
    for day in history:
        if day == "W":
            streak.append(day)
            if len(streak) in range(7, 1000, 7):
                pocket = [*pocket, "O"][:2]
        elif pocket:
            day = pocket.pop()
        else:
            streak = []
        diary += day
        lengths.append(len(streak))
    return len(streak), max(lengths), len(pocket), days_marked(diary, "O")


def histories():
    chance = random.Random(29)
    for _ in range(1000):
        keenness = chance.choice([0.5, 0.8, 0.9, 0.97])
        yield "".join(".W"[chance.random() < keenness] for _ in range(chance.randrange(1, 120)))


def test_the_streak_is_that_of_a_naive_statement_of_the_rule():
    for history in histories():
        run = folded(history)
        assert (run.length, run.longest, run.held, run.days_off) == naively(history), history
        won = days_marked(history)
        assert upgrade.longest(won) == run.longest, history
        # Later wins don't change what an earlier day had.
        half = len(history) // 2
        assert streaks.fold(won, FIRST + timedelta(days=half)) == folded(history[: half + 1])


def test_a_streak_goes_on_from_any_day_that_it_was_summed_up_on():
    for number, history in enumerate(histories()):
        head = history[: number % len(history) + 1]
        through, last = (FIRST + timedelta(days=len(each) - 1) for each in (head, history))
        run = streaks.fold(days_marked(history), last, streaks.Past(through, *folded(head)[:3]))
        assert run[:3] == folded(history)[:3], history
        assert run.days_off == {day for day in folded(history).days_off if day > through}, history


def test_no_streak_is_shorter_than_it_was_without_days_off():
    grown = 0
    for history in histories():
        unbroken = [len(list(run)) * (mark == "W") for mark, run in groupby(history)]
        run = folded(history)
        assert run.length >= unbroken[-1], history
        assert run.longest >= max(unbroken), history
        grown += run.longest > max(unbroken)
    assert grown > 200


@pytest.mark.parametrize(
    ("history", "length", "held"),
    [
        ("W" * 6 + ".", 0, 0),
        ("W" * 7, 7, 1),
        ("W" * 7 + ".", 7, 0),
        ("W" * 7 + "..W", 1, 0),
        ("W" * 10 + "." + "W" * 4, 14, 1),
        ("W" * 21, 21, 2),
        ("W" * 21 + "..W", 22, 0),
        ("W" * 21 + "...", 0, 0),
    ],
)
def test_every_seventh_day_earns_one_and_two_are_held(history, length, held):
    run = folded(history)
    assert (run.length, run.held) == (length, held)


def have_won(guest, count):
    store_daily_wins(player_of(guest), FIRST, count)


def calendar_of(guest):
    page = guest.page("/calendar/2026-06/")
    held = int(re.search(r'data-days-off="(\d)"', page)[1])
    return re.findall(r'data-mark="([\w-]+)"', page)[6:], held


def test_the_player_is_told_of_a_day_off_and_every_page_counts_it(guest, clock):
    clock.move_to(copenhagen("2026-06-07 12:00"))
    have_won(guest, 6)
    assert "7 days · Day off earned!" in text_of(guest.win("2026-06-07", clock).result())
    assert "Streak 7 Longest streak 7 Day off 1" in guest.reads("/me/")
    clock.move_to(copenhagen("2026-06-08 23:59"))
    assert calendar_of(guest) == (["won", "open"], 1)
    assert "data-day-off" not in guest.page("/daily/")

    clock.move_to(copenhagen("2026-06-09 12:00"))
    assert calendar_of(guest) == (["won", "day-off", "open"], 0)
    start = guest.reads("/daily/")
    assert "A day off saved your 7 days in a row." in start
    assert "Your streak: 7" in start
    assert "A day off saved" in guest.reads("/")
    result = guest.win("2026-06-09", clock).result()
    assert "8 days · Day off used" in text_of(result)
    assert "🔥 8" in result
    assert Tally.objects.get(period=tallies.STREAK).points == 8
    assert Record(guest.player).longest_streak == 8

    clock.move_to(copenhagen("2026-06-10 12:00"))
    assert "9 days in a row" in text_of(guest.win("2026-06-10", clock).result())


@pytest.mark.postgres
def test_a_long_streak_is_read_from_its_last_days_and_older_pages_still_show_it(guest, clock):
    def win(day):
        clock.move_to(copenhagen(f"{day} 12:00"))
        return guest.win(day, clock)

    first = win("2026-05-30")
    win("2026-05-31")
    clock.move_to(copenhagen("2026-07-01 12:00"))
    have_won(guest, 30)
    Attempt.objects.filter(daily="2026-06-08").delete()
    for day, length in (("2026-07-01", 32), ("2026-07-02", 33)):
        win(day)
        habit, whole = (
            streaks.habit_of(guest.player),
            streaks.habit_of(guest.player, first.game.attempt.daily_id),
        )
        assert (habit.streak, habit.days_played, habit.run[:3]) == (length, length, whole.run[:3])
        assert (min(habit.won), len(whole.won)) == (date(2026, 6, 25), length)
    assert calendar_of(guest)[0][:3] == ["won", "day-off", "won"]
    assert 'data-medal="bronze"' in first.result()
    clock.move_to(copenhagen("2026-09-01 12:00"))
    assert "Streak 0 Longest streak 33" in guest.reads("/me/")


def test_a_log_in_sums_up_the_days_of_both(guest, clock):
    clock.move_to(copenhagen("2026-07-01 12:00"))
    account = Visitor().with_account("Inge")
    store_daily_wins(account.player, date(2026, 6, 11), 20)
    have_won(guest, 10)
    streaks.sum_up([guest.player.pk, account.player.pk])
    guest.log_in("Inge")
    assert (streaks.habit_of(account.player).streak, PastDays.objects.get().length) == (30, 24)


def test_nothing_is_promised_to_one_who_holds_two_or_whose_streak_broke(guest, clock):
    clock.move_to(copenhagen("2026-06-21 12:00"))
    have_won(guest, 20)
    assert "21 days in a row" in text_of(guest.win("2026-06-21", clock).result())
    clock.move_to(copenhagen("2026-06-25 12:00"))
    assert "data-day-off" not in guest.page("/daily/")
    marks, held = calendar_of(guest)
    assert (marks[-4:], held) == (["day-off", "day-off", "missed", "open"], 0)


@pytest.mark.parametrize(("is_won", "length", "held"), [(True, 9, 1), (False, 8, 0)])
def test_a_day_that_can_still_be_won_uses_none(guest, clock, is_won, length, held):
    clock.move_to(copenhagen("2026-06-08 23:50"))
    have_won(guest, 7)
    game = guest.start("2026-06-08")
    clock.move_to(copenhagen("2026-06-09 00:10"))
    assert calendar_of(guest) == (["won", "tried", "open"], 1)
    assert "data-day-off" not in guest.win("2026-06-09", clock).result()
    assert calendar_of(guest) == (["won", "tried", "won"], 1)
    if is_won:
        play(game, *QUICK_LINE)
    clock.move_to(copenhagen("2026-06-09 01:00"))
    run = streaks.habit_of(guest.player).run
    assert (run.length, run.held) == (length, held)


@pytest.mark.postgres
def test_the_upgrade_lengthens_a_stored_streak_as_a_new_win_would(guest, clock):
    clock.move_to(copenhagen("2026-06-20 12:00"))
    have_won(guest, 14)
    Attempt.objects.filter(daily="2026-06-08").update(standing=Standing.HIDDEN)
    Attempt.objects.filter(daily="2026-06-12").update(finished_at="2026-06-12 23:00Z")
    tally = Tally.objects.create(player=guest.player, period="streak", points=7, wins=12, ms=0)
    upgrade.lengthen_streaks(apps, SimpleNamespace(connection=connection))
    tally.refresh_from_db()
    wanted = tallies.totals_of(Attempt.objects.wins_of(guest.player.pk))[tallies.STREAK]
    assert tally.points == wanted.points == 10
