"""The computers' times on a deal, worked out once and stored."""

from collections.abc import Iterable

from game.computers.medal_times import MedalTimes, medal_times
from game.dealing import solver_pools
from game.engine.deal import Deal
from game.models import DealTimes


def stored(deal: str) -> MedalTimes | None:
    return stored_for([deal]).get(deal)


def work_out(deal: str) -> None:
    """Waits for the solver, so it is for a job."""
    if stored(deal) is None:
        times = solver_pools.slow_pool.run_from_thread(medal_times, Deal.parse(deal))
        row = DealTimes(deal=deal, silver_ms=times.silver_ms, gold_ms=times.gold_ms)
        DealTimes.objects.bulk_create([row], ignore_conflicts=True)


def stored_for(deals: Iterable[str]) -> dict[str, MedalTimes]:
    rows = DealTimes.objects.filter(deal__in=deals).values_list("deal", *MedalTimes._fields)
    return {deal: MedalTimes(*times) for deal, *times in rows}
