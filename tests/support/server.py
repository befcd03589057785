"""`pyramidekabale serve` as a process of its own, on loopback."""

import atexit
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import httpx
from filelock import FileLock

from tests.support.processes import children_of
from tests.support.services import free_port
from tests.support.waiting import eventually

ROOT = Path(__file__).parent.parent.parent
COMMAND = [sys.executable, "-m", "pyramide_site"]
LEFT_TO_THE_TEST = {"PYRAMIDE_DAYS_PREPARED": "0", "PYRAMIDE_BACKUPS_KEPT": "0"}
DATABASE = "pyramidekabale.sqlite3"

if "TEST_SITE_TEMPLATE" not in os.environ:  # pytest-xdist's workers inherit it.
    os.environ["TEST_SITE_TEMPLATE"] = tempfile.mkdtemp(prefix="pyramidekabale-template-")
    atexit.register(shutil.rmtree, os.environ["TEST_SITE_TEMPLATE"], ignore_errors=True)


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


def template():
    """A data folder after a first start, made once a run: static files and a migrated database."""
    folder = Path(os.environ["TEST_SITE_TEMPLATE"])
    with FileLock(folder / "lock"):
        if not (folder / "ready").exists():
            (folder / "static").mkdir(exist_ok=True)  # So that this server asks for no template.
            with Server(folder, migrated=False):
                pass
            _delete_rows(folder / DATABASE)
            (folder / "ready").touch()
    return folder


def _delete_rows(file):
    """Each copy is to be a site of its own."""
    query = "SELECT name FROM sqlite_master WHERE type = 'table'"
    with closing(sqlite3.connect(file)) as database, database:
        for [table] in database.execute(query).fetchall():
            if not table.startswith(("auth_", "django_")):
                database.execute(f"DELETE FROM {table}")


class Server:
    """Unless `migrated` is False, a new site on SQLite gets its tables from the template."""

    def __init__(self, folder, *arguments, migrated=True, **settings):
        self.folder = Path(folder)
        self.port = free_port()
        self._arguments, self._migrated = arguments, migrated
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
        self._copy_template()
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

    def _copy_template(self):
        if not (self.folder / "static").exists():
            for name in ("static", "locale"):
                shutil.copytree(template() / name, self.folder / name, dirs_exist_ok=True)
        is_new = not any((self.folder / name).exists() for name in (DATABASE, "sites_served"))
        if self._migrated and is_new and "DATABASE_URL" not in self.settings:
            shutil.copy(template() / DATABASE, self.folder)

    def _is_up(self):
        assert self.process.poll() is None, self.log
        with suppress(httpx.TransportError):
            return self.get("/healthz").is_success
        return False
