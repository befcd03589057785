"""What is worked out once for a deal: its shortest win (par) and the computers' times."""

from collections import Counter
from collections.abc import Collection
from functools import lru_cache

from game.computers import Times, ladder_times
from game.dealing import solver_pools
from game.engine.deal import Deal
from game.engine.position import Position
from game.models import DealTimes, Game, Outcome, Solution
from game.solver.solution import best_line
from game.solver.verdict import can_win
from realtime import limits
from realtime.hub import hub
from storage import jobs, sql


class FindPar(jobs.Task):
    name = "par"
    queue = jobs.Queue.SOLVER

    def work(self, argument: str) -> Solution:
        line, is_shortest = solver_pools.slow_pool.run_from_thread(best_line, Deal.parse(argument))
        par = len(line) if line and is_shortest else None
        return Solution(deal=argument, line=" ".join(map(str, line)), par=par)

    def store(self, argument: str, result: Solution) -> None:
        Solution.objects.bulk_create([result], ignore_conflicts=True)
        hub.publish_from_thread(topic(argument))


def topic(deal: str) -> str:
    """Announces that the deal's solution is stored."""
    return f"solved:{deal}"


def stored(deal: str) -> Solution | None:
    return Solution.objects.filter(deal=deal).first()


def request(deal: str, player_id: int | None = None) -> Solution | None:
    """The deal's solution. If it isn't stored, queues the job and returns None."""
    if (solution := stored(deal)) is None and not jobs.is_waiting(FindPar, deal):
        _check_share(player_id)
        limits.SOLVER_JOBS.spend()
        jobs.enqueue(FindPar, deal, player_id)
    return solution


def _check_share(player_id: int | None) -> None:
    """A full queue refuses only those who have their equal share of it, and nobody's first job."""
    players = jobs.waiting_in(FindPar.queue).values_list("player", flat=True)
    waiting: Counter[int | None] = Counter(players)
    if own := waiting[player_id]:
        limits.PAR_QUEUE.check(min(waiting.total() + 1, (own + 1) * len(waiting)))


def was_hopeless(game: Game) -> bool | None:
    """Whether the deal could never be won, or None if the solver is too busy. May block on it."""
    if game.outcome == Outcome.WON or game.against_the_clock:  # A ranked deal can always be won.
        return False
    if solution := stored(game.deal):
        return not solution.line
    try:
        return not _can_be_won(game.deal)
    except limits.OverLimit:
        return None


@lru_cache(maxsize=256)
def _can_be_won(deal: str) -> bool:
    limits.SOLVER_JOBS.spend()
    return solver_pools.pool.run_from_thread(can_win, Position.dealt(Deal.parse(deal)))


def times_of(deal: str) -> Times | None:
    return times_by_deal([deal]).get(deal)


def work_out_times(deal: str) -> None:
    """Stores the times if they are missing. Blocks on the solver, so call it from a job."""
    if times_of(deal) is None:
        store_times(deal, solver_pools.slow_pool.run_from_thread(ladder_times, Deal.parse(deal)))


def store_times(deal: str, times: Times) -> None:
    DealTimes.objects.bulk_create([DealTimes(deal=deal, **times._asdict())], ignore_conflicts=True)


def times_by_deal(deals: Collection[str]) -> dict[str, Times]:
    """In plain SQL for speed, since every start screen and every win of the daily asks."""
    if not deals:
        return {}
    columns, blanks = ", ".join(Times._fields), ", ".join(["%s"] * len(deals))
    statement = f"SELECT deal, {columns} FROM game_dealtimes WHERE deal IN ({blanks})"
    return {deal: Times(*times) for deal, *times in sql.fetch(statement, *deals)}
