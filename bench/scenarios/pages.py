"""How pages grow with the results that are stored."""

import asyncio
import secrets
from statistics import median
from time import perf_counter
from typing import NamedTuple

from aiohttp import ClientSession
from django.conf import settings
from django.db.models import Q
from django.test import Client

from bench.harness import seeding
from bench.harness.clients import Guest, network
from bench.harness.figures import Figure
from bench.harness.servers import Running, Site
from game.engine.moves import parse_move
from game.play import log
from leaderboard.dailies import days
from leaderboard.models import Attempt, Band
from players.models import Player

FETCHES = 75
# The two sizes can't take turns, so each takes turns with a page that doesn't grow.
YARDSTICK = "/settings/"
DAY_PAGES = {
    "standings": ("/leaderboard/", "ms"),
    "moves": ("/leaderboard/?by=moves", "moves"),
    "result": ("/daily/", "ms"),
    "provisional": ("/leaderboard/?page=1", ""),
    "league": ("/leaderboard/league/", "ms"),
}
LISTS = {
    "week": "/leaderboard/week/",
    "month": "/leaderboard/month/",
    "all_time": "/leaderboard/all-time/",
}
ONE_COPIED_IN = 20
REGULARS, DAYS = 50_000, 20


class Visit(NamedTuple):
    path: str
    token: str
    shows: str
    log_in: str = ""  # A session cookie.


def leaderboard_growth(site: Site) -> list[Figure]:
    seeding.deal_daily(days.today())
    server, tokens, times = site.serve(), dict[int, str](), {}
    for count in (10_000, 100_000):
        winners = seeding.guests(count - len(tokens))
        tokens |= {winner.player_id: winner.token for winner in winners}
        copiers = winners[: len(winners) // ONE_COPIED_IN]
        seeding.results(days.today(), copiers, are_copied=True)
        seeding.results(days.today(), winners[len(copiers) :])
        seeding.enter_leagues(winners)
        seeding.derive()
        visits = {
            page: Visit(path, tokens[_hardest_to_rank(by)] if by else copiers[0].token, " data-me")
            for page, (path, by) in DAY_PAGES.items()
        }
        visits[YARDSTICK] = Visit(YARDSTICK, copiers[0].token, "<form")
        times[count] = asyncio.run(_times(server, visits))
    ratios = {page: times[100_000][page] / times[10_000][page] for page in visits}
    growth = max(ratios[page] for page in DAY_PAGES) / ratios[YARDSTICK]
    label = "Page with own rank, 100,000 ÷ 10,000 results, worst"
    return [
        Figure("leaderboard_growth", label, "", growth, 1.5),
        *(
            Figure(f"{page}_ms_at_{count}", f"  {path} at {count:,}", "ms", times[count][page])
            for page, (path, _) in DAY_PAGES.items()
            for count in times
        ),
    ]


def _hardest_to_rank(by: str) -> int:
    """The player who is last in the fullest band. Their game gets the moves that won it."""
    start = Band.objects.filter(by=by).latest("confirmed_results").start
    width = 1 if by == "moves" else 1000
    in_band = Q((f"{by}__range", (start, start + width - 1)))
    attempt = Attempt.objects.filter(in_band, is_confirmed=True).latest("ms")
    if not log.read(attempt.game):
        log.begin_with(attempt.game, list(map(parse_move, seeding.DAILY_LINE.split())))
    return attempt.player_id


def with_a_million_results(site: Site) -> list[Figure]:
    """The lists as their last player sees them, My page after a year of wins, and the overview."""
    today, regulars = days.today(), seeding.guests(REGULARS)
    veteran, newcomer = seeding.guests(2)
    for ago in reversed(range(365)):
        seeding.results(today - ago * days.ONE_DAY, [*regulars * (ago < DAYS), veteran])
    seeding.results(today, [newcomer], slower_by_ms=3_600_000)
    seeding.derive()
    visits = {page: Visit(path, newcomer.token, " data-me") for page, path in LISTS.items()}
    visits["my_page"] = Visit("/me/", veteran.token, "<dd>365</dd>")
    visits["overview"] = Visit("/admin/", "", f"<td>{REGULARS + 2}</td>", _admins_cookie())
    times = asyncio.run(_times(site.serve(), visits))
    targets = dict.fromkeys(visits, 100) | {"overview": 200}
    return [
        Figure(f"{page}_ms", f"{visit.path} with 1,000,000 results", "ms", times[page], most)
        for (page, visit), most in zip(visits.items(), targets.values(), strict=True)
    ]


def _admins_cookie() -> str:
    browser = Client()
    browser.force_login(Player.objects.create_superuser("Vagten", secrets.token_hex()))
    return f"{settings.SESSION_COOKIE_NAME}={browser.session.session_key}"


async def _times(server: Running, visits: dict[str, Visit]) -> dict[str, float]:
    """Each page's median, in milliseconds."""
    times: dict[str, list[float]] = {page: [] for page in visits}
    async with network(server) as session:
        for page, visit in [*visits.items()] * FETCHES:
            began = perf_counter()
            html = await _fetch(session, visit)
            times[page].append((perf_counter() - began) * 1000)
            if visit.shows not in html:
                raise RuntimeError(f"{visit.path} does not show {visit.shows}.")
    return {page: median(each) for page, each in times.items()}


async def _fetch(session: ClientSession, visit: Visit) -> str:
    if not visit.log_in:
        return await Guest(session, visit.token).fetch(visit.path)
    async with session.get(visit.path, headers={"Cookie": visit.log_in}) as response:
        return await response.text()
