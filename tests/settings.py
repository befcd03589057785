import atexit
import gc
import os
import shutil
import tempfile

from tests.support.services import Postgres, Redis

gc.set_threshold(100_000, 20, 20)  # The default costs a twentieth of the run.
os.environ["PYRAMIDE_DATA_DIR"] = tempfile.mkdtemp(prefix="pyramidekabale-tests-")
atexit.register(shutil.rmtree, os.environ["PYRAMIDE_DATA_DIR"], ignore_errors=True)
os.environ.pop("DATABASE_URL", None)  # Never a developer's real site.
os.environ.pop("REDIS_URL", None)

# Started by conftest.py; only their addresses are needed this early.
TEST_SERVICES = [Postgres(), Redis()] if os.environ.get("TEST_ON_POSTGRES") else []
if TEST_SERVICES:
    os.environ["DATABASE_URL"] = TEST_SERVICES[0].url("postgres")
    os.environ["REDIS_URL"] = TEST_SERVICES[1].url

from tests.support.quick_site import *  # noqa: F403
from tests.support.quick_site import DATA_DIR, DATABASES

if TEST_SERVICES:
    # Emptying the tables can deadlock with the server's jobs. The server is the one that retries.
    DATABASES["default"]["OPTIONS"]["options"] = "-c deadlock_timeout=4s"
else:
    # A file, so that the daphne process which the tests start can share it.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
DAYS_PREPARED = BACKUPS_KEPT = 0  # Tests deal their own dailies, and make their own backups.
STORAGES = {"staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}}
