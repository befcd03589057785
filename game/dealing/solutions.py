"""Par: each deal's shortest win, worked out by a job and stored once."""

from collections import Counter

from game.dealing import solver_pools
from game.engine.deal import Deal
from game.models import Solution
from game.solver.solution import best_line
from realtime import limits
from realtime.hub import hub
from storage import jobs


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
    """Never waits: None means that it is on its way."""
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
