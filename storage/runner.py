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

TICK_S = 1  # How often a task may be asked what time has made due.
SWEEP_S = 2  # How often the stored jobs are looked at unasked.
PULSE_S = 1
AT_ONCE = {Queue.QUICK: 2, Queue.SOLVER: 1, Queue.COACH: 1, Queue.CHORES: 1, Queue.PUSH: 1}


class Runner:
    def __init__(self) -> None:
        self._in_thread = DatabaseThreads(sum(AT_ONCE.values()) + 1, "jobs")
        self._running: dict[asyncio.Task[None], Job] = {}
        self._check_at: dict[str, float] = {}
        self._tick_at = self._sweep_at = 0.0
        self._woken: set[Queue] = set()  # Those that may hold a job that is due.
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
                await self._step()
            except Exception as error:
                _report("Jobs could not be read", error)
            with suppress(TimeoutError):
                async with asyncio.timeout(self._tick_at - monotonic()):
                    await self._wakeup.wait()

    async def _step(self) -> None:
        if monotonic() >= self._tick_at:
            self._tick_at = monotonic() + TICK_S
            found = await self._in_thread(self._tick, list(self._running.values()))
            self._woken |= found
        if queues := self._woken.intersection(_free_queues(self._running.values())):
            self._woken -= queues  # Before the claim, so that a job stored meanwhile isn't missed.
            if job := await self._in_thread(_claim, queues):
                run = asyncio.create_task(self._run(job))
                self._running[run] = job
                run.add_done_callback(self._forget)
                self._woken |= queues
                self._wakeup.set()

    def _wake(self, sender: type[jobs.Task], **_signal: object) -> None:
        with suppress(RuntimeError):  # The server has stopped.
            self._loop.call_soon_threadsafe(self._wake_queue, sender.queue)

    def _wake_queue(self, queue: Queue) -> None:
        self._woken.add(queue)
        self._wakeup.set()

    def _tick(self, running: list[Job]) -> set[Queue]:
        """Does what falls due by time alone, and returns the queues to wake."""
        for job in running:
            jobs.renew(job)
        if uptime.is_in_gap():
            return set()
        now = self._tick_at - TICK_S  # The tick's own start, so that a slow one skips no task.
        for name, task in jobs.TASKS.items():
            if now >= self._check_at.get(name, 0):
                self._check_at[name] = now + _enqueue_due(task)
        if now < self._sweep_at:
            return set()
        self._sweep_at = now + SWEEP_S
        return jobs.queues_with_work()

    async def _run(self, job: Job) -> None:
        try:
            await self._in_thread(jobs.run, job)
        except Exception as error:
            _report(f"A {job.task} job failed, and will be run again", error)
            with suppress(*UNAVAILABLE):  # Then its lease runs out instead.
                await self._in_thread(jobs.back_off, job, error)

    def _forget(self, run: asyncio.Task[None]) -> None:
        del self._running[run]
        self._wakeup.set()


async def _beat_forever() -> None:
    in_thread, pulse = DatabaseThreads(1, "heartbeat"), uptime.Pulse()
    while True:
        try:
            await in_thread(pulse.beat)
        except UNAVAILABLE:
            pass  # It shows as a gap, and the jobs' tick reports it.
        except Exception as error:
            _report("The heartbeat could not be stored", error)
        await asyncio.sleep(PULSE_S)


def _claim(queues: set[Queue]) -> Job | None:
    return None if uptime.is_in_gap() else jobs.claim(queues)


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
