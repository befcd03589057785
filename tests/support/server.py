"""`pyramidekabale serve` as a process of its own, on loopback."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx

from tests.support.processes import children_of
from tests.support.services import free_port
from tests.support.waiting import eventually

ROOT = Path(__file__).parent.parent.parent
COMMAND = [sys.executable, "-m", "pyramide_site"]
LEFT_TO_THE_TEST = {"PYRAMIDE_DAYS_PREPARED": "0", "PYRAMIDE_BACKUPS_KEPT": "0"}


def clean_environment(**settings):
    ours = re.compile("PYRAMIDE_.*|DJANGO_.*|DATABASE_URL|REDIS_URL|SECRET_KEY|ALLOWED_HOSTS")
    return {name: value for name, value in os.environ.items() if not ours.match(name)} | settings


def run_command(folder, *arguments, stdin=b"", **settings):
    return subprocess.run(
        [*COMMAND, *map(str, arguments), "--data-dir", str(folder)],
        cwd=ROOT,
        env=clean_environment(**settings),
        input=stdin,
        capture_output=True,
        timeout=120,
        check=False,
    )


class Server:
    _static_files = None  # From the first server, to spare the others compressing them.

    def __init__(self, folder, *arguments, **settings):
        self.folder = Path(folder)
        self.port = free_port()
        self._arguments = arguments
        self.settings = settings
        self.process = None
        self._log = self.folder / f"server-{id(self)}.log"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        return self._log.read_text()

    def get(self, path):
        return httpx.get(self.url + path, trust_env=False, verify=False, timeout=30)

    def solver_processes(self):
        return children_of(self.process.pid, lambda child: "spawn_main" in str(child.cmdline()))

    def launch(self):
        if self._static_files and not (self.folder / "static").exists():
            shutil.copytree(self._static_files, self.folder / "static")
        options = ["--port", str(self.port), "--data-dir", str(self.folder), *self._arguments]
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                [*COMMAND, "serve", *options],
                cwd=ROOT,
                env=clean_environment(**LEFT_TO_THE_TEST | self.settings),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def wait_until_up(self):
        eventually(self._is_up, patience=90)
        Server._static_files = self._static_files or self.folder / "static"

    def start(self):
        self.launch()
        self.wait_until_up()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        if self.process is None:
            return
        self.process.terminate()
        try:
            self.process.wait(15)
        finally:
            self.kill()

    def _is_up(self):
        assert self.process.poll() is None, self.log
        with suppress(httpx.TransportError):
            return self.get("/healthz").is_success
        return False
