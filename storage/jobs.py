"""Stored jobs: done once for the whole site, and again if their process dies."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from enum import Enum
from typing import Any, ClassVar

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.dispatch import Signal, receiver
from django.utils import timezone

from storage import sql, uptime
from storage.models import Job
from storage.sqlite import writer_lock
from storage.transactions import write

LEASE = timedelta(seconds=10)
LONGEST_BACKOFF_S = 3600
LONGEST_GIVING_WAY = timedelta(minutes=1)
SITES_TURN = -1
enqueued = Signal()
# Only a clock that was ahead can have put a job off for longer than the longest pause.
_IS_DUE = "(due_at <= %s OR due_at > %s)"
# Matches nothing once another process has taken the job over. SQLite may use an id again.
_THIS_RUN = "id = %s AND task = %s AND argument = %s AND runs = %s"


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
    # For one that nobody is waiting for: it gives way to every player's first job, for a while.
    can_wait: ClassVar[bool] = False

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
    return Job.objects.filter(task__in=_tasks_in([queue]))


def is_waiting(task: type[Task], argument: str) -> bool:
    return sql.exists(Job, "task = %s AND argument = %s", task.name, argument)


def enqueue(
    task: type[Task], argument: str, player_id: int | None = None, *, turn: int | None = None
) -> None:
    """Does nothing if the job exists.

    The site's own go first, unless they `can_wait`, and then players take turns. Finding a turn
    takes queries, which a caller who holds a lock can skip.
    """
    if turn is None:
        turn = _next_turn(task, player_id)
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


def queues_with_work() -> set[Queue]:
    """Finds what wakes nobody: another process's jobs, retries, and leases that have run out."""
    return {TASKS[job.task].queue for job in _first_of_each(list(TASKS), _IS_DUE, *_due_times())}


def claim(queues: Collection[Queue]) -> Job | None:
    """The next job in any of these queues, leased to the caller."""
    names = _tasks_in(queues)
    while firsts := _first_of_each(names, _IS_DUE, *_due_times()):
        job = next(filter(_has_given_way_enough, firsts), firsts[0])
        if TASKS[job.task].needs_steady_clock and not uptime.is_steady():
            names.remove(job.task)
        elif _lease(job, job.runs + 1, _IS_DUE, *_due_times()):
            return job
    return None


def renew(job: Job) -> None:
    """Writes only if the lease is a third spent, or the clock has been set back."""
    if not LEASE * 2 / 3 < job.due_at - timezone.now() <= LEASE:
        _lease(job, job.runs)


def failed() -> QuerySet[Job]:
    """Those that wait to be tried again."""
    return Job.objects.exclude(failure="")


def back_off(job: Job, error: Exception) -> None:
    pause = timedelta(seconds=min(job.runs**2, LONGEST_BACKOFF_S))
    # Counting a run keeps a late renewal from cutting the pause short.
    with writer_lock():
        sql.change(
            f"UPDATE storage_job SET due_at = %s, runs = runs + 1, failure = %s WHERE {_THIS_RUN}",
            sql.moment(timezone.now() + pause),
            type(error).__name__[:100],
            *_this_run(job),
        )


def run(job: Job) -> None:
    task = TASKS[job.task]
    result = task.work(job.argument)
    with write():
        if sql.change(f"DELETE FROM storage_job WHERE {_THIS_RUN}", *_this_run(job)):
            task.store(job.argument, result)


@receiver(uptime.resumed)
def _follow_clock_back(gap: uptime.Gap, **_signal: object) -> None:
    if gap.end < gap.start:
        Job.objects.filter(due_at__gt=gap.end).update(due_at=F("due_at") + gap.length)


def _has_given_way_enough(job: Job) -> bool:
    """A stream of newcomers all get the current turn, so the next might never come."""
    is_giving_way = job.player_id is None and TASKS[job.task].can_wait
    return is_giving_way and timezone.now() - job.due_at > LONGEST_GIVING_WAY


def _tasks_in(queues: Collection[Queue]) -> list[str]:
    return [name for name, task in TASKS.items() if task.queue in queues]


def _first_of_each(tasks: list[str], condition: str, *params: object) -> list[Job]:
    """In the queue's order. It steps into the index once for each task, however many jobs wait."""
    statement = f"""
        SELECT * FROM storage_job WHERE id IN (
            SELECT (
                SELECT id FROM storage_job WHERE task = tasks.column1 AND {condition}
                ORDER BY turn, id LIMIT 1
            ) FROM (VALUES {", ".join(["(%s)"] * len(tasks))}) tasks
        ) ORDER BY turn, id
    """
    return list(Job.objects.raw(statement, [*params, *tasks])) if tasks else []


def _due_times() -> list[datetime | str | None]:
    now = timezone.now()
    return [sql.moment(now), sql.moment(now + timedelta(seconds=LONGEST_BACKOFF_S) + LEASE)]


def _lease(job: Job, runs: int, condition: str = "TRUE", *params: object) -> bool:
    statement = f"UPDATE storage_job SET due_at = %s, runs = %s WHERE {_THIS_RUN} AND {condition}"
    with writer_lock():
        until = timezone.now() + LEASE
        is_ours = sql.change(statement, sql.moment(until), runs, *_this_run(job), *params) > 0
    if is_ours:
        job.due_at, job.runs = until, runs
    return is_ours


def _next_turn(task: type[Task], player_id: int | None) -> int:
    if player_id is None and not task.can_wait:
        return SITES_TURN
    names = _tasks_in([task.queue])
    firsts = _first_of_each(names, "runs = 0 AND player_id IS NOT NULL")
    current = firsts[0].turn if firsts else 0
    if player_id is None:
        return current + 1  # Not last of all, or a busy player could hold it up for ever.
    own = sql.fetch("SELECT task, turn FROM storage_job WHERE player_id = %s", player_id)
    return max([current, *(turn + 1 for name, turn in own if name in names)])


def _this_run(job: Job) -> tuple[int, str, str, int]:
    return job.pk, job.task, job.argument, job.runs
