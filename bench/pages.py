"""How pages grow with the results that are stored."""

import asyncio
from datetime import timedelta
from statistics import median
from time import perf_counter

from django.db.models import F

from bench import history
from bench.figures import Figure
from bench.players import Guest, network, steps_of
from bench.site import Running, Site
from game.models import Game
from leaderboard import days

FETCHES = 25
DAY_PAGES = {"standings": "/leaderboard/", "moves": "/leaderboard/?by=moves", "result": "/daily/"}
RECORD_PAGES = {
    "week": "/leaderboard/week/",
    "month": "/leaderboard/month/",
    "all_time": "/leaderboard/all-time/",
    "my_page": "/me/",
}
REGULARS, DAYS = 50_000, 20


def leaderboard_growth(site: Site) -> list[Figure]:
    """The viewer is last by time and by moves, which is the hardest rank to find."""
    today, (viewer,) = days.today(), history.guests(1)
    history.results(today, history.guests(9_999))
    history.derive()
    server = site.serve()
    asyncio.run(_win_badly(server, viewer.token))
    few = asyncio.run(_times(server, viewer.token, DAY_PAGES, 'data-rank="10000"'))
    history.results(today, history.guests(90_000))
    history.derive()
    many = asyncio.run(_times(server, viewer.token, DAY_PAGES, 'data-rank="100000"'))
    growth = max(many[page] / few[page] for page in DAY_PAGES)
    return [
        Figure(
            "leaderboard_growth",
            "Page with own rank, 100,000 ÷ 10,000 results, worst",
            "",
            growth,
            3,
        ),
        *(
            Figure(f"{page}_ms_at_{count}", f"  {path} at {count:,}", "ms", times[page])
            for page, path in DAY_PAGES.items()
            for count, times in ((10_000, few), (100_000, many))
        ),
    ]


async def _win_badly(server: Running, token: str) -> None:
    async with network(server) as session:
        guest = Guest(session, token)
        board = await guest.start_daily(days.today())
        await board.play(*[{"do": "draw"}, {"do": "undo"}] * 300)
        await board.socket.close()
        started = Game.objects.filter(outcome="")
        await started.aupdate(created_at=F("created_at") - timedelta(hours=5))
        await (await guest.sit(board.path)).win(steps_of(history.DAILY_DEAL, history.DAILY_LINE))


def with_a_million_results(site: Site) -> list[Figure]:
    """The viewer has won each day of a year, and is last of the week's regulars."""
    today, regulars, viewer = days.today(), history.guests(REGULARS), history.guests(1)
    for ago in range(DAYS):
        history.results(today - ago * days.ONE_DAY, regulars)
    for ago in range(365):
        history.results(today - ago * days.ONE_DAY, viewer, slower_by_ms=3_600_000)
    history.derive()
    times = asyncio.run(_times(site.serve(), viewer[0].token, RECORD_PAGES, viewer[0].name))
    return [
        Figure(f"{page}_ms", f"{path} with 1,000,000 results", "ms", times[page], 100)
        for page, path in RECORD_PAGES.items()
    ]


async def _times(
    server: Running, token: str, pages: dict[str, str], shows: str
) -> dict[str, float]:
    """Each page's median, in milliseconds."""
    times: dict[str, list[float]] = {page: [] for page in pages}
    async with network(server) as session:
        for page, path in [*pages.items()] * FETCHES:
            began = perf_counter()
            html = await Guest(session, token).fetch(path)
            times[page].append((perf_counter() - began) * 1000)
            if shows not in html:
                raise RuntimeError(f"{path} does not show {shows}.")
    return {page: median(each) for page, each in times.items()}
