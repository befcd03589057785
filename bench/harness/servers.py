"""The servers being measured, each a process of its own on loopback."""

import gc
import resource
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from typing import NamedTuple, Self

import psutil
from django.db import connection

from tests.support.server import ROOT, Server, clean_environment
from tests.support.services import free_port
from tests.support.waiting import eventually

# Every player comes from one address, and some move as fast as they are answered.
_RAISED = ("NEW_GUESTS", "NEW_GAMES", "SOLVER_JOBS", "SOCKETS_PER_ADDRESS", "MESSAGES_PER_SECOND")
LIMITS = {f"PYRAMIDE_LIMIT_{name}": "1000000" for name in _RAISED}


class Stack(NamedTuple):
    """What serves a run."""

    on_postgres: bool = False
    workers: int = 1
    server: str = "daphne"
    database_delay_s: float | None = None  # With one, PostgreSQL is behind a relay.


class Running:
    def __init__(self, port: int, pid: int) -> None:
        self.url = f"http://127.0.0.1:{port}"
        self._process = psutil.Process(pid)

    def cpu_seconds(self) -> float:
        """Of all its threads and processes, the solver's too. Not PostgreSQL's or Redis's."""
        # The third and fourth are of children that have ended.
        return sum(sum(each.cpu_times()[:4]) for each in self._family())

    def kibibytes(self) -> float:
        return sum(each.memory_info().rss for each in self._family()) / 1024

    def wait_until_idle(self) -> None:
        def is_idle() -> bool:
            before = self.cpu_seconds()
            time.sleep(0.3)
            return self.cpu_seconds() - before < 0.05

        eventually(is_idle, patience=120)

    def _family(self) -> list[psutil.Process]:
        return [self._process, *self._process.children(recursive=True)]


class Site(ExitStack):
    def __init__(self, stack: Stack, settings: dict[str, str]) -> None:
        super().__init__()
        self._stack, self._settings = stack, settings

    def __enter__(self) -> Self:
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
        return self

    def serve(self) -> Running:
        """`pyramidekabale serve`, with its ordinary durability."""
        connection.close()
        settings = self._settings | LIMITS | {"PYRAMIDE_DAYS_PREPARED": "1"}
        folder = settings.pop("PYRAMIDE_DATA_DIR")
        arguments = ["--workers", str(self._stack.workers), "--server", self._stack.server]
        server = Server(folder, *arguments, **settings)
        self.callback(_refuse_errors, server)
        self.enter_context(server)
        running = Running(server.port, server.process.pid)
        running.wait_until_idle()
        # The players' own collections would be measured as the server's delay.
        gc.disable()
        return running

    def serve_echo(self) -> Running:
        port = free_port()
        options = ["--bind", "127.0.0.1", "--port", str(port), "--verbosity", "0"]
        process = subprocess.Popen(
            [sys.executable, "-m", "daphne", *options, "bench.harness.echo:application"],
            cwd=ROOT,
            env=clean_environment(),
        )
        self.callback(process.wait)
        self.callback(process.kill)
        eventually(lambda: _is_listening(port), patience=90)
        running = Running(port, process.pid)
        running.wait_until_idle()
        return running


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _refuse_errors(server: Server) -> None:
    if "Traceback" in server.log:
        raise RuntimeError(f"The server logged an error:\n{server.log[-4000:]}")
