"""What it costs to open the analysis of a game on a deal of its own."""

import asyncio
from random import Random
from statistics import mean, median

from bench.harness import queues
from bench.harness.browser import Browser
from bench.harness.clients import steps_of
from bench.harness.figures import Figure
from bench.harness.servers import Running, Site
from tests.support import styles
from tests.support.deals import WINNABLE, dealt, played

GAMES = 12


def one_at_a_time(site: Site) -> list[Figure]:
    site.store()
    costs = asyncio.run(_costs(site.serve(), site.stack.players or GAMES))
    pars, reviews = ([1000 * seconds for seconds in each] for each in zip(*costs, strict=True))
    return [
        Figure("analysis_cpu_ms", "CPU for a review, mean", "ms", mean(reviews), most_ratio=0.5),
        Figure("analysis_median_ms", "  median", "ms", median(reviews), most_ratio=0.5),
        Figure("analysis_par_ms", "  not counted: a deal's first, for par, mean", "ms", mean(pars)),
    ]


async def _costs(server: Running, games: int) -> list[tuple[float, float]]:
    """Par is found once for a deal, so someone who made no move has asked for it first."""
    chance, costs = Random(7), []
    for known in WINNABLE[1 : games + 2]:
        deal = known["deal"]
        line = " ".join(map(str, styles.careless(dealt(deal), chance)))
        costs.append((await _cost(server, deal, ""), await _cost(server, deal, line)))
    return costs[1:]  # The first starts the solver's processes.


async def _cost(server: Running, deal: str, line: str) -> float:
    """From the game's last input, which may begin the work, until the analysis is complete."""
    browser, steps = Browser(server.url), steps_of(deal, line)
    if not played(dealt(deal), line.split()).is_won:
        steps = [*steps, {"do": "give-up"}]
    await browser.visit(f"/play/?deal={deal.replace(' ', '+')}")
    table = browser.sit()
    await table.dealt()
    for step in steps[:-1]:
        await table.play(step)
    before = server.cpu_seconds()
    await table.play(steps[-1])
    await browser.visit(await table.review_link())
    await browser.settle()
    await asyncio.to_thread(queues.wait_for_jobs)
    await browser.close()
    return server.cpu_seconds() - before
