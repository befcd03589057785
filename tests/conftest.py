from contextlib import ExitStack

import pytest
import time_machine
from django.conf import settings as django_settings
from django.core.cache import cache
from django.db import connection
from django.utils import translation
from hypothesis import settings

from tests.support.bot import Bot
from tests.support.server import Server
from tests.support.visitors import Visitor, copenhagen

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(config, items):
    """Tests that crash and restart whole stacks run once, in `make test-postgres`."""
    if not django_settings.TEST_SERVICES:
        stacks = [item for item in items if "postgres" in item.fixturenames]
        config.hook.pytest_deselected(items=stacks)
        items[:] = [item for item in items if item not in stacks]


@pytest.fixture(scope="session", autouse=True)
def django_db_modify_db_settings(django_db_modify_db_settings_parallel_suffix):
    """For every test, since even one without a database has its cache cleared."""
    with ExitStack() as running:
        for service in django_settings.TEST_SERVICES:
            running.enter_context(service)
        yield


@pytest.fixture(autouse=True)
def _fresh_process_state():
    cache.clear()
    with translation.override("en"):
        yield


@pytest.fixture(scope="session")
def shared_services(django_db_setup):
    """The settings that put another process on the tests' own database."""
    name = connection.settings_dict["NAME"]
    if not django_settings.TEST_SERVICES:
        return {"DATABASE_URL": f"sqlite:///{name}"}
    postgres, redis = django_settings.TEST_SERVICES
    return {"DATABASE_URL": postgres.url(name), "REDIS_URL": redis.url}


@pytest.fixture(scope="session")
def daphne(shared_services, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("site"), **shared_services) as server:
        yield server


@pytest.fixture
def site(daphne, transactional_db):
    """The real server, on the test's own database. A traceback in its log fails the test."""
    already_logged = len(daphne.log)
    yield daphne
    assert "Traceback" not in daphne.log[already_logged:]


@pytest.fixture
def new_bot(site):
    """Makes scripted players who use real HTTP and real websockets."""
    bots = []

    def make(server=site, **options):
        bots.append(Bot(server, **options))
        return bots[-1]

    yield make
    for each in bots:
        each.close()


@pytest.fixture
def bot(new_bot):
    return new_bot()


@pytest.fixture
def clock():
    """Stands still at noon on 10 June 2026 until a test moves it."""
    with time_machine.travel(copenhagen("2026-06-10 12:00"), tick=False) as traveller:
        yield traveller


@pytest.fixture
def guest(transactional_db):
    """A player inside the test's process, whose time can be set."""
    return Visitor()
