"""The site's settings without the costs that no test can see, such as fsync and a slow hasher."""

import functools

from django.apps import AppConfig

from pyramide_site.settings import *  # noqa: F403
from pyramide_site.settings import DATABASES, INSTALLED_APPS


class LessSolving(AppConfig):
    name = "tests.support"

    def ready(self):
        from game.dealing import rated_deals, solver_pools
        from game.play.packing import PackLogs

        PackLogs.check_every_s = 1
        rated_deals.KEPT_READY = rated_deals.RESERVE + 1
        for pool in solver_pools.POOLS:
            pool.niceness = 0  # The other tests would starve it.
        # Each test empties the site, and would have the same few deals solved and timed again.
        pool = solver_pools.slow_pool
        pool.run_from_thread = functools.cache(pool.run_from_thread)


INSTALLED_APPS = [*INSTALLED_APPS, f"{__name__}.LessSolving"]
PUSH_SERVICES = [r"http://127\.0\.0\.1:[0-9]+"]  # In place of the real ones, so none is reached.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "init_command" in DATABASES["default"]["OPTIONS"]:
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
    DATABASES["default"]["OPTIONS"]["cached_statements"] = 2000
