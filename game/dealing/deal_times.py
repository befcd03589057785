"""The computers' times on a deal, worked out once and stored."""

from collections.abc import Collection

from game.computers.medal_times import MedalTimes, medal_times
from game.dealing import solver_pools
from game.engine.deal import Deal
from game.models import DealTimes
from storage import sql


def stored(deal: str) -> MedalTimes | None:
    return stored_for([deal]).get(deal)


def work_out(deal: str) -> None:
    """Waits for the solver, so it is for a job."""
    if stored(deal) is None:
        times = solver_pools.slow_pool.run_from_thread(medal_times, Deal.parse(deal))
        row = DealTimes(deal=deal, silver_ms=times.silver_ms, gold_ms=times.gold_ms)
        DealTimes.objects.bulk_create([row], ignore_conflicts=True)


def stored_for(deals: Collection[str]) -> dict[str, MedalTimes]:
    """Written out, since every start screen and every win of the daily asks."""
    if not deals:
        return {}
    blanks = ", ".join(["%s"] * len(deals))
    statement = f"SELECT deal, silver_ms, gold_ms FROM game_dealtimes WHERE deal IN ({blanks})"
    return {deal: MedalTimes(*times) for deal, *times in sql.fetch(statement, *deals)}
