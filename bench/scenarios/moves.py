"""What one move costs."""

import asyncio
from itertools import chain
from statistics import mean, median
from time import perf_counter

from aiohttp import ClientSession, ClientWebSocketResponse

from bench.harness import seeding
from bench.harness.clients import (
    Board,
    Guest,
    Step,
    a_few_at_a_time,
    message,
    network,
    require_won,
    steps_of,
)
from bench.harness.figures import Figure
from bench.harness.servers import Running, Site
from leaderboard.dailies import days
from tests.support.deals import WINNABLE

SOCKETS = 200
ROUNDS = 5


def cpu_per_move(site: Site) -> list[Figure]:
    seeding.deal_daily(days.today())
    return asyncio.run(_against_echo(site.serve(), site.serve_echo()))


async def _against_echo(server: Running, echo: Running) -> list[Figure]:
    # Of about one length, so that all the sockets stay busy to the end.
    deals = [known for known in WINNABLE if 55 <= known["par"] <= 61]
    games = [deals[number % len(deals)] for number in range(SOCKETS)]
    scripts = [steps_of(game["deal"], " ".join(game["line"])) for game in games]
    count = sum(map(len, scripts))
    rounds = []
    async with network(server) as ours, network(echo) as theirs:
        for _ in range(1 + ROUNDS):  # In turn, so that a busy moment can't favour either.
            boards = await a_few_at_a_time(lambda game: Guest(ours).deal(game["deal"]), games)
            began = server.cpu_seconds()
            sizes = await asyncio.gather(*map(_win, boards, scripts))
            moving = server.cpu_seconds() - began
            await asyncio.gather(*(board.socket.close() for board in boards))
            rounds.append((moving, await _echoing(echo, theirs, scripts)))
    moves, echoes = zip(*rounds[1:], strict=True)  # The first warms both up.
    ratio = mean(moves) / mean(echoes)
    return [
        Figure("move_cpu_vs_echo", "Server CPU per move ÷ per echo, 200 sockets", "", ratio),
        Figure("move_cpu_us", "  per move of a whole free game", "µs", mean(moves) / count * 1e6),
        Figure("echo_cpu_us", "  per echo", "µs", mean(echoes) / count * 1e6),
        Figure("bytes_per_move", "  answer to a move, on average", "B", mean(chain(*sizes))),
        Figure("median_bytes", "  and the median", "B", median(chain(*sizes)), 600),
    ]


async def _win(board: Board, steps: list[Step]) -> list[int]:
    frames = [await board.play(step) for step in steps]
    require_won(frames[-1])
    return [len(frame.encode()) for frame in frames]


async def _echoing(echo: Running, session: ClientSession, scripts: list[list[Step]]) -> float:
    async def repeat(socket: ClientWebSocketResponse, steps: list[Step]) -> None:
        for counter, step in enumerate(steps, start=1):
            await socket.send_str(text := message(step, counter))
            if await socket.receive_str() != text:
                raise RuntimeError("The echo was wrong.")

    sockets = await a_few_at_a_time(lambda _: Guest(session).connect("/"), scripts)
    began = echo.cpu_seconds()
    await asyncio.gather(*map(repeat, sockets, scripts))
    spent = echo.cpu_seconds() - began
    await asyncio.gather(*(socket.close() for socket in sockets))
    return spent


def long_game(site: Site) -> list[Figure]:
    seeding.deal_daily(days.today())
    return asyncio.run(_long_against_short(site.serve()))


async def _long_against_short(server: Running) -> list[Figure]:
    figures = []
    async with network(server) as session:
        for length in (50, 5000):
            moves, reconnects = [], []
            for _ in range(3):
                guest = Guest(session)
                board = await guest.deal(seeding.DAILY_DEAL)
                # Round and round the stock, so that there is all of it to undo.
                await board.play(*[{"do": "stock"}] * (length - 20))
                for _ in range(20):
                    began = perf_counter()
                    await board.play({"do": "stock"})
                    moves.append(perf_counter() - began)
                for _ in range(5):
                    await board.socket.close()
                    began = perf_counter()
                    board = await guest.sit(board.path)
                    reconnects.append(perf_counter() - began)
            for name, times in (("move", moves), ("reconnect", reconnects)):
                label = f"A {name} in a game of {length:,} moves"
                figures.append(Figure(f"{name}_ms_at_{length}", label, "ms", median(times) * 1000))
    return figures
