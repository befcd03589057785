"""Child processes: the solver's, the server's workers, and those of long chores."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

# Spawned, since a fork would copy the parent's sockets and its threads' locks.
CONTEXT = multiprocessing.get_context("spawn")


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


def run_apart(work: Callable[..., object], *args: object) -> None:
    """In a new process of low priority, with Django and a command's patience for the database."""
    with ProcessPoolExecutor(1, CONTEXT, _set_django_up) as executor:
        executor.submit(work, *args).result()


def _set_django_up() -> None:
    import django  # Late, since the solver's processes load this module too.

    serve_parent(niceness=10)
    django.setup()
