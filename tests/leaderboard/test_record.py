import re
from datetime import timedelta

import pytest

from tests.support.deals import QUICK_LINE
from tests.support.markup import text_of
from tests.support.results import store_results
from tests.support.visitors import Visitor, copenhagen, play


def win_on(visitor, clock, day, seconds=60, first=()):
    clock.move_to(copenhagen(f"{day} 12:00"))
    game = visitor.start(day)
    clock.shift(seconds)
    return play(game, *first, *QUICK_LINE)


def points(visitor, path):
    return re.findall(r'data-rank="(\d+)" data-points="(\d+)"( data-me)?', visitor.page(path))


@pytest.mark.postgres
def test_points_are_totalled_by_week_month_and_all_time(guest, clock):
    win_on(guest, clock, "2026-05-31", 60)  # A Sunday: 20.
    win_on(guest, clock, "2026-06-01", 180)  # Not under three minutes: 15.
    win_on(guest, clock, "2026-06-08", 200, first=["hint"])  # 10.
    win_on(Visitor(), clock, "2026-06-08", 60, first=["draw", "undo"])  # 15.
    assert points(guest, "/leaderboard/week/") == [("1", "15", ""), ("2", "10", " data-me")]
    assert points(guest, "/leaderboard/week/2026-05-25/") == [("1", "20", " data-me")]
    assert points(guest, "/leaderboard/month/") == [("1", "25", " data-me"), ("2", "15", "")]
    assert points(guest, "/leaderboard/all-time/")[0] == ("1", "45", " data-me")
    assert points(guest, "/leaderboard/streaks/") == [("1", "2", " data-me"), ("2", "1", "")]
    assert points(guest, "/leaderboard/week/?page=2") == [("2", "10", " data-me")]


@pytest.mark.postgres
def test_a_filter_shows_the_wins_with_no_hint_and_no_undo(guest, clock):
    for seconds, first in ((10, ["hint"]), (20, ["draw", "undo"]), (90, [])):
        win_on(Visitor(), clock, "2026-06-10", seconds, first)
    assert [(row.rank, row.ms) for row in guest.standings("/leaderboard/?clean=1")] == [(1, 90_000)]


@pytest.mark.postgres
def test_the_analysis_places_the_time_among_the_days(guest, clock):
    store_results("2026-06-10", [(10_000, 50)] * 9 + [(100_000, 50)] * 40 + [(10**7, 50)])
    result = guest.page(f"{guest.win('2026-06-10', clock).game.get_absolute_url()}review/")
    assert "Faster than 82% of the others" in text_of(result)
    bars = re.findall(r'(class="own" d=")?M(\d+) 30v-(\d+)h', result)
    assert [(x, height, bool(own)) for own, x, height in bars] == [
        ("0", "6", False),
        ("3", "30", False),
        ("19", "2", False),
        ("2", "2", True),
    ]


def test_the_shared_text_is_a_few_lines_with_a_link_and_no_card(guest, clock):
    won = win_on(guest, clock, "2026-06-10", 75, first=["hint"])
    text = re.search(r"<textarea[^>]*>(.*?)</textarea>", won.result(), re.DOTALL)[1]
    assert text.splitlines() == [
        "Pyramidekabale 10 June 2026",
        "\u2007\u2007\u2007🟩",
        "\u2007\u2007🟩🟩",
        "\u2007🟩🟩🟩",
        "💡🟩🟩🟩",
        "🥉 1:35 · 17 moves",
        f"/daily/result/{won.game.key}/",
    ]


def test_an_old_result_is_shared_with_that_days_streak(guest, clock):
    games = [win_on(guest, clock, f"2026-06-0{day}").game for day in (1, 2, 3, 5)]
    shared = [re.findall(r"🔥 (\d+)", guest.page(game.get_absolute_url())) for game in games[:3]]
    assert shared == [[], ["2"], ["3"]]


def test_a_daily_that_was_left_is_offered_afresh_and_never_timed(guest, clock):
    win_on(guest, clock, "2026-06-09", 70)
    clock.move_to(copenhagen("2026-06-10 12:00"))
    left = play(guest.start("2026-06-10"), "draw")
    clock.shift(timedelta(hours=85))
    offer = guest.page("/daily/2026-06-10/")
    assert "/daily/2026-06-10/archive/" in offer
    assert left.game.get_absolute_url() in offer
    fresh = guest.game_at(guest.post("/daily/2026-06-10/archive/").url)
    assert fresh != left.game
    assert not fresh.against_the_clock
    assert guest.game_at(guest.post("/daily/2026-06-10/archive/").url) == fresh

    result = play(left, *QUICK_LINE).result()
    assert "share-text" not in result
    page = guest.page("/me/")
    assert "Best time 1:10 Usual time 1:10" in text_of(page)
    assert "10 June Won later" in text_of(page)
    assert "85:00" not in page + result
    assert len(re.findall(r'<(circle|path) class="own"', page)) == 1
