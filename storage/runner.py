"""Runs stored jobs, and the heartbeat, inside each serving process."""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import suppress
from time import monotonic

from storage import jobs, uptime
from storage.clock import system_clock
from storage.jobs import Queue
from storage.models import Job
from storage.threads import UNAVAILABLE, DatabaseThreads

logger = logging.getLogger(__name__)

POLL_S = 1
PULSE_S = 0.5
AT_ONCE = {Queue.QUICK: 2, Queue.SOLVER: 1, Queue.COACH: 1, Queue.CHORES: 1, Queue.PUSH: 1}
# Fetching and storing a job costs as much as 20 moves. A crowd's results must not crowd those out.
SHORTEST_RUN_S = {Queue.COACH: 0.5}


class Runner:
    def __init__(self) -> None:
        self._in_thread = DatabaseThreads(sum(AT_ONCE.values()) + 1, "jobs")
        self._running: dict[asyncio.Task[None], Job] = {}
        self._check_at: dict[str, float] = {}
        self._wakeup = asyncio.Event()

    async def run_forever(self) -> None:
        with system_clock.watched():
            await asyncio.gather(_beat_forever(), self._work_forever())

    async def _work_forever(self) -> None:
        self._loop = asyncio.get_running_loop()
        jobs.enqueued.connect(self._wake)
        while True:
            self._wakeup.clear()
            try:
                if job := await self._in_thread(self._poll, list(self._running.values())):
                    run = asyncio.create_task(self._run(job))
                    self._running[run] = job
                    run.add_done_callback(self._forget)
                    continue
            except Exception as error:
                _report("Jobs could not be read", error)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._wakeup.wait(), POLL_S)

    def _wake(self, sender: type[jobs.Task], **_signal: object) -> None:
        with suppress(RuntimeError):  # The server has stopped.
            self._loop.call_soon_threadsafe(self._wake_if_free, sender.queue)

    def _wake_if_free(self, queue: Queue) -> None:
        if queue in _free_queues(self._running.values()):
            self._wakeup.set()

    def _poll(self, running: list[Job]) -> Job | None:
        for job in running:
            jobs.renew(job)
        if uptime.is_in_gap():
            return None
        for name, task in jobs.TASKS.items():
            if monotonic() >= self._check_at.get(name, 0):
                self._check_at[name] = monotonic() + _enqueue_due(task)
        return jobs.claim(_free_queues(running))

    async def _run(self, job: Job) -> None:
        ends_at = monotonic() + SHORTEST_RUN_S.get(jobs.TASKS[job.task].queue, 0)
        try:
            await self._in_thread(jobs.run, job)
        except Exception as error:
            _report(f"A {job.task} job failed, and will be run again", error)
            with suppress(*UNAVAILABLE):  # Then its lease runs out instead.
                await self._in_thread(jobs.back_off, job, error)
        await asyncio.sleep(max(0, ends_at - monotonic()))

    def _forget(self, run: asyncio.Task[None]) -> None:
        del self._running[run]
        self._wakeup.set()


async def _beat_forever() -> None:
    in_thread, pulse = DatabaseThreads(1, "heartbeat"), uptime.Pulse()
    while True:
        try:
            await in_thread(pulse.beat)
        except UNAVAILABLE:
            pass  # It shows as a gap, and the jobs' poll reports it.
        except Exception as error:
            _report("The heartbeat could not be stored", error)
        await asyncio.sleep(PULSE_S)


def _free_queues(running: Iterable[Job]) -> list[Queue]:
    busy = [jobs.TASKS[job.task].queue for job in running]
    return [queue for queue, most in AT_ONCE.items() if busy.count(queue) < most]


def _enqueue_due(task: jobs.Task) -> float:
    """Returns when to ask again. One task's failure must not hold up the others."""
    try:
        jobs.enqueue_due(task)
    except UNAVAILABLE:
        raise
    except Exception as error:
        _report(f"The {task.name} task could not say what is due", error)
    return task.check_every_s


def _report(what: str, error: Exception) -> None:
    logger.warning("%s: %r", what, error, exc_info=not isinstance(error, UNAVAILABLE))
