"""The servers being measured, each a process of its own on loopback."""

import gc
import json
import resource
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from typing import NamedTuple, Self, Unpack

import psutil
from django.db import connection

from bench.harness import past
from bench.harness.releases import Release
from tests.support.server import LEFT_TO_THE_TEST, ROOT, Server, clean_environment
from tests.support.services import free_port
from tests.support.waiting import eventually

# Every player comes from one address, and some move as fast as they are answered.
_RAISED = ("NEW_GUESTS", "NEW_GAMES", "SOLVER_JOBS", "SOCKETS_PER_ADDRESS", "MESSAGES_PER_SECOND")
LIMITS = {f"PYRAMIDE_LIMIT_{name}": "1000000" for name in _RAISED}


class Stack(NamedTuple):
    """What serves a run, and how many it serves."""

    on_postgres: bool = False
    workers: int = 1
    server: str = "daphne"
    database_delay_s: float | None = None  # With one, PostgreSQL is behind a relay.
    release: Release = Release()
    players: int | None = None  # Instead of the scenario's own number.
    pace_s: float = 0.7  # Between a daily's moves. It is the quickest that people play.


class ReleaseServer(Server):  # type: ignore[misc]
    def __init__(self, release: Release, folder: str, *arguments: str, **settings: str) -> None:
        super().__init__(folder, *arguments, **settings)
        self._release = release

    def launch(self) -> None:
        options = ["--port", str(self.port), "--data-dir", str(self.folder), *self._arguments]
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                [self._release.python, "-m", "pyramide_site", "serve", *options],
                cwd=self._release.root,
                env=self._release.environment(**LEFT_TO_THE_TEST | self.settings),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def stop(self) -> None:
        """An overloaded one may not stop in time, and is then killed with its children."""
        children = []
        with suppress(psutil.NoSuchProcess):
            children = psutil.Process(self.process.pid).children(recursive=True)
        with suppress(subprocess.TimeoutExpired):
            super().stop()
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()


class Running:
    def __init__(self, port: int, pid: int) -> None:
        self.url = f"http://127.0.0.1:{port}"
        self._process = psutil.Process(pid)

    def announce(self) -> None:
        """For whoever wants to attach a profiler."""
        print(f"Measuring process {self._process.pid} from now", file=sys.stderr, flush=True)

    def cpu_seconds(self) -> float:
        """Of all its threads and processes, the solver's too. Not PostgreSQL's or Redis's."""
        # The third and fourth are of children that have ended.
        while True:
            with suppress(psutil.NoSuchProcess):
                return sum(sum(each.cpu_times()[:4]) for each in self._family())
            self._process.status()  # Raises if it was the server itself that ended.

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
        self.stack, self._settings = stack, settings

    def __enter__(self) -> Self:
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
        return self

    def store(self, **wanted: Unpack[past.Wanted]) -> past.Stored:
        """With the measured commit's own code, which knows its tables."""
        settings = self._settings | {"DJANGO_SETTINGS_MODULE": "pyramide_site.settings"}
        # -P keeps the script's own folder off the path.
        printed = self.stack.release.run("-P", past.__file__, given=json.dumps(wanted), **settings)
        stored: past.Stored = json.loads(printed)
        return stored

    def serve(self) -> Running:
        """`pyramidekabale serve`, with its ordinary durability."""
        connection.close()
        settings = self._settings | LIMITS | {"PYRAMIDE_DAYS_PREPARED": "1"}
        folder = settings.pop("PYRAMIDE_DATA_DIR")
        arguments = ["--workers", str(self.stack.workers), "--server", self.stack.server]
        server = ReleaseServer(self.stack.release, folder, *arguments, **settings)
        self.callback(_refuse_errors, server, self.stack.release)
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


def _refuse_errors(server: Server, release: Release) -> None:
    if "Traceback" not in server.log:
        return
    if release.commit:  # It is too late to mend, and its figures are still wanted.
        print(f"{release.commit[:7]} logged errors, last:\n{server.log[-300:]}", file=sys.stderr)
    else:
        raise RuntimeError(f"The server logged an error:\n{server.log[-4000:]}")
