"""The port, one serving process, and the supervisor of several."""

import asyncio
import gc
import logging
import multiprocessing
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

import django
from django.conf import settings
from django.core.management import CommandError
from prometheus_client import start_http_server

from game.dealing import solver_pools
from realtime import processes

logger = logging.getLogger(__name__)

SERVERS = ("daphne", "uvicorn")
# A whole board or a page of standings is a tenth of this.
MOST_UNSENT_BYTES = 256 * 1024
LARGEST_FRAME = 1024 * 1024
BACKLOG = 2048  # daphne's own 50 would turn away midnight's crowd.
# Left alone, the kernel would hold megabytes for each reader that has stalled.
SEND_BUFFER = 64 * 1024
# On a busy machine, a job of low priority would outlast a supervisor's patience.
STOP_GRACE_S = 2
RESTART_PAUSE_S = 1
STOP_PATIENCE_S = 10
_BAD_SETTING = 78  # EX_CONFIG: starting that worker again would not help.


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, port), family=family, backlog=BACKLOG, dualstack_ipv6=host == "::"
        )
    except (OSError, OverflowError, ValueError) as error:
        raise CommandError(
            f"Can't listen on {host}, port {port}: {error}. Choose another --host or --port."
        ) from None
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER)
    return listener


def run(listener: socket.socket, server: str, worker: int = 0) -> None:
    if server == "daphne" and sys.platform != "win32":
        _put_twisted_on_uvloop()
    adapter = import_module(f"pyramide_site.serving.on_{server}")
    _allow_many_sockets()
    if settings.METRICS_PORT:
        _serve_metrics(settings.METRICS_PORT + worker)
    # A collection visits every open socket's objects, so it leaves out the code and comes seldom.
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000, 20, 10)
    sys.setswitchinterval(0.001)  # Or the event loop waits 5 ms for the GIL while a page is drawn.
    adapter.serve(listener)
    _end_children()


def supervise(listener: socket.socket, server: str, count: int) -> None:
    """Runs several workers on the port, and replaces any that dies."""

    def start(number: int) -> BaseProcess:
        worker = processes.CONTEXT.Process(target=_work, args=(listener, server, number))
        worker.start()
        return worker

    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: sys.exit(0))
    workers = list(map(start, range(count)))
    try:
        while True:
            wait([worker.sentinel for worker in workers])
            time.sleep(RESTART_PAUSE_S)
            for number, worker in enumerate(workers):
                if (code := worker.exitcode) == _BAD_SETTING:
                    raise CommandError(f"Worker {number} could not start; see above.")
                if code is not None:
                    logger.warning("Replacing worker %d, which ended with %d", number, code)
                    workers[number] = start(number)
    finally:
        for worker in workers:
            worker.terminate()
        for worker in workers:
            worker.join(STOP_PATIENCE_S)
            worker.kill()


def _work(listener: socket.socket, server: str, number: int) -> None:
    processes.serve_parent()
    django.setup()
    try:
        run(listener, server, number)
    except CommandError as error:
        logger.error("%s", error)
        sys.exit(_BAD_SETTING)


def _put_twisted_on_uvloop() -> None:
    """Saves about a tenth of the CPU. Importing daphne first would choose asyncio's own loop."""
    import uvloop
    from twisted.internet import asyncioreactor

    asyncio.set_event_loop(loop := uvloop.new_event_loop())
    asyncioreactor.install(loop)


def _end_children() -> None:
    """What takes long in a solver's or a chore's process is a stored job, done after a restart."""
    with ThreadPoolExecutor(len(solver_pools.POOLS)) as closing:
        for pool in solver_pools.POOLS:
            closing.submit(pool.close, STOP_GRACE_S)
    for child in multiprocessing.active_children():
        child.kill()


def _serve_metrics(port: int) -> None:
    try:
        start_http_server(port, settings.METRICS_HOST)
    except OSError as error:
        raise CommandError(
            f"Can't serve metrics on port {port}: {error}. Choose another PYRAMIDE_METRICS_PORT."
        ) from None


def _allow_many_sockets() -> None:
    """The usual soft limit is 1,024 files, and daphne runs out of them without a word."""
    if sys.platform != "win32":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
