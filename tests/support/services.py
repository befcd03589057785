"""PostgreSQL and Redis of the tests' own, on loopback."""

import os
import random
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psycopg
import redis

from tests.support.programs import missing, require
from tests.support.waiting import eventually

_given_out = set()


def free_port():
    """Below the range of outgoing connections, so that it stays free while its server restarts."""
    # Each of pytest's workers has a range to itself.
    first = 20_000 + 1000 * (int(os.environ.get("PYTEST_XDIST_WORKER", "gw11")[2:]) % 12)
    while True:
        port = random.SystemRandom().randrange(first, first + 1000, 2)  # The next is free too.
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            if port not in _given_out:
                _given_out.add(port)
                return port


class Service:
    def __init__(self):
        self.port = free_port()
        self.process = None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="pyramidekabale-service-"))
        self.prepare()
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def run(self, command, **options):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(command, cwd=self.folder, **quiet, **options)
        eventually(self._is_up, patience=60)

    def stop(self):
        """Without warning, as a crash would."""
        self.process.send_signal(self.crash_signal)
        self.process.wait()

    def _is_up(self):
        assert self.process.poll() is None, f"{type(self).__name__} would not start."
        with suppress(OSError, psycopg.OperationalError, redis.ConnectionError):
            return self.answers()
        return False


class Redis(Service):
    crash_signal = signal.SIGKILL

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        program = require("redis-server", "Install it: apt-get install redis-server")
        self.run([program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""])

    def answers(self):
        with redis.Redis.from_url(self.url) as client:
            return client.ping()


class Postgres(Service):
    crash_signal = signal.SIGQUIT  # It ends its own children, and recovers from its journal.
    user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.

    # Without fsync a commit still survives any crash but the machine's.
    tuning = ("-F",)

    def url(self, name):
        return f"postgres://pyramide@127.0.0.1:{self.port}/{name}"

    def new_database(self, like="template1"):
        """Returns the URL of a copy of the database that `like` names, by name or by URL."""
        name, template = f"site_{secrets.token_hex(4)}", like.rpartition("/")[2]
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)

    def prepare(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        options = ["-D", "data", "-U", "pyramide", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"]
        command = [self._program("initdb"), *options]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, capture_output=True)

    def start(self):
        options = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", *self.tuning]
        self.run([self._program("postgres"), *options], user=self.user)

    def answers(self):
        psycopg.connect(self.url("postgres")).close()
        return True

    def _program(self, name):
        found = shutil.which(name) or max(
            Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=""
        )
        return found or missing("PostgreSQL", "Install it: apt-get install postgresql")


class PgBouncer(Service):
    """In transaction mode, handing each transaction the next server connection."""

    crash_signal = signal.SIGKILL

    def __init__(self, postgres):
        super().__init__()
        self._postgres = postgres

    def prepare(self):
        self.folder.chmod(0o755)
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self._postgres.port} user=pyramide\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\nserver_round_robin = 1\n"
        )

    def start(self):
        program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
        program = program or missing("PgBouncer", "Install it: apt-get install pgbouncer")
        self.run([program, "pgbouncer.ini"], user=Postgres.user)

    def answers(self):
        psycopg.connect(f"postgres://pyramide@127.0.0.1:{self.port}/postgres").close()
        return True
