"""Other processes, any of which may end between being listed and being looked at."""

from contextlib import suppress

import psutil

from tests.support.waiting import eventually


def holds(process, check):
    # What the kernel keeps of a process that is ending belongs to root.
    with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
        return process.status() != psutil.STATUS_ZOMBIE and check(process)
    return False


def is_alive(process):
    return holds(process, psutil.Process.is_running)


def children_of(pid, check):
    return [child for child in psutil.Process(pid).children() if holds(child, check)]


def kill(*processes):
    """Returns once they have ended. The end of one may take the others with it."""
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    eventually(lambda: not any(map(is_alive, processes)))
