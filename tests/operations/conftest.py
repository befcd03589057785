from contextlib import ExitStack

import pytest

from tests.support.bot import Bot
from tests.support.server import Server, run_command
from tests.support.services import Postgres, Redis


@pytest.fixture
def running():
    with ExitStack() as stack:
        yield stack


@pytest.fixture(scope="session")
def cluster():
    """Apart from the one that holds Django's test database, since tests crash it."""
    with Postgres() as postgres:
        yield postgres


@pytest.fixture(scope="session")
def template_database(cluster, tmp_path_factory):
    """Migrating takes twice as long as the rest of a server's start."""
    url = cluster.new_database()
    assert run_command(tmp_path_factory.mktemp("site"), "migrate", DATABASE_URL=url).returncode == 0
    return url


@pytest.fixture
def postgres(cluster):
    yield cluster
    if cluster.process.poll() is not None:
        cluster.start()


@pytest.fixture
def redis(running):
    return running.enter_context(Redis())


@pytest.fixture
def services(postgres, template_database, redis):
    database = postgres.new_database(like=template_database)
    return {"DATABASE_URL": database, "REDIS_URL": redis.url, "SECRET_KEY": "k" * 50}


@pytest.fixture
def serve(running, tmp_path_factory):
    """Starts sites of the test's own. A traceback in a log fails the test."""

    def start(*arguments, count=1, folder=None, **settings):
        servers = [
            Server(folder or tmp_path_factory.mktemp("site"), *arguments, **settings)
            for _ in range(count)
        ]
        for server in servers:
            server.launch()
            running.callback(_finish, server)
        for server in servers:
            server.wait_until_up()
        return servers if count > 1 else servers[0]

    return start


def _finish(server):
    server.stop()
    assert "Traceback" not in server.log


@pytest.fixture
def visit(running):
    def make(server, **options):
        bot = Bot(server, **options)
        running.callback(bot.close)
        return bot

    return make
