"""Several serving processes on one port, each replaced if it dies."""

import logging
import signal
import socket
import sys
import time
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

import django
from django.core.management import CommandError

from pyramide_site.serving.server import run
from realtime import processes

logger = logging.getLogger(__name__)

RESTART_PAUSE_S = 1
STOP_PATIENCE_S = 10
_BAD_SETTING = 78  # EX_CONFIG: starting that worker again would not help.


def supervise(listener: socket.socket, count: int, server: str = "daphne") -> None:
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: sys.exit(0))
    workers = [_start(listener, number, server) for number in range(count)]
    try:
        while True:
            wait([worker.sentinel for worker in workers])
            time.sleep(RESTART_PAUSE_S)
            for number, worker in enumerate(workers):
                if worker.exitcode == _BAD_SETTING:
                    raise CommandError(f"Worker {number} could not start; see above.")
                if worker.exitcode is not None:
                    logger.warning(
                        "Replacing worker %d, which ended with %d", number, worker.exitcode
                    )
                    workers[number] = _start(listener, number, server)
    finally:
        _stop(workers)


def _start(*arguments: object) -> BaseProcess:
    worker = processes.CONTEXT.Process(target=_work, args=arguments)
    worker.start()
    return worker


def _stop(workers: list[BaseProcess]) -> None:
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join(STOP_PATIENCE_S)
        worker.kill()


def _work(listener: socket.socket, number: int, server: str) -> None:
    processes.serve_parent()
    django.setup()
    try:
        run(listener, number, server)
    except CommandError as error:
        logger.error("%s", error)
        sys.exit(_BAD_SETTING)
