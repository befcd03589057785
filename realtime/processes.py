"""Child processes: the solver's and the server's workers."""

import multiprocessing
import os
import signal
import threading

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
