from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from game.dealing import solutions
from game.models import DealTimes
from leaderboard.dailies import days
from leaderboard.leagues import closing, live, rule, tables, weeks
from leaderboard.leagues.closing import CloseWeeks
from leaderboard.leagues.models import LeagueRow, LeagueTie, Rung
from players import notices
from players.models import Player
from profiles import lifecycle
from tests.leaderboard.test_moderation import act
from tests.support.deals import QUICK_LINE, TIMES
from tests.support.jobs import do_jobs
from tests.support.leagues import league_in, store_days, table_in
from tests.support.markup import text_of
from tests.support.visitors import Visitor, copenhagen, deal_daily, play

PAGE = "/leaderboard/league/"
LAST_WEEK, MONDAY = date(2026, 6, 1), date(2026, 6, 8)  # `clock` stands on Wednesday the 10th.


def someone(name="Ann"):
    return Player.objects.create(username=name.lower(), name=name)


def browser_of(player):
    (visitor := Visitor()).force_login(player)
    return visitor


def league_of(player):
    return weeks.progress(player, days.today()).league


def close():
    do_jobs(CloseWeeks.name)


def news(player):
    """The leagues that their notices name."""
    return [
        each["values"]["league"]
        for each in Player.objects.get(pk=player.pk).notices
        if each["text"] in (closing.MOVED_UP, closing.MOVED_DOWN)
    ]


def places():
    """Those of the stored rows, having checked the stored counts against them."""
    rows = Counter(LeagueRow.objects.values_list(*tables.Place._fields))
    ties = LeagueTie.objects.values_list(*tables.Place._fields, "players")
    assert {tuple(place): players for *place, players in ties} == rows
    return sorted(place[:3] for place in rows.elements())


@pytest.mark.parametrize(
    ("league", "week", "after"),
    [
        (1, [1, 1, 1, 1], 2),
        (1, [8, 8, 8], 1),
        (1, [7, 0, 5, 6, 4, 3], 5),
        (3, [2, 2, 2, 2, 3], 3),
        (3, [2, 2, 2, 2], 2),
        (6, [0] * 7, 5),
        (6, [0] * 3, 6),
        (1, [0] * 4, 1),
        (2, [8] * 4, 8),
        (8, [7] * 4, 7),
    ],
)
def test_the_rule(league, week, after):
    assert rule.league_after(league, week) == after


def test_only_a_faster_win_beats_a_computer():
    assert [rule.best_beaten(TIMES.of(3) + ms, TIMES) for ms in (-1, 0)] == [3, 2]


@pytest.mark.parametrize(
    "monday", ["2027-01-04", "2026-03-30", "2026-10-26"], ids=["week 53", "spring", "autumn"]
)
def test_a_week_closes_at_one_on_monday_and_once(db, clock, monday):
    clock.move_to(copenhagen(f"{monday} 00:59:59"))
    store_days(ann := someone(), days.today() - timedelta(days=4), 2, 2, 2, 2)
    close()
    assert (league_of(ann), Rung.objects.get().league, news(ann)) == (3, 1, [])
    clock.move_to(copenhagen(f"{monday} 01:01"))
    close()
    assert (league_of(ann), news(ann), places()) == (3, ["3"], [])
    ann.refresh_from_db()
    assert "moved up to league 3" in notices.take(ann)[0]
    task = CloseWeeks()
    assert task.due() == []
    task.store("", (days.today(), [ann.pk]))  # As a run that was taken over.
    assert (league_of(ann), news(ann)) == (3, [])


@pytest.mark.postgres
@pytest.mark.parametrize("is_late", [False, True])
def test_several_weeks_close_in_order_and_in_batches(db, clock, monkeypatch, is_late):
    monkeypatch.setattr(closing, "PLAYERS_AT_ONCE", 2)
    players = [someone(name) for name in ("Ann", "Bo", "Cai")]
    history = [[5] * 4, ["gave_up", "playing", "too_fast", 5], [], [0, 0, 0, "practice"], [4]]
    seen = []
    for number, week in enumerate(history):
        monday = MONDAY + timedelta(weeks=number)
        clock.move_to(copenhagen(f"{monday} 12:00"))
        if not is_late:
            close()
        clock.shift(timedelta(days=5))
        for player in players:
            store_days(player, monday, *week)
        seen.append(league_of(players[0]))
    close()
    assert seen == [1, 6, 5, 5, 5]
    assert [rung.league for rung in Rung.objects.all()] == [5] * 3
    assert places() == [(monday, 5, 0)] * 3


