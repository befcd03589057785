"""The batch that follows a win, and whatever may fall between the two."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from random import Random
from unittest import mock

import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext

from leaderboard import follow_up
from leaderboard.dailies import days, streaks
from leaderboard.leagues.models import Rung
from leaderboard.models import Attempt, Band, Daily, Standing, Tally
from leaderboard.ranking import tallies
from players.models import Player
from profiles import lifecycle
from storage import sql
from storage.threads import with_connection
from storage.transactions import write
from tests.leaderboard.test_leagues import browser_of, close, news, places, someone
from tests.leaderboard.test_moderation import act
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.jobs import do_jobs
from tests.support.leagues import store_days
from tests.support.visitors import Visitor, copenhagen, play
from tests.support.waiting import eventually

pytestmark = pytest.mark.postgres
DAY, MONDAY = date(2026, 6, 10), date(2026, 6, 8)
ONE_WIN = {"2026-W24": 20, "2026-06": 20, "all": 20, "streak": 1}


def win(visitor, clock, day=DAY):
    """Its batch is yet to run."""
    game = visitor.start(day)
    clock.shift(timedelta(seconds=60))
    return play(game, *QUICK_LINE, is_followed_up=False)


def points(player):
    return dict(player.tallies.values_list("period", "points"))


def store_win(player, day, standing=Standing.RANKED, *, is_late=False, ms=60_000, hints=0):
    Daily.objects.get_or_create(day=day, deal=QUICK)
    player.attempts.create(
        daily_id=day,
        game=player.games.create(mode="daily", deal=QUICK),
        standing=standing,
        finished_at=days.closes_at(day) if is_late else days.opens_at(day),
        ms=ms,
        moves=60,
        hints=hints,
        awaits_batch=True,
    )


def test_the_result_and_the_days_list_are_right_before_the_batch(guest, clock):
    Visitor().win(DAY, clock, 50)
    session = win(guest, clock)
    before = session.result(), guest.standings()
    assert ([row.rank for row in before[1]], points(guest.player)) == ([1, 2], {})
    assert not follow_up.follow_some()
    assert (session.result(), guest.standings()) == before
    assert (points(guest.player), len(places())) == (ONE_WIN, 2)


def test_a_batch_that_dies_halfway_is_done_whole_by_a_job(guest, clock):
    win(guest, clock)
    outage = mock.patch.object(streaks, "sum_up", side_effect=OperationalError)
    with outage, pytest.raises(OperationalError):
        follow_up.follow_some()
    assert (points(guest.player), places()) == ({}, [])
    do_jobs(follow_up.FollowUpWins.name)
    assert (points(guest.player), len(places())) == (ONE_WIN, 1)
    assert not follow_up.FollowUpWins().due()


def test_a_player_whose_data_fails_holds_up_nobody_else(db, clock, monkeypatch):
    players = [someone(name) for name in "ABCDE"]
    for player in players:
        store_win(player, DAY)
    faulty = players.pop(1)
    with monkeypatch.context() as patch:
        patch.setattr(streaks, "sum_up", lambda ids: 1 / (faulty.pk not in ids))
        logged = mock.Mock()
        patch.setattr(follow_up.logger, "exception", logged)
        assert not follow_up.follow_some()  # Or it would be tried without a pause.
        assert [call.args[1] for call in logged.call_args_list] == [faulty.pk]
    assert (list(map(points, players)), points(faulty), len(places())) == ([ONE_WIN] * 4, {}, 4)
    do_jobs(follow_up.FollowUpWins.name)
    assert (points(faulty), len(places())) == (ONE_WIN, 5)


def test_a_backlog_is_taken_a_batch_at_a_time(db, clock, monkeypatch):
    monkeypatch.setattr(follow_up, "PLAYERS_AT_ONCE", 2)
    for name in "ABCDE":
        store_win(someone(name), DAY)
    assert (follow_up.follow_some(), len(places())) == (True, 2)
    do_jobs(follow_up.FollowUpWins.name)
    assert len(places()) == 5


def test_a_log_in_before_the_batch_counts_the_win_once(guest, clock):
    account = someone()
    store_days(account, DAY - days.ONE_DAY, 8)
    win(guest, clock)
    lifecycle.merge(guest.player, account)
    follow_up.follow_some()
    assert points(account) == {period: 2 * each for period, each in ONE_WIN.items()}
    assert (Tally.objects.count(), places()) == (4, [(MONDAY, 1, 2)])


@pytest.mark.parametrize("what", ["deletion", "hiding", "moderator"])
def test_a_win_that_is_taken_off_before_the_batch_stays_off(guest, clock, what):
    win(guest, clock)
    if what == "deletion":
        lifecycle.delete(guest.player)
    elif what == "hiding":
        lifecycle.change(guest.player, is_unlisted=True)
    else:
        act(
            browser_of(Player.objects.create_superuser("Mod", "secret")),
            "hide",
            Attempt.objects.get(),
        )
    follow_up.follow_some()
    assert (Tally.objects.count(), Band.objects.count(), places()) == (0, 0, [])


@pytest.mark.parametrize("is_closed_first", [True, False])
def test_sundays_win_counts_in_a_week_that_closes_before_its_batch(guest, clock, is_closed_first):
    clock.move_to(copenhagen("2026-06-14 12:00"))
    guest.start(sunday := date(2026, 6, 14))
    store_days(guest.player, MONDAY, 1, 1, 1)
    win(guest, clock, sunday)
    clock.move_to(copenhagen("2026-06-15 02:00"))
    if is_closed_first:
        close()
    follow_up.follow_some()
    close()
    assert (Rung.objects.get().league, news(guest.player), places()) == (2, ["2"], [])
    assert guest.player.tallies.get(period="2026-W24").wins == 4


@pytest.mark.parametrize("seed", range(3))
def test_adding_wins_leaves_what_deriving_them_would(db, clock, seed):
    chance, players = Random(seed), [someone("Ann"), someone("Bo")]
    firsts = [Standing.RANKED] * 12 + [Standing.NO_CLOCK, Standing.TOO_FAST, Standing.LATE]
    day = date(2025, 12, 10)
    for _ in range(40):
        day += days.ONE_DAY * chance.choice([1] * 14 + [2, 2, 3, 4])
        for player in players:
            if chance.random() < 0.95:
                standing = chance.choice(firsts)
                if standing == Standing.RANKED and player.is_unlisted:
                    standing = Standing.UNLISTED
                score = {"ms": chance.randrange(300_000), "hints": chance.randrange(2)}
                store_win(player, day, standing, is_late=standing == Standing.LATE, **score)
            if chance.random() < 0.2:
                store_win(player, day - days.ONE_DAY * chance.randrange(2), Standing.PRACTICE)
            if chance.random() < 0.04:
                lifecycle.change(player, is_unlisted=not player.is_unlisted)
            if chance.random() < 0.03:  # As an earlier release left it.
                player.tallies.update(last_won=None, length=None, held=None)
        if chance.random() < 0.7:
            follow_up.follow_some()
            for player in players:
                wins = [] if player.is_unlisted else Attempt.objects.wins_of(player.pk)
                derived = tallies.totals_of(wins)
                for period, *row in player.tallies.values_list("period", *tallies.Totals._fields):
                    known = 6 if row[-1] is not None else 3
                    assert tuple(row[:known]) == derived.pop(period)[:known]
                assert not derived


def test_a_batch_reads_no_past_and_takes_no_more_statements_for_more(db, clock, monkeypatch):
    players = [someone(name) for name in "ABCD"]
    for player in players:
        store_days(player, MONDAY, 1, 1)
    monkeypatch.setattr(type(Attempt.objects), "wins_of", None)

    def statements(winners):
        for player in winners:
            store_win(player, DAY)
        with CaptureQueriesContext(connection) as captured:
            follow_up.follow_some()
        return len(captured)

    assert statements(players[:1]) == statements(players[1:])
    assert [points(player)["streak"] for player in players] == [3] * 4


def test_what_waits_is_found_by_its_index(db):
    with CaptureQueriesContext(connection) as captured:
        follow_up.follow_some()
    explain = "EXPLAIN QUERY PLAN"
    if connection.vendor == "postgresql":
        explain = "EXPLAIN"
        sql.change("SET LOCAL enable_seqscan = off")
    assert "wins_to_follow" in str(sql.fetch(f"{explain} {captured[0]['sql']}"))


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has one writer at a time")
@pytest.mark.parametrize("first", ["another worker", "a log-in", "a deletion"])
def test_a_batch_that_waits_for_a_players_lock_reads_afresh(guest, clock, first):
    win(guest, clock)
    player = guest.player
    with ThreadPoolExecutor(1) as other:
        with write(player):
            batch = other.submit(with_connection, follow_up.follow_some)
            eventually(lambda: sql.fetch("SELECT 1 FROM pg_locks WHERE NOT granted"))
            if first == "another worker":
                follow_up.follow_some()
            elif first == "a log-in":
                lifecycle.merge(player, someone())
            else:
                lifecycle.delete(player)
        assert batch.result()  # It didn't find what it came for, so it looks again.
    assert not follow_up.follow_some()
    wanted = [] if first == "a deletion" else [ONE_WIN]
    assert ([points(each) for each in Player.objects.all()], len(places())) == (wanted, len(wanted))
