"""What players cost in memory, while they are here and after they have gone."""

import asyncio
from itertools import cycle

from bench import history
from bench.figures import Figure
from bench.players import Board, Guest, a_few_at_a_time, network, steps_of
from bench.site import Running, Site
from leaderboard.dailies import days
from tests.support.deals import WINNABLE

SOCKETS = 10_000
WARM_UP = 200
MOVES_MADE = 30
GAMES_AT_ONCE = 250
WAVES = 48  # Enough to fill the caches of drawn rows.


def per_socket(site: Site) -> list[Figure]:
    history.deal_daily(days.today())
    guests = history.guests(WARM_UP + SOCKETS)
    games = list(zip(guests, cycle(WINNABLE)))
    paths = history.unfinished_games(
        (guest, known["deal"], known["line"][: MOVES_MADE - 1]) for guest, known in games
    )
    server = site.serve()

    async def measure() -> float:
        async def resume(number: int) -> Board:
            guest, known = games[number]
            board = await Guest(session, guest.token).sit(paths[number])
            await board.play(steps_of(known["deal"], " ".join(known["line"]))[MOVES_MADE - 1])
            idle.append(asyncio.create_task(_listen(board)))
            return board

        idle: list[asyncio.Task[None]] = []
        async with network(server) as session:
            await a_few_at_a_time(resume, range(WARM_UP))
            before = server.kibibytes()
            await a_few_at_a_time(resume, range(WARM_UP, len(games)))
            grown = server.kibibytes() - before
            if any(task.done() for task in idle):
                raise RuntimeError("A socket was closed.")
            for task in idle:
                task.cancel()
        return grown / SOCKETS

    label = "Memory per idle player in mid-game, 10,000 sockets"
    return [Figure("kib_per_socket", label, "KiB", asyncio.run(measure()), 64)]


async def _listen(board: Board) -> None:
    """Until the socket closes. Reading answers its pings, and news of a slow line may come."""
    async for _frame in board.socket:
        pass


def after_many_games(site: Site) -> list[Figure]:
    history.deal_daily(days.today())
    sizes = asyncio.run(_come_and_go(site.serve()))
    return [
        Figure(
            f"mib_after_{games}_games",
            f"Memory after {games:,} dailies have been won",
            "MiB",
            kib / 1024,
        )
        for games, kib in sizes.items()
        if games % 3000 == 0
    ]


async def _come_and_go(server: Running) -> dict[int, float]:
    steps, sizes = steps_of(history.DAILY_DEAL, history.DAILY_LINE), {}
    async with network(server) as session:
        for wave in range(1, WAVES + 1):
            boards = await a_few_at_a_time(
                lambda _: Guest(session).start_daily(), range(GAMES_AT_ONCE)
            )
            await asyncio.gather(*(board.win(steps) for board in boards))
            await asyncio.gather(*(board.socket.close() for board in boards))
            sizes[wave * GAMES_AT_ONCE] = server.kibibytes()
    return sizes
