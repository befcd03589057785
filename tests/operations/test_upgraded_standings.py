"""What an upgrade or a restore does to the days' places and the leagues."""

import re
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from leaderboard.dailies import days
from tests.support.deals import QUICK
from tests.support.leagues import league_in
from tests.support.markup import listed
from tests.support.stored import query
from tests.support.stored_sites import SITES, succeed, unpack
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("on_postgresql", [False, True])
def test_a_closed_day_keeps_its_places_and_an_open_one_those_no_faster_than_gold(
    serve, request, tmp_path, on_postgresql
):
    settings = request.getfixturevalue("services") if on_postgresql else {}
    succeed(tmp_path, "restore", unpack(SITES[12], tmp_path / "file"), **settings)
    succeed(tmp_path, "migrate", "leaderboard", "0011", **settings)
    site, today = SimpleNamespace(folder=tmp_path, settings=settings), days.today()
    query(site, "UPDATE leaderboard_attempt SET is_confirmed = FALSE")
    query(site, f"INSERT INTO leaderboard_daily VALUES ('{today}', '{QUICK}')")
    # Gold is 36 s. Player 4 is confirmed, and the job finds that player 3's fresh wins now suffice.
    for player, ms in ((1, 35_999), (3, 21_000), (4, 20_000), (10, 36_000)):
        query(
            site,
            f"""INSERT INTO leaderboard_attempt (daily_id, player_id, game_id, standing,
                finished_at, ms, moves, hints, undos, is_counted, is_confirmed)
            SELECT '{today}', {player}, MIN(id), 'ranked', '{today} 12:00:00', {ms}, 16, 0, 0, TRUE,
                {player == 4}
            FROM game_game WHERE id NOT IN (SELECT game_id FROM leaderboard_attempt)""",
        )
    server = serve(folder=tmp_path, **settings)

    def places(address):
        return [(row.rank, row.ms) for row in listed(server.get(f"/leaderboard/{address}").text)]

    assert places("2026-12-25/?confirmed=1") == [(1, 5144), (2, 25_569)]
    is_waiting = "SELECT 1 FROM storage_job WHERE task = 'time past dailies'"
    eventually(lambda: not query(server, is_waiting), patience=120)
    assert places(f"{today}/?confirmed=1") == [(1, 20_000), (2, 21_000), (3, 36_000)]
    sums = "SELECT SUM(results), SUM(confirmed_results), SUM(clean_confirmed_results)"
    counted = f'{sums} FROM leaderboard_band GROUP BY daily_id, "by" ORDER BY daily_id'
    assert query(server, counted) == [(2, 2, 1)] * 2 + [(4, 3, 3)] * 2


def test_leagues_begin_with_the_week_of_the_upgrade(serve, visit, tmp_path):
    today, dump = days.today(), tmp_path / "dump.sql"
    dump.write_text(SITES[0].read_text("utf-8").replace("2026-12-25", str(today)), "utf-8")
    unpack(dump, tmp_path / "pyramidekabale.sqlite3")
    server = serve(folder=tmp_path)
    page = visit(server).get
    eventually(
        lambda: page("/leaderboard/league/").text.count('data-beaten="1"') == 2, patience=120
    )
    for (since,) in query(server, "SELECT since FROM leaderboard_rung"):
        assert str(today - 8 * days.ONE_DAY) < str(since) <= str(today)


BEFORE_THE_CLOSE = """
    UPDATE leaderboard_rung SET league = 1, since = '2026-12-21', checked = '2026-12-21';
    UPDATE players_player SET notices = '[]';
    DELETE FROM storage_heartbeat; -- Or the job would wait five minutes for a steady clock.
"""
BEFORE_LEAGUES = """
    DROP TABLE leaderboard_rung; DROP TABLE leaderboard_leaguerow; DROP TABLE leaderboard_leaguetie;
    DELETE FROM django_migrations WHERE name = '0013_leagues';
"""


@pytest.mark.parametrize(("older", "league"), [("", 5), (BEFORE_LEAGUES, 1)], ids=["new", "old"])
def test_a_restored_week_is_closed_unless_its_backup_had_no_leagues(
    serve, visit, tmp_path, older, league
):
    backup = unpack(SITES[13], tmp_path / "file")
    with closing(sqlite3.connect(backup)) as database:
        database.executescript(BEFORE_THE_CLOSE + older)
    succeed(tmp_path, "restore", backup)
    server = serve(folder=tmp_path)
    is_waiting = "SELECT 1 FROM leaderboard_rung WHERE checked < '2026-12-28'"
    eventually(lambda: not query(server, is_waiting), patience=120)
    welcome = (liv := visit(server)).log_in("Liv").text
    assert re.findall(r'data-promotion="(\d)"', welcome) == ["5"] * (league == 5)
    page = liv.get("/leaderboard/league/").text
    assert (league_in(page), "data-promotion" in page) == (league, False)
