"""What this site's cookie names begin with."""

import secrets
import time
from contextlib import suppress

from pyramide_site.models import CookiePrefix
from realtime.tasks import spawn
from storage.sqlite import writer_lock
from storage.threads import UNAVAILABLE, in_thread

FAMILY = "pyramide_"
FRESH_S = 5  # A restore may bring another prefix while the site is serving.


class Prefix:
    def __init__(self) -> None:
        self.known = ""
        self._read_at = 0.0

    async def get(self) -> str:
        """Waits for the database only the first time."""
        if not self.known:
            self._read_at = time.monotonic()
            self.known = await in_thread(self._stored)
        elif time.monotonic() - self._read_at > FRESH_S:
            self._read_at = time.monotonic()
            spawn(self._refresh())
        return self.known

    async def _refresh(self) -> None:
        with suppress(*UNAVAILABLE):
            self.known = await in_thread(self._stored)

    def _stored(self) -> str:
        if row := CookiePrefix.objects.first():
            return row.text
        # A restored backup may have none, and then the one in use stays.
        text = self.known or f"{FAMILY}{secrets.token_hex(4)}_"
        with writer_lock():
            return CookiePrefix.objects.get_or_create({"text": text}, pk=1)[0].text


prefix = Prefix()