@pytest.mark.postgres
def test_wins_in_mondays_first_hour_count_in_their_own_weeks(guest, clock):
    clock.move_to(copenhagen("2026-06-07 23:59"))
    sundays = guest.start("2026-06-07")
    store_days(guest.player, LAST_WEEK, 1, 1, 1)
    clock.move_to(copenhagen("2026-06-08 00:00:01"))
    guest.win(MONDAY, clock, seconds=55)
    assert places() == [(LAST_WEEK, 1, 3), (MONDAY, 1, 1)]
    play(sundays, *QUICK_LINE)
    close()
    assert places() == [(LAST_WEEK, 1, 4), (MONDAY, 2, 1)]
    before = guest.page(PAGE)
    clock.move_to(copenhagen("2026-06-08 01:01"))
    close()
    assert (league_in(before), news(guest.player), places()) == (2, ["2"], [(MONDAY, 2, 1)])


def test_an_outage_across_the_close_waits_for_a_steady_clock(machine, clock):
    machine.go_down(days=4)  # Sunday noon.
    store_days(ann := someone(), MONDAY, 3, 3, 3, 3)
    machine.go_down(hours=20)
    close()
    assert (league_of(ann), news(ann)) == (4, [])
    machine.run(305)
    close()
    assert (league_of(ann), news(ann)) == (4, ["4"])


def test_a_week_that_a_wrong_clock_closed_opens_again(db, clock):
    clock.move_to(copenhagen("2026-06-12 12:00"))
    store_days(ann := someone(), MONDAY, 5, 5, 5, 1)
    for shift in (30, -30):
        clock.shift(timedelta(days=shift))
        close()
    assert (league_of(ann), news(ann), places()) == (1, [], [(MONDAY, 1, 4)])
    store_days(ann, "2026-06-12", 5)
    clock.shift(timedelta(days=3))
    close()
    assert (league_of(ann), news(ann)) == (6, ["6"])


def test_a_daily_that_is_timed_after_its_first_win_counts(guest, clock, monkeypatch):
    game = guest.start("2026-06-10")
    DealTimes.objects.all().delete()
    clock.shift(timedelta(seconds=60))
    play(game, *QUICK_LINE)
    assert (places(), "data-ms" in guest.page(PAGE)) == ([(MONDAY, 1, 0)], False)
    monkeypatch.setattr(solutions, "work_out_times", lambda d: solutions.store_times(d, TIMES))
    close()
    assert (places(), CloseWeeks().due()) == ([(MONDAY, 1, 1)], [])


@pytest.mark.postgres
@pytest.mark.parametrize("has_run", [False, True])
@pytest.mark.parametrize(
    ("guests", "accounts", "league", "told"),
    [
        ([4] * 4, [2] * 4, 5, ["5"]),
        ([2] * 4, [4] * 4, 5, ["5"]),
        ([4, 4], ["practice", "practice", 4, 4], 1, []),
    ],
)
def test_a_log_in_keeps_the_higher_league(db, clock, has_run, guests, accounts, league, told):
    guest, account = Player.objects.create(guest_key="key", name="Gæst"), someone()
    for player, week in ((guest, guests), (account, accounts)):
        store_days(player, LAST_WEEK, *week)
    store_days(guest, MONDAY, 5, 5)
    store_days(account, "2026-06-09", 5, 5)
    if has_run:
        close()
    lifecycle.merge(guest, account)
    close()
    assert (league_of(account), news(account)) == (league, told)
    assert places() == [(MONDAY, league, 3)]
    assert lifecycle.export(account)["league"] == league


@pytest.mark.postgres
@pytest.mark.skipif(connection.vendor == "sqlite", reason="It has one writer at a time")
def test_wins_log_ins_and_the_close_can_cross(transactional_db, clock):
    pairs = [(Player.objects.create(guest_key=n, name=n), someone(n)) for n in "ABCDEF"]
    deal_daily(MONDAY + timedelta(days=1))
    for guest, account in pairs:
        store_days(guest, LAST_WEEK, 2, 2, 2, 2)
        store_days(account, MONDAY, 3)

    def apart(work, *args):
        try:
            work(*args)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        runs = []
        for guest, account in pairs:
            runs.append(pool.submit(apart, lifecycle.merge, guest, account))
            runs.append(pool.submit(apart, store_days, account, "2026-06-09", 3))
            runs.append(pool.submit(apart, close))
    assert [run.exception() for run in runs] == [None] * len(runs)
    close()
    assert (places(), [news(account) for _, account in pairs]) == (
        [(MONDAY, 3, 2)] * 6,
        [["3"]] * 6,
    )


