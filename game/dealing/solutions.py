"""What is worked out once for a deal and its rules: the shortest win and the computers' times."""

from collections import Counter
from collections.abc import Collection
from functools import lru_cache

from game.computers import Times, ladder_times
from game.dealing import solver_pools
from game.engine.deal import Deal
from game.engine.position import Position
from game.engine.rules import DANISH, RULES, Rules
from game.models import DealTimes, Game, Outcome, Solution
from game.solver.par import TooHard
from game.solver.solution import best_line
from game.solver.verdict import can_win
from realtime import limits
from realtime.hub import hub
from storage import jobs, sql

# Picks from `game_dealtimes times` in a written-out query. The computers play by no other rules.
DANISH_TIMES = f"times.rules = '{DANISH}'"


class FindPar(jobs.Task):
    name = "par"
    queue = jobs.Queue.SOLVER

    def work(self, argument: str) -> Solution:
        deal, rules = named_by(argument)
        try:
            line, is_shortest = solver_pools.slow_pool.run_from_thread(
                best_line, Deal.parse(deal), rules
            )
        except TooHard:
            return Solution(deal=deal, rules=rules, is_too_hard=True)
        par = len(line) if line and is_shortest else None
        return Solution(deal=deal, rules=rules, line=" ".join(map(str, line)), par=par)

    def store(self, argument: str, result: Solution) -> None:
        Solution.objects.bulk_create([result], ignore_conflicts=True)
        hub.publish_from_thread(topic(result.deal, result.rules))


def name_of(deal: str, rules: Rules) -> str:
    """For a job's argument or an address. A deal alone is Danish, as it was in the release."""
    return deal if rules == DANISH else f"{rules}:{deal}"


def named_by(name: str) -> tuple[str, Rules]:
    """The reverse of `name_of`. Raises KeyError for unknown rules."""
    rules, _, deal = name.rpartition(":")
    return deal, RULES[rules] if rules else DANISH


def topic(deal: str, rules: Rules) -> str:
    """Announces that the deal's solution is stored."""
    return f"solved:{rules}:{deal}"


def stored(deal: str, rules: Rules) -> Solution | None:
    return Solution.objects.filter(deal=deal, rules=rules).first()


def request(deal: str, rules: Rules, player_id: int | None = None) -> Solution | None:
    """The deal's solution. If it isn't stored, queues the job and returns None."""
    job = name_of(deal, rules)
    if (solution := stored(deal, rules)) is None and not jobs.is_waiting(FindPar, job):
        _check_share(player_id)
        limits.SOLVER_JOBS.spend()
        jobs.enqueue(FindPar, job, player_id)
    return solution


def _check_share(player_id: int | None) -> None:
    """A full queue refuses only those who have their equal share of it, and nobody's first job."""
    players = jobs.waiting_in(FindPar.queue).values_list("player", flat=True)
    waiting: Counter[int | None] = Counter(players)
    if own := waiting[player_id]:
        limits.PAR_QUEUE.check(min(waiting.total() + 1, (own + 1) * len(waiting)))


def was_hopeless(game: Game) -> bool | None:
    """Whether the deal could never be won, or None if the solver can't say. May block on it."""
    if game.outcome == Outcome.WON or game.against_the_clock:  # A ranked deal can always be won.
        return False
    if solution := stored(game.deal, game.rules):
        return None if solution.is_too_hard else not solution.line
    try:
        return _is_hopeless(game.deal, game.rules)
    except limits.OverLimit:
        return None


@lru_cache(maxsize=256)
def _is_hopeless(deal: str, rules: Rules) -> bool | None:
    limits.SOLVER_JOBS.spend()
    start = Position.dealt(Deal.parse(deal), rules)
    try:
        return not solver_pools.pool.run_from_thread(can_win, start)
    except TooHard:
        return None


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
    wanted = f"deal IN ({blanks}) AND {DANISH_TIMES}"
    statement = f"SELECT deal, {columns} FROM game_dealtimes times WHERE {wanted}"
    return {deal: Times(*times) for deal, *times in sql.fetch(statement, *deals)}
