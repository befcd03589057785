"""The job that packs finished games' logs, a little at a time."""

import time

from game.play import log
from storage import jobs

TRANSACTIONS_PER_RUN = 10
PAUSE_S = 0.02  # Longer than the committer's frame, so that moves get in between.


class PackLogs(jobs.Task):
    """There is only ever one such job, and it is short, so a backlog never fills the queue."""

    name = "pack-logs"
    check_every_s = 1

    def due(self) -> list[str]:
        return [""] if log.due_for_packing()[:1] else []

    def work(self, argument: str) -> None:
        """Has its own transactions, since the one around `store` would hold them all at once."""
        for _ in range(TRANSACTIONS_PER_RUN):
            if not log.pack_some():
                return
            time.sleep(PAUSE_S)
