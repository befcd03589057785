"""Child processes: the solver's, the server's workers, and those of long chores."""

import gc
import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import TypeVar

T = TypeVar("T")

# Spawned, since a fork would copy the parent's sockets and its threads' locks.
CONTEXT = multiprocessing.get_context("spawn")
START_S = 20  # Added to a new process's deadline, or a busy machine might never get one going.
LONGEST_CHORE_S = 3 * 3600


class ProcessLost(Exception):
    """It died, or was killed for missing its deadline."""


class Child:
    """A process that runs one call at a time, and is replaced if it is lost.

    It shares no queue or lock with another, so killing it at any moment harms nothing else.
    """

    def __init__(self, set_up: Callable[[], object]) -> None:
        self._set_up = set_up
        self._process: BaseProcess | None = None
        self._lock = threading.Lock()
        self._is_closed = False

    def call(self, deadline_s: float, work: Callable[..., T], *args: object) -> T:
        with self._lock:
            if self._is_closed:
                raise CancelledError
            if self._process is None:
                self._process, deadline_s = self._start(), deadline_s + START_S
        # A timer covers sending too, which blocks once a frozen process's pipe is full.
        watchdog = threading.Timer(deadline_s, self._process.kill)
        watchdog.start()
        try:
            self._pipe.send((work, args))
            result: T
            result, error = self._pipe.recv()
        except (EOFError, OSError):
            self._process.kill()
            self._pipe.close()
            self._process = None
            raise ProcessLost("The process died, or did not answer in time.") from None
        finally:
            watchdog.cancel()
        if error:
            raise error
        return result

    def close(self) -> None:
        """Kills the process, from any thread."""
        with self._lock:
            self._is_closed = True
        if process := self._process:
            process.kill()
            process.join(1)

    def _start(self) -> BaseProcess:
        self._pipe, far_end = CONTEXT.Pipe()
        with far_end:
            process = CONTEXT.Process(target=_answer_calls, args=(far_end, self._set_up))
            process.start()
        return process


def serve_parent(niceness: int = 0) -> None:
    """Leaves Ctrl-C to the parent, and ends with it even if it is killed."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    if niceness and hasattr(os, "nice"):
        os.nice(niceness)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


def serve_as_solver(niceness: int) -> None:
    serve_parent(niceness)
    gc.set_threshold(100_000)  # A search makes no cycles, and looking for them took a tenth of it.


def run_apart(work: Callable[..., object], *args: object) -> None:
    """In a new process of low priority, with Django and a command's patience for the database."""
    with closing(Child(_set_django_up)) as child:
        child.call(LONGEST_CHORE_S, work, *args)


def _answer_calls(pipe: Connection, set_up: Callable[[], object]) -> None:
    set_up()
    with suppress(EOFError, ConnectionError):  # The parent has gone.
        while True:
            pipe.send(_outcome(*pipe.recv()))


def _outcome(work: Callable[..., T], args: tuple[object, ...]) -> tuple[T | None, Exception | None]:
    try:
        return work(*args), None
    except Exception as error:
        error.add_note(traceback.format_exc())  # Pickling drops the traceback.
        return None, error


def _set_django_up() -> None:
    import django  # Late, since the solver's processes load this module too.

    serve_parent(niceness=10)
    django.setup()
