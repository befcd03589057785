"""How long a restore stops play."""

import asyncio
from contextlib import suppress
from itertools import pairwise
from random import Random
from time import perf_counter

from aiohttp import ClientError
from django.conf import settings
from django.db import connection, transaction

from bench.harness import seeding
from bench.harness.clients import Guest, network
from bench.harness.figures import Figure
from bench.harness.servers import Running, Site
from game.coaching import Assess
from game.models import Game
from game.play import log, packing
from game.solver.coach import assess
from leaderboard.dailies import days
from storage.clock import to_ms
from tests.support.logs import ordinary_rows
from tests.support.server import COMMAND, ROOT, clean_environment

PLAYERS, DAYS = 20_000, 10
PAUSE_S = 0.05


def during_play(site: Site) -> list[Figure]:
    winners = seeding.guests(PLAYERS)
    for ago in range(DAYS, 0, -1):
        seeding.results(days.today() - ago * days.ONE_DAY, winners)
    seeding.derive()
    _give_all_a_log_and_an_assessment()
    seeding.deal_daily(days.today())
    return asyncio.run(_restore(site.serve()))


@transaction.atomic
def _give_all_a_log_and_an_assessment() -> None:
    """The same for each, which takes the same room as their own would."""
    game = Game.objects.earliest("pk")
    rows = ordinary_rows(game.pk, to_ms(game.created_at), Random(13))
    log.append_all(rows)
    Assess().store(game.key, assess(game.first_state(), log.actions(game)))
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO game_packedlog (game_id, data) SELECT id, %s FROM game_game WHERE id > %s",
            [packing.pack([row[1:] for row in rows]), game.pk],
        )
        cursor.execute(
            "INSERT INTO game_assessment (game_id, skill, luck, marks, version) "
            "SELECT id, skill, luck, marks, version FROM game_game, game_assessment "
            "WHERE id > game_id"
        )


async def _restore(server: Running) -> list[Figure]:
    file = settings.DATA_DIR / "site.backup"
    async with network(server) as session:
        guest, stored_at = Guest(session), [perf_counter()]
        board = await guest.deal(seeding.DAILY_DEAL)
        await _run("backup", str(file))
        began = stored_at[0] = perf_counter()
        restoring = asyncio.create_task(_run("restore", str(file)))
        has_ended = False
        while not has_ended:
            was_done = restoring.done()
            with suppress(RuntimeError, TypeError, ClientError):  # The socket has been closed.
                board = await guest.sit(board.path) if board.socket.closed else board
                await board.play({"do": "stock"})
                stored_at.append(perf_counter())
                has_ended = was_done
            await asyncio.sleep(PAUSE_S)
            if perf_counter() > began + 1800:
                raise RuntimeError("Play never went on.")
        await restoring
    stop = max(later - earlier for earlier, later in pairwise(stored_at))
    return [
        Figure("restore_stop_s", f"Restoring {PLAYERS * DAYS:,} games stops play", "s", stop, 15),
        Figure("restore_s", "  the whole command", "s", stored_at[-1] - began),
        Figure("restore_mb", "  the backup", "MB", file.stat().st_size / 10**6),
    ]


async def _run(*arguments: str) -> None:
    environment = clean_environment(PYRAMIDE_DATA_DIR=str(settings.DATA_DIR))
    process = await asyncio.create_subprocess_exec(
        *COMMAND, *arguments, cwd=ROOT, env=environment, stdout=asyncio.subprocess.DEVNULL
    )
    if await process.wait():
        raise RuntimeError(f"`{arguments[0]}` failed.")
