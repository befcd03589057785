"""What can be measured, and on what."""

import multiprocessing
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pkgutil import resolve_name
from typing import NamedTuple

import django
from django.core.management import call_command

from bench.figures import Figure
from tests.support.server import clean_environment
from tests.support.services import Postgres, Redis

SCENARIOS = {
    "cpu": "bench.moves:cpu_per_move",
    "crowd": "bench.crowds:busy_day",
    "memory": "bench.memory:per_socket",
    "growth": "bench.pages:leaderboard_growth",
    "half-crowd": "bench.crowds:half_as_busy_day",
    "midnight": "bench.midnight:all_press_start",
    "arrival": "bench.midnight:all_arrive",
    "long-game": "bench.moves:long_game",
    "turnover": "bench.memory:after_many_games",
    "million": "bench.pages:with_a_million_results",
}
HEADLINES = list(SCENARIOS)[:4]


class Setup(NamedTuple):
    title: str
    on_postgres: bool
    workers: int
    in_full: list[str]


SETUPS = {
    "sqlite": Setup("SQLite, one process", False, 1, list(SCENARIOS)),
    "postgres": Setup(
        "PostgreSQL and Redis, one process", True, 1, [*HEADLINES, "midnight", "arrival", "million"]
    ),
    "workers": Setup(
        "PostgreSQL and Redis, two workers", True, 2, [*HEADLINES, "midnight", "arrival"]
    ),
}


class DurablePostgres(Postgres):  # type: ignore[misc]
    tuning = ()


def measure(scenario: str, setup: Setup) -> list[Figure]:
    """On a new database, and in a new process, since Django is set up only once."""
    with ExitStack() as running:
        folder = running.enter_context(tempfile.TemporaryDirectory(prefix="pyramidekabale-bench-"))
        settings = {"PYRAMIDE_DATA_DIR": folder}
        if setup.on_postgres:
            settings["DATABASE_URL"] = running.enter_context(DurablePostgres()).new_database()
            settings["REDIS_URL"] = running.enter_context(Redis()).url
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            return process.submit(_run, scenario, setup.workers, settings).result()


def _run(scenario: str, workers: int, settings: dict[str, str]) -> list[Figure]:
    environment = clean_environment(**settings, DJANGO_SETTINGS_MODULE="pyramide_site.settings")
    os.environ.clear()
    os.environ.update(environment)
    django.setup()
    call_command("migrate", verbosity=0)
    from bench.site import Site

    with Site(workers, settings) as site:
        figures: list[Figure] = resolve_name(SCENARIOS[scenario])(site)
    return figures
