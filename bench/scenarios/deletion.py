"""How long other players' moves wait while a lot is deleted, or changes hands."""

import asyncio
import subprocess
from collections.abc import Awaitable, Callable
from datetime import date
from functools import partial
from time import perf_counter

from aiohttp import ClientSession
from django.db import connection
from django.utils import timezone

from bench.harness import seeding
from bench.harness.clients import Board, Guest, network
from bench.harness.figures import Figure
from bench.harness.servers import Running, Site
from game import free_play
from game.models import Game, Outcome, PackedLog
from leaderboard.dailies import days
from leaderboard.dailies.attempts import RANKED_MODE
from leaderboard.models import Attempt, Daily, Standing
from players.models import Player
from races.models import MODE as RACE_MODE
from races.models import Race, Racer
from tests.support.bot import PASSWORD
from tests.support.server import COMMAND

GAMES, GUESTS = 10_000, 5000
DAILIES, RACES, UNFINISHED, LONGEST = 365, 1000, 1000, 10  # Among the games.
MOVERS, MOVE_EVERY_S = 8, 0.1
PATIENCE_S = 900


def beside_play(site: Site) -> list[Figure]:
    leaver, newcomer, *abandoned = seeding.guests(2 + GUESTS)
    seeding.deal_daily(days.today())
    dailies = Daily.objects.bulk_create(
        Daily(days.today() - (2 + back) * days.ONE_DAY, seeding.DAILY_DEAL)
        for back in range(DAILIES)
    )
    for each in (leaver, newcomer):
        _store_games(each, dailies)
    seeding.unfinished_games((each, seeding.DAILY_DEAL, ["draw"] * 20) for each in abandoned)
    Player.objects.filter(pk__gte=abandoned[0].player_id).update(last_seen=date(2020, 1, 1))
    Player.objects.create_user("Inge", PASSWORD)
    seeding.derive()
    return asyncio.run(_measure(site.serve(), leaver, newcomer))


def _store_games(player: seeding.Returning, dailies: list[Daily]) -> None:
    lines = [["draw"] * 20] * UNFINISHED + [["draw"] * 10_000] * LONGEST
    seeding.unfinished_games((player, seeding.DAILY_DEAL, line) for line in lines)
    won = {"outcome": Outcome.WON, "ended_at": timezone.now(), "moves": 70, "pack_after": None}
    modes = [RACE_MODE] * RACES + [RANKED_MODE] * DAILIES
    modes += [free_play.MODE] * (GAMES - len(modes) - len(lines))
    games = Game.objects.bulk_create(
        Game(player_id=player.player_id, mode=mode, deal=seeding.DAILY_DEAL, **won)
        for mode in modes
    )
    PackedLog.objects.bulk_create(PackedLog(game=game, data=bytes(400)) for game in games)
    races = Race.objects.bulk_create(
        Race(deal=seeding.DAILY_DEAL, starts_at=timezone.now(), is_over=True) for _ in range(RACES)
    )
    Racer.objects.bulk_create(
        Racer(race=race, game=game, place=1) for race, game in zip(races, games, strict=False)
    )
    result = {"player_id": player.player_id, "standing": Standing.RANKED, "ms": 90_000, "moves": 70}
    result["is_confirmed"] = True
    Attempt.objects.bulk_create(
        Attempt(daily=daily, game=game, finished_at=days.opens_at(daily.day), **result)
        for daily, game in zip(dailies, games[RACES:], strict=False)
    )


async def _measure(
    server: Running, leaver: seeding.Returning, newcomer: seeding.Returning
) -> list[Figure]:
    async with network(server) as session:

        async def delete() -> None:
            await Guest(session, leaver.token).post("/privacy/delete/")
            async with asyncio.timeout(PATIENCE_S):
                while await asyncio.to_thread(_exists, leaver):  # noqa: ASYNC110
                    await asyncio.sleep(0.5)

        async def log_in() -> None:
            guest = Guest(session, newcomer.token)
            await guest.post("/accounts/login/", login="Inge", password=PASSWORD)
            if await asyncio.to_thread(_exists, newcomer):
                raise RuntimeError("The guest was not merged.")

        async def prune() -> None:
            run = partial(subprocess.run, check=True, capture_output=True, timeout=PATIENCE_S)
            await asyncio.to_thread(run, [*COMMAND, "prune"])

        return [
            *await _longest_wait(session, "delete", "deleting a player's 10,000 games", delete),
            *await _longest_wait(session, "log_in", "a guest with as many logs in", log_in, None),
            *await _longest_wait(session, "prune", "pruning 5,000 guests", prune),
        ]


def _exists(player: seeding.Returning) -> bool:
    try:
        return Player.objects.filter(pk=player.player_id).exists()
    finally:
        connection.close()


async def _longest_wait(
    session: ClientSession,
    key: str,
    label: str,
    work: Callable[[], Awaitable[object]],
    target: float | None = 0.5,
) -> list[Figure]:
    boards = [await Guest(session).deal(seeding.DAILY_DEAL) for _ in range(MOVERS)]
    began, working = perf_counter(), asyncio.ensure_future(work())

    async def move(board: Board) -> float:
        longest = 0.0
        while not working.done():
            sent = perf_counter()
            await board.play({"do": "undo" if board.sent % 2 else "draw"})
            longest = max(longest, perf_counter() - sent)
            await asyncio.sleep(MOVE_EVERY_S)
        await board.socket.close()
        return longest

    waits = await asyncio.gather(*map(move, boards))
    await working
    return [
        Figure(f"{key}_wait_s", f"Slowest move, {label}", "s", max(waits), target),
        Figure(f"{key}_s", "  which took", "s", perf_counter() - began),
    ]
