"""Deals the coming days and works out their par, so that midnight's crowd waits for nothing."""

import logging
import threading
import time
from concurrent.futures import CancelledError

from django.conf import settings
from django.db import connection

from game.dealing import solutions
from leaderboard.dailies import attempts, days
from realtime.limits import OverLimit
from storage.threads import UNAVAILABLE

logger = logging.getLogger(__name__)

EVERY_S = 600


def keep_prepared() -> None:
    if settings.DAYS_PREPARED:
        threading.Thread(target=_prepare_forever, name="preparing", daemon=True).start()


def prepare() -> None:
    dates = [days.today() + ahead * days.ONE_DAY for ahead in range(settings.DAYS_PREPARED)]
    for daily in [attempts.daily_of(day) for day in dates]:
        solutions.solve(daily.deal)


def _prepare_forever() -> None:
    while True:
        try:
            prepare()
        except CancelledError:
            return  # The server is stopping.
        except (OverLimit, *UNAVAILABLE) as error:
            logger.warning("The coming dailies could not be prepared: %r", error)
        finally:
            connection.close()
        time.sleep(EVERY_S)
