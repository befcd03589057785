"""Stored jobs: done once for the whole site, and again if their process dies."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import timedelta
from enum import Enum
from typing import Any, ClassVar

from django.db import IntegrityError, transaction
from django.db.models import F, Max, Min, Q, QuerySet
from django.dispatch import Signal, receiver
from django.utils import timezone

from storage import uptime
from storage.models import Job
from storage.transactions import write

LEASE = timedelta(seconds=10)
LONGEST_BACKOFF_S = 3600
SITES_TURN = -1
enqueued = Signal()


class Queue(Enum):
    QUICK = "quick"
    SOLVER = "solver"
    COACH = "coach"
    CHORES = "chores"
    PUSH = "push"


class Task:
    """One kind of job. An app registers it when it is ready."""

    name: ClassVar[str]
    queue: ClassVar[Queue] = Queue.QUICK
    check_every_s: ClassVar[float] = 600
    # For one that destroys or closes by the date: it waits while the clock may have jumped.
    needs_steady_clock: ClassVar[bool] = False

    def due(self) -> Iterable[str]:
        """The arguments for which time alone has made it due. Only reads."""
        return ()

    def work(self, argument: str) -> Any:
        """The slow part, which may be run more than once."""

    def store(self, argument: str, result: Any) -> None:
        """The effect. It happens once, in the transaction that deletes the job."""


TASKS: dict[str, Task] = {}


def register(*tasks: Task) -> None:
    TASKS.update({task.name: task for task in tasks})


def waiting_in(queue: Queue) -> QuerySet[Job]:
    return Job.objects.filter(task__in=[name for name in TASKS if TASKS[name].queue is queue])


def is_waiting(task: type[Task], argument: str) -> bool:
    return Job.objects.filter(task=task.name, argument=argument).exists()


def enqueue(
    task: type[Task], argument: str, player_id: int | None = None, *, turn: int | None = None
) -> None:
    """Does nothing if the job exists. The site's own go first, and then players take turns.

    Finding a player's turn reads the whole queue, which a caller who holds a lock can skip.
    """
    if turn is None:
        turn = SITES_TURN if player_id is None else _next_turn(task.queue, player_id)
    job = Job(task=task.name, argument=argument, player_id=player_id, turn=turn)
    with suppress(IntegrityError):  # Its player has just been deleted, as it would have been.
        Job.objects.bulk_create([job], ignore_conflicts=True)
    transaction.on_commit(lambda: enqueued.send(task))


def enqueue_due(task: Task) -> None:
    if task.needs_steady_clock and not uptime.is_steady():
        return
    for argument in task.due():
        if not is_waiting(type(task), argument):
            enqueue(type(task), argument)


def claim(queues: Collection[Queue]) -> Job | None:
    """The next job in any of these queues, leased to the caller."""
    names = [name for name, task in TASKS.items() if task.queue in queues]
    while True:
        now = timezone.now()
        # Only a clock that was ahead can have put one off for longer than the longest pause.
        is_stranded = Q(due_at__gt=now + timedelta(seconds=LONGEST_BACKOFF_S) + LEASE)
        due = Job.objects.filter(Q(due_at__lte=now) | is_stranded, task__in=names)
        if (job := due.order_by("turn", "pk").first()) is None:
            return None
        if TASKS[job.task].needs_steady_clock and not uptime.is_steady():
            names.remove(job.task)
        elif (due & _this_run(job)).update(due_at=timezone.now() + LEASE, runs=job.runs + 1):
            job.runs += 1
            return job


def renew(job: Job) -> None:
    _this_run(job).update(due_at=timezone.now() + LEASE)


def failed() -> QuerySet[Job]:
    """Those that wait to be tried again."""
    return Job.objects.exclude(failure="")


def back_off(job: Job, error: Exception) -> None:
    pause = timedelta(seconds=min(job.runs**2, LONGEST_BACKOFF_S))
    # Counting a run keeps a late renewal from cutting the pause short.
    _this_run(job).update(
        due_at=timezone.now() + pause, runs=job.runs + 1, failure=type(error).__name__[:100]
    )


def run(job: Job) -> None:
    task = TASKS[job.task]
    result = task.work(job.argument)
    with write():
        if _this_run(job).delete()[0]:
            task.store(job.argument, result)


@receiver(uptime.resumed)
def _follow_clock_back(gap: uptime.Gap, **_signal: object) -> None:
    if gap.end < gap.start:
        Job.objects.filter(due_at__gt=gap.end).update(due_at=F("due_at") + gap.length)


def _next_turn(queue: Queue, player_id: int) -> int:
    turns = waiting_in(queue).aggregate(
        current=Min("turn", filter=Q(runs=0, player__isnull=False), default=0),
        own=Max("turn", filter=Q(player=player_id), default=-1),
    )
    return int(max(turns["current"], turns["own"] + 1))


def _this_run(job: Job) -> QuerySet[Job]:
    """Empty once another process has taken the job over."""
    return Job.objects.filter(task=job.task, argument=job.argument, pk=job.pk, runs=job.runs)
