"""Regulars win the daily for some days, and the database is measured before and after packing."""

from datetime import date, timedelta
from random import Random

import time_machine
from django.db import connection, transaction
from django.db.models import Max
from django.db.models.functions import Length

from bench.harness import seeding
from bench.harness.figures import Figure
from bench.harness.servers import Site
from game.coaching import Assess
from game.engine.moves import parse_action
from game.engine.view import View
from game.models import Game, LogRow, PackedLog
from game.play import log, packing
from game.solver.coach import assess
from leaderboard import follow_up
from leaderboard.dailies import attempts, days
from players.models import Player
from storage import sql
from storage.clock import to_ms
from storage.models import Job
from tests.support.logs import ordinary_rows

PLAYERS, DAYS = 100, 14
_chance = Random(13)


def bytes_per_daily(_site: Site) -> list[Figure]:
    seeding.guests(PLAYERS)
    empty = _bytes_in_use()
    for ago in range(DAYS + 1, 1, -1):
        _win_together(days.today() - ago * days.ONE_DAY)
    Job.objects.all().delete()
    played = _bytes_in_use()
    _assess_all()
    in_rows = _bytes_in_use()
    while packing.pack_some():
        pass
    sizes = {
        "daily_in_rows": ("A daily in all tables and indexes, its log in rows", in_rows - empty),
        "daily_packed": ("The same, its log packed", _bytes_in_use() - empty),
        "assessment": ("  of which the coach's assessment", in_rows - played),
    }
    largest = PackedLog.objects.aggregate(most=Max(Length("data")))["most"]
    return [
        *(Figure(key, label, "B", size / (PLAYERS * DAYS)) for key, (label, size) in sizes.items()),
        Figure("packed_log", "The largest packed log", "B", largest, 1500),
    ]


def _win_together(day: date) -> None:
    seeding.deal_daily(day)
    with time_machine.travel((days.opens_at(day) + timedelta(hours=12)).timestamp()):
        games = [attempts.start(player, day).game for player in Player.objects.all()]
        logs = [ordinary_rows(game.pk, to_ms(game.created_at), _chance) for game in games]
        for turn in zip(*(rows[:-1] for rows in logs), strict=True):
            log.append_all(list(turn))
        for game, rows in zip(games, logs, strict=True):
            _end(game, rows)
        while follow_up.follow_some():
            pass


def _end(game: Game, rows: list[log.Row]) -> None:
    state, credit_ms = game.first_state(), 0
    for row in rows:
        credit_ms += row.credit_ms
        state = state.after(parse_action(row.action), row.at_ms - credit_ms)
    view = View.of(state, rows[-1].at_ms - credit_ms)
    log.append_ending(rows[-1], view, game.player_id, credit_ms)


@transaction.atomic
def _assess_all() -> None:
    """The games are alike, so one report does for all."""
    game = Game.objects.earliest("pk")
    report = assess(game.first_state(), log.actions(game))
    for key in Game.objects.values_list("key", flat=True):
        Assess().store(key, report)


def _bytes_in_use() -> int:
    """Leaves out the space that deleted jobs and rows of logs have freed, since it is reused."""
    if connection.vendor == "sqlite":
        pages, free, size = (
            sql.fetch(f"PRAGMA {name}")[0][0]
            for name in ("page_count", "freelist_count", "page_size")
        )
        return int((pages - free) * size)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM FULL storage_job")
        if not LogRow.objects.exists():
            cursor.execute("VACUUM FULL game_logrow")
        cursor.execute("VACUUM")
    tables = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"
    return int(sql.fetch(tables)[0][0])