def test_a_guests_lost_week_moves_no_account_down(db, clock):
    guest, account = Player.objects.create(guest_key="key", name="Gæst"), someone()
    store_days(account, LAST_WEEK - timedelta(weeks=1), 4, 4, 4, 4)
    store_days(guest, LAST_WEEK, *["gave_up"] * 4)
    lifecycle.merge(guest, account)
    close()
    assert league_of(account) == 5


@pytest.mark.parametrize(("is_new", "league"), [(True, 5), (False, 2)])
def test_a_banned_guests_league_goes_only_where_the_ban_does(db, clock, is_new, league):
    guest, account = Player.objects.create(guest_key="key", name="Gæst"), someone()
    store_days(guest, LAST_WEEK, 4, 4, 4, 4)
    if not is_new:
        browser_of(account)
        store_days(account, LAST_WEEK - timedelta(weeks=1), 1, 1, 1, 1)
    lifecycle.set_banned(guest, True)
    lifecycle.merge(guest, account)
    close()
    assert (league_of(account), news(account)) == (league, [str(league)])


@pytest.mark.postgres
def test_moderation_hiding_and_deletion_reach_the_table(db, clock):
    ann, bo = someone(), someone("Bo")
    for player in (ann, bo):
        store_days(player, LAST_WEEK, 1, 1, 1, 1)
        store_days(player, MONDAY, 2, 2)
    moderator, viewer = browser_of(Player.objects.create_superuser("Vagten", "x")), browser_of(bo)
    act(moderator, "hide", ann.attempts.get(daily=LAST_WEEK))  # Too late to undo her move.
    act(moderator, "hide", ann.attempts.get(daily=MONDAY))
    close()
    assert table_in(viewer.page(PAGE)) == [(1, 2, "Bo*"), (2, 1, "Ann")]
    act(moderator, "release", ann.attempts.get(daily=MONDAY))
    lifecycle.change(ann, name="ANN")
    page = viewer.page(PAGE)
    assert table_in(page) == [(1, 2, "ANN"), (1, 2, "Bo*")]
    assert 'form="report" name="name" value="ANN"' in page
    for field in ("is_unlisted", "is_banned"):
        lifecycle.change(bo, **{field: True})
        page = viewer.page(PAGE)
        assert (league_in(page), table_in(page), len(places())) == (2, [(1, 2, "ANN")], 1)
        assert "keep your league" in page
        lifecycle.change(bo, **{field: False})
    lifecycle.delete(ann)
    assert places() == [(MONDAY, 2, 2)]


@pytest.mark.postgres
def test_ties_share_a_place_and_ones_own_row_is_on_every_page(db, clock, monkeypatch):
    monkeypatch.setattr(live, "PAGE_SIZE", 2)
    played = {"Ann": [0, 0], "Bo": [1], "Cai": [1, 0], "Dan": [1], "Eva": ["gave_up"]}
    players = {name: someone(name) for name in played}
    for name, week in played.items():
        store_days(players[name], MONDAY, *week)
    top, rest = [(1, 1, "Cai"), (2, 1, "Bo")], [(2, 1, "Dan"), (4, 0, "Ann")]
    assert table_in(browser_of(players["Eva"]).page(PAGE)) == [*top, (5, 0, "Eva*")]
    assert table_in(browser_of(players["Cai"]).page(f"{PAGE}?page=9")) == [(1, 1, "Cai*"), *rest]


def test_the_page_says_what_the_week_leads_to_and_stores_nothing(guest, clock):
    def says(visitor):
        with CaptureQueriesContext(connection) as made:
            page = visitor.page(PAGE)
        writes = [each["sql"] for each in made if each["sql"][:6] in ("INSERT", "UPDATE", "DELETE")]
        of_the_log_in = ("django_session", "players_device")  # Noted on a day's first page.
        assert [each for each in writes if not any(table in each for table in of_the_log_in)] == []
        return text_of(page)

    assert "Beat Bes on four days to move up. You have 0 of 4." in says(guest)
    deal_daily(days.today())
    assert f'data-computer="1" data-ms="{TIMES.of(1)}"' in guest.page(PAGE)
    clock.move_to(copenhagen("2026-06-12 12:00"))
    assert "Your next chance begins on Monday" in says(guest)
    store_days(ann := someone(), LAST_WEEK, 2, 2, 2, 2)
    store_days(ann, MONDAY, 2, 2, 2, 2)
    assert "unless you beat Sobek" in says(browser_of(ann))
    store_days(bo := someone("Bo"), MONDAY, 3, 3, 3, 3)
    assert "You move up to league 4 on Monday" in says(browser_of(bo))
