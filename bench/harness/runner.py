"""One measurement, on a site of its own."""

import atexit
import multiprocessing
import os
import shutil
import sqlite3
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path
from pkgutil import resolve_name

import django

from bench.harness.figures import Figure
from bench.harness.releases import Release
from bench.harness.servers import ReleaseServer, Site, Stack
from tests.support.relay import Relay
from tests.support.server import DATABASE, clean_environment
from tests.support.services import Postgres, Redis


class DurablePostgres(Postgres):  # type: ignore[misc]
    tuning = ()


def run(function: str, stack: Stack) -> list[Figure]:
    """Calls a scenario's `module:function` on a new database, in a process with its own Django."""
    with ExitStack() as running:
        folder = running.enter_context(tempfile.TemporaryDirectory(prefix="pyramidekabale-bench-"))
        settings = {"PYRAMIDE_DATA_DIR": folder}
        relayed = {}
        template = template_of(stack.release)
        for name in ("static", "locale"):
            shutil.copytree(template / "served" / name, Path(folder, name))
        if stack.on_postgres:
            postgres = running.enter_context(DurablePostgres())
            url = settings["DATABASE_URL"] = postgres.new_database()
            settings["REDIS_URL"] = running.enter_context(Redis()).url
            if stack.database_delay_s is not None:
                # In this process, where it doesn't wait for the players' interpreter.
                relay = running.enter_context(Relay(postgres.port, stack.database_delay_s))
                relayed["DATABASE_URL"] = url.replace(f":{postgres.port}/", f":{relay.port}/")
            stack.release.run("-m", "pyramide_site", "migrate", **settings)
        else:
            shutil.copy(template / DATABASE, folder)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            return process.submit(_call, function, stack, settings, settings | relayed).result()


@cache
def template_of(release: Release) -> Path:
    """A migrated database, and in `served` what a first start makes. A commit's is kept."""
    folder = release.root / "template"
    if not release.commit:
        folder = Path(tempfile.mkdtemp(prefix="pyramidekabale-bench-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    if not (folder / "complete").exists():
        shutil.rmtree(folder, ignore_errors=True)
        served = folder / "served"
        release.run("-m", "pyramide_site", "migrate", PYRAMIDE_DATA_DIR=str(served))
        with closing(sqlite3.connect(served / DATABASE)) as database:
            database.execute("VACUUM INTO ?", [str(folder / DATABASE)])
        with ReleaseServer(release, str(served)):
            (folder / "complete").touch()
    return folder


def _call(
    function: str, stack: Stack, own_settings: dict[str, str], server_settings: dict[str, str]
) -> list[Figure]:
    environment = clean_environment(**own_settings, DJANGO_SETTINGS_MODULE="pyramide_site.settings")
    os.environ.clear()
    os.environ.update(environment)
    django.setup()
    with Site(stack, server_settings) as site:
        figures: list[Figure] = resolve_name(f"bench.scenarios.{function}")(site)
    return figures
