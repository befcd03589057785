"""What players cost in memory, while they are here and after they have gone."""

import asyncio
from itertools import cycle

from bench.harness import seeding
from bench.harness.clients import Board, Guest, a_few_at_a_time, network, steps_of
from bench.harness.figures import Figure
from bench.harness.servers import Running, Site
from game.models import Game, LogRow, Outcome
from leaderboard.dailies import days
from tests.support.bot import Bot
from tests.support.deals import ORDINARY, WINNABLE, dealt
from tests.support.long_games import hinted_at_every_move

SOCKETS = 10_000
WARM_UP = 200
MOVES_MADE = 30
GAMES_AT_ONCE = 250
WAVES = 48  # Enough to fill the caches of drawn rows.
HINTS, REVIEWS = 4900, 10


def per_socket(site: Site) -> list[Figure]:
    seeding.deal_daily(days.today())
    guests = seeding.guests(WARM_UP + SOCKETS)
    games = list(zip(guests, cycle(WINNABLE)))
    paths = seeding.unfinished_games(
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
    seeding.deal_daily(days.today())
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
    steps, sizes = steps_of(seeding.DAILY_DEAL, seeding.DAILY_LINE), {}
    async with network(server) as session:
        for wave in range(1, WAVES + 1):
            boards = await a_few_at_a_time(
                lambda _: Guest(session).start_daily(), range(GAMES_AT_ONCE)
            )
            await asyncio.gather(*(board.win(steps) for board in boards))
            await asyncio.gather(*(board.socket.close() for board in boards))
            sizes[wave * GAMES_AT_ONCE] = server.kibibytes()
    return sizes


def after_long_reviews(site: Site) -> list[Figure]:
    server = site.serve()
    bot = Bot(server)
    site.callback(bot.close)

    def review(moves: int) -> float:
        board = bot.deal(ORDINARY).play("draw", "give-up")
        game = Game.objects.get(key=board.path.split("/")[-2], outcome=Outcome.GIVEN_UP)
        first = LogRow.objects.filter(game=game).earliest("index")
        actions = [*hinted_at_every_move(dealt(ORDINARY), moves), "give-up"]
        LogRow.objects.filter(game=game).delete()
        LogRow.objects.bulk_create(
            LogRow(game=game, index=index, action=str(action), at_ms=first.at_ms + index)
            for index, action in enumerate(actions)
        )
        if f'max="{moves}"' not in bot.get(f"{game.get_absolute_url()}review/").text:
            raise RuntimeError("The review was not shown.")
        server.wait_until_idle()
        return server.kibibytes() / 1024

    before = review(50)  # Starts the solver's and the coach's processes, which count too.
    kept = [review(HINTS) - before for _ in range(REVIEWS)]
    label = f"Memory kept by the review of a game with {HINTS:,} hints"
    return [
        Figure("long_review_mib", label, "MiB", kept[0], 40),
        Figure("long_reviews_mib", f"  by {REVIEWS} such reviews", "MiB", kept[-1]),
    ]
