import gc
import shutil
import threading
import time
from contextlib import ExitStack
from datetime import timedelta

import pytest
import time_machine
from django.conf import settings as django_settings
from django.core.cache import cache
from django.db import connection
from django.db.models.signals import post_migrate
from django.utils import translation
from hypothesis import settings

from leaderboard.dailies import days
from pyramide_site.operations.backups import QUIET_HOUR
from pyramide_site.overview import announcements
from storage.clock import system_clock
from tests.support import database
from tests.support.bot import Bot
from tests.support.machine import Machine
from tests.support.server import DATABASE, Server, template
from tests.support.visitors import Visitor, copenhagen

LONGEST_TEST_S = 120

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# The site uses none of Django's permissions.
post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """Each suite leaves out what only the other can run, or would only repeat."""

    def belongs(item):
        uses = set(item.fixturenames)
        if django_settings.TEST_SERVICES:
            return "postgres" in uses or item.get_closest_marker("postgres")
        return "postgres" not in uses

    config.hook.pytest_deselected(items=[item for item in items if not belongs(item)])
    items[:] = sorted(filter(belongs, items), key=_turn)
    _group(items)


def _turn(item):
    """The longest go first. Those that share the server stay together: it is stopped for others."""
    return "postgres" not in item.fixturenames, "site" not in item.fixturenames


def _group(items):
    """For `--dist loadgroup`. Each worker pays for its own Chromium, server and module fixtures."""
    in_browser = [item for item in items if "browsers" in item.fixturenames]
    # Those that go back have a Chromium of their own, and take twice as long.
    for shared in ("advances_clock", "goes_back"):
        in_browser.sort(key=lambda item: not item.get_closest_marker(shared))
    first_half = set(in_browser[: len(in_browser) * 9 // 20])
    for item in items:
        if "browsers" in item.fixturenames:
            group = "browser 1" if item in first_half else "browser 2"
        else:
            group = "site" if "site" in item.fixturenames else str(item.path)
        item.add_marker(pytest.mark.xdist_group(group))


def pytest_xdist_setupnodes():
    """While the workers start, or they would all wait for it with one core idle."""
    threading.Thread(target=template).start()


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def django_db_modify_db_settings(django_db_modify_db_settings_parallel_suffix):
    """For every test, since even one without a database has its cache cleared."""
    with ExitStack() as running:
        for service in django_settings.TEST_SERVICES:
            running.enter_context(service)
        yield


@pytest.fixture(scope="session")
def django_db_keepdb(django_db_modify_db_settings, worker_id):
    """On SQLite, each of several workers copies the template's database and migrates nothing."""
    if django_settings.TEST_SERVICES or worker_id == "master":
        return False
    shutil.copy(template() / DATABASE, connection.settings_dict["TEST"]["NAME"])
    return True


@pytest.fixture(autouse=True)
def _clear_of_a_new_day():
    """Or a daily would open or close under the test, or the next backup fall due."""
    for moment in (days.next_change(), days.opens_at(days.today()) + QUIET_HOUR):
        if 0 <= (left_s := days.ms_until(moment) / 1000) < LONGEST_TEST_S:
            time.sleep(left_s + 1)


@pytest.fixture(autouse=True)
def _fresh_process_state():
    cache.clear()
    announcements._current = None
    with translation.override("en"):
        yield


@pytest.fixture
def transactional_db(django_db_setup, django_db_blocker, request):
    """Really commits, so other threads and `on_commit` work. Replaces pytest-django's own."""
    with django_db_blocker.unblock():
        yield
        database.empty_tables()
        if "site" not in request.fixturenames:
            database.checkpoint()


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
    folder, module = tmp_path_factory.mktemp("site"), "tests.support.quick_site"
    server = Server(folder, DJANGO_SETTINGS_MODULE=module, **shared_services)
    yield server
    server.stop()


@pytest.fixture(autouse=True)
def _alone_with_the_database(request):
    """The server would do the jobs of a test that means to do them itself, at its own time."""
    if "transactional_db" in request.fixturenames and "site" not in request.fixturenames:
        request.getfixturevalue("daphne").stop()


@pytest.fixture
def site(daphne, transactional_db):
    """The real server, on the test's own database. A traceback in its log fails the test."""
    if daphne.process is None or daphne.process.poll() is not None:
        (daphne.folder / "sites_served").unlink(missing_ok=True)  # Every test empties the site.
        daphne.start()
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
def machine(transactional_db, clock, monkeypatch):
    """The test's own process keeps the heartbeat and watches the clock, as a server does."""
    made = Machine(clock)
    monkeypatch.setattr("storage.clock.since_boot_ms", made.since_boot_ms)
    monkeypatch.setattr("storage.uptime.BEAT_EVERY", timedelta(0))
    monkeypatch.setattr("game.play.session._newest", {})
    with system_clock.watched():
        made.boot()
        yield made


@pytest.fixture
def guest(transactional_db):
    """A player inside the test's process, whose time can be set."""
    return Visitor()
