"""While a backup is being restored, pages say so and sockets are closed, to start afresh after."""

import asyncio
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.db import Error

from pyramide_site.web import cookies, refusals
from realtime.consumer import Close, close_all
from storage import locks
from storage.locks import Lock
from storage.models import Chore
from storage.threads import DatabaseThreads

_in_thread = DatabaseThreads(1, "restores")  # A restore waits only so long for us to notice.


class Watch:
    is_restoring = False

    async def follow_forever(self) -> None:
        """Polled, since the command that restores may have no Redis to push through."""
        seen: list[datetime | None] = []
        while True:
            with suppress(Error, OSError):
                if await _in_thread(Lock.RESTORE.is_held):
                    self.is_restoring = True
                    close_all(Close.RESTORING)
                else:
                    # A process that was stalled or cut off may have missed the lock altogether.
                    latest = await _in_thread(_last_restore)
                    if seen and latest and latest != seen[0]:
                        await cookies.load_prefix()  # The backup may have had another.
                        close_all(Close.RESTORING)
                    seen, self.is_restoring = [latest], False
            await asyncio.sleep(locks.WATCH_S)


watch = Watch()


def refusing(inner: Any) -> Any:
    async def application(scope: Any, receive: Any, send: Any) -> None:
        if not watch.is_restoring:
            await inner(scope, receive, send)
            return
        headers = dict(cookies.with_plain_names(scope["headers"]))
        page = refusals.page("errors/restoring.html", headers, status=503)
        page["Retry-After"] = 5
        await refusals.send(page, Close.RESTORING, scope, receive, send)

    return application


def _last_restore() -> datetime | None:
    return Chore.objects.filter(name=locks.RESTORED).values_list("done_at", flat=True).first()
