import pytest
import time_machine
from django.core.cache import cache
from django.db import connection
from django.utils import translation
from hypothesis import settings

from tests.support.bot import Bot
from tests.support.server import Server
from tests.support.visitors import Visitor, copenhagen

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _fresh_process_state():
    cache.clear()
    with translation.override("en"):
        yield


@pytest.fixture(scope="session")
def daphne(django_db_setup, tmp_path_factory):
    url = f"sqlite:///{connection.settings_dict['NAME']}"
    with Server(tmp_path_factory.mktemp("site"), DATABASE_URL=url) as server:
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

    def make(server=site):
        bots.append(Bot(server))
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
