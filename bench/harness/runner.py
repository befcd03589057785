"""One measurement, on a site of its own."""

import multiprocessing
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pkgutil import resolve_name

import django

from bench.harness.figures import Figure
from bench.harness.servers import Site, Stack
from tests.support.relay import Relay
from tests.support.server import clean_environment, run_command
from tests.support.services import Postgres, Redis


class DurablePostgres(Postgres):  # type: ignore[misc]
    tuning = ()


def run(function: str, stack: Stack) -> list[Figure]:
    """Calls a scenario's `module:function` on a new database, in a process with its own Django."""
    with ExitStack() as running:
        folder = running.enter_context(tempfile.TemporaryDirectory(prefix="pyramidekabale-bench-"))
        settings = {"PYRAMIDE_DATA_DIR": folder}
        relayed = {}
        if stack.on_postgres:
            postgres = running.enter_context(DurablePostgres())
            url = settings["DATABASE_URL"] = postgres.new_database()
            settings["REDIS_URL"] = running.enter_context(Redis()).url
            if stack.database_delay_s is not None:
                # In this process, where it doesn't wait for the players' interpreter.
                relay = running.enter_context(Relay(postgres.port, stack.database_delay_s))
                relayed["DATABASE_URL"] = url.replace(f":{postgres.port}/", f":{relay.port}/")
        if (migrated := run_command(folder, "migrate", **settings)).returncode:
            raise RuntimeError(f"`migrate` failed:\n{migrated.stderr.decode()}")
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            return process.submit(_call, function, stack, settings, settings | relayed).result()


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
