"""The league on the daily's start screen and result, and the news of a move."""

import re
from datetime import date

import pytest

from game.models import Game
from leaderboard.dailies import days
from leaderboard.leagues import closing
from leaderboard.leagues.models import Rung
from leaderboard.models import Attempt, Standing
from tests.support.deals import QUICK, QUICK_LINE, TIMES
from tests.support.markup import text_of
from tests.support.trophies import player_of
from tests.support.visitors import copenhagen, deal_daily, play

pytestmark = pytest.mark.usefixtures("clock")
MONDAY = date(2026, 6, 8)
SLOW = TIMES.of(1)


def beating(computer):
    return TIMES.of(computer) - 1


def store_week(visitor, times_ms, league=1):
    """Ranked wins from Monday on, for someone who began the week in that league."""
    player = player_of(visitor)
    Rung.objects.create(player=player, league=league, since=MONDAY)
    for number, ms in enumerate(times_ms):
        deal_daily(day := MONDAY + number * days.ONE_DAY)
        won = {"player": player, "ms": ms, "moves": 60}
        at = days.opens_at(day)
        game = Game.objects.create(mode="daily", deal=QUICK, **won)
        Attempt.objects.create(
            daily_id=day, game=game, standing=Standing.RANKED, finished_at=at, **won
        )


def line_in(html):
    found = re.search(r'<p class="league-line".*?</p>', html, re.S)
    return found and text_of(found[0]).strip()


def test_the_start_screen_has_the_time_of_ones_leagues_computer(guest):
    deal_daily(days.today())
    assert f'data-computer data-ms="{SLOW}"' in (page := guest.page("/daily/"))
    assert re.fullmatch(r"Beat the computer Bes: [\d:]+ League 1", line_in(page))
    store_week(guest, [beating(3), beating(2)], league=3)
    assert f'data-computer data-ms="{TIMES.of(3)}"' in (page := guest.page("/daily/"))
    assert re.fullmatch(r"Beat the computer Sobek: [\d:]+ Promotion: 1 of 4 days", line_in(page))


@pytest.mark.parametrize(
    ("league", "earlier", "ms", "said"),
    [
        (1, [beating(1)], beating(3), r"You beat Bes \(computer\) Promotion: 2 of 4 days"),
        (1, [SLOW] * 2, SLOW, r"Bes \(computer\) was faster: [\d:]+ Promotion: 0 of 4 days"),
        (1, [SLOW] * 4, beating(1), r"You beat Bes \(computer\) 1 of 4. New chance Monday"),
        (1, [beating(4)] * 4, beating(1), r"You beat Bes \(computer\) 5 days: league 5 awaits"),
        (
            8,
            [beating(8)] * 3,
            SLOW,
            r"Thot \(computer\) was faster: [\d:]+ Top league: 3 of 7 days",
        ),
    ],
)
def test_the_result_says_who_won_and_how_the_week_stands(guest, clock, league, earlier, ms, said):
    store_week(guest, earlier, league)
    clock.move_to(copenhagen(f"{MONDAY + len(earlier) * days.ONE_DAY} 12:00"))
    assert re.fullmatch(said, line_in(guest.win(days.today(), clock, ms / 1000).result()))


def test_sundays_win_after_midnight_counts_in_its_week_until_that_closes(guest, clock):
    store_week(guest, [beating(1)] * 3)
    clock.move_to(copenhagen("2026-06-14 23:59"))
    won = guest.win("2026-06-14", clock, beating(1) / 1000)
    assert days.today() == date(2026, 6, 15)
    assert line_in(won.result()) == "You beat Bes (computer) 4 days: league 2 awaits"
    clock.move_to(copenhagen("2026-06-15 01:00"))
    assert line_in(won.result()) is None


def test_a_win_that_is_not_ranked_has_no_line(guest):
    assert line_in(play(guest.start(days.today()), *QUICK_LINE).result()) is None
    assert Attempt.objects.get().standing == Standing.TOO_FAST


def test_a_move_up_is_celebrated_once_and_a_move_down_only_told(guest, clock):
    store_week(guest, [beating(2)] * 4)
    clock.move_to(copenhagen("2026-06-15 12:00"))
    closing.catch_up(guest.player.pk)
    page = guest.page("/")
    assert re.search(r'data-promotion="3".*computers/3\..*href="/leaderboard/league/"', page)
    assert "You have moved up to league 3! Meet Sobek (computer)" in text_of(page)
    assert "promotion" not in guest.page("/")
    for league in (1, 5):  # The later move's notice replaces the one that is still unread.
        Rung.objects.update(league=league, since=MONDAY)
        closing.catch_up(guest.player.pk)
    assert "promotion" not in (page := guest.page("/daily/"))
    assert "You have moved down to league 4. Beat Bastet (computer) on four" in text_of(page)
