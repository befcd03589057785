"""A site's database, read and written from outside, whichever kind it is."""

import sqlite3
from contextlib import closing

import psycopg

from leaderboard.dailies import days
from tests.support.deals import QUICK, QUICK_LINE, TIMES
from tests.support.server import run_command
from tests.support.waiting import eventually


def query(server, sql):
    if url := server.settings.get("DATABASE_URL"):
        connection = psycopg.connect(url, autocommit=True)
    else:
        connection = sqlite3.connect(server.folder / "pyramidekabale.sqlite3", isolation_level=None)
    with closing(connection):
        cursor = connection.execute(sql)
        return cursor.fetchall() if cursor.description else None


def command(server, *arguments):
    result = run_command(server.folder, *arguments, **server.settings)
    assert result.returncode == 0, result.stderr.decode()


def backed_up(server, **settings):
    """Restarts it with daily backups on, and returns the one that it then makes."""
    server.stop()
    server.settings |= {"PYRAMIDE_BACKUPS_KEPT": "7"} | settings
    server.start()
    done = "SELECT 1 FROM storage_chore WHERE name = 'backup' AND done_at IS NOT NULL"
    eventually(lambda: query(server, done), patience=300)  # Its process has low priority.
    folder = server.folder / server.settings.get("PYRAMIDE_BACKUP_DIR", "daily-backups")
    return max(folder.iterdir(), key=lambda path: path.stat().st_mtime)


def deal_quick_daily(server):
    """With its times, or the server would start a solver to work them out."""
    times = f"game_dealtimes (deal, {', '.join(TIMES._fields)}) VALUES {(QUICK, *TIMES)}"
    query(server, f"INSERT INTO {times} ON CONFLICT DO NOTHING")
    values = f"'{days.today()}', '{QUICK}'"
    query(server, f"INSERT INTO leaderboard_daily VALUES ({values}) ON CONFLICT DO NOTHING")


def ready_to_win(bot):
    """A board of today's daily, begun long ago and one move (`p0`) from a ranked win."""
    deal_quick_daily(bot.server)
    path = bot.start_daily().path
    begun = days.opens_at(days.today() - days.ONE_DAY).strftime("%Y-%m-%d %H:%M:%S")
    key = path.split("/")[-2]
    query(bot.server, f"UPDATE game_game SET created_at = '{begun}' WHERE key = '{key}'")
    return bot.sit(path).play(*QUICK_LINE[:-1])
