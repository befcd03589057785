"""Deals the coming days, with par and medal times, so that midnight's crowd waits for nothing."""

from datetime import date

from django.conf import settings

from game.dealing import deal_times, solutions, solver_pools
from leaderboard.dailies import days
from leaderboard.models import Daily
from storage import jobs


class PrepareDaily(jobs.Task):
    name = "daily"
    queue = jobs.Queue.SOLVER

    def due(self) -> list[str]:
        coming = [days.today() + ahead * days.ONE_DAY for ahead in range(settings.DAYS_PREPARED)]
        deals = dict(Daily.objects.filter(day__in=coming).values_list("day", "deal"))
        return [str(day) for day in coming if day not in deals or not solutions.stored(deals[day])]

    def work(self, argument: str) -> str:
        day = date.fromisoformat(argument)
        dealt = Daily.objects.filter(day=day).first()  # By the first to press Start.
        deal = dealt.deal if dealt else str(solver_pools.winnable_deal(days.level_of(day)))
        deal_times.work_out(deal)
        return deal

    def store(self, argument: str, result: str) -> None:
        daily, _ = Daily.objects.get_or_create(day=argument, defaults={"deal": result})
        jobs.enqueue(solutions.FindPar, daily.deal)
