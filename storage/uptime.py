"""A stored heartbeat, from which the site knows when it was down or its clock jumped.

It is a write that all processes share. So a gap also shows a database that was down, locked or
restored, and doesn't show one worker dying while another serves.
"""

import logging
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from django.dispatch import Signal
from django.utils import timezone

from storage import sql
from storage.clock import system_clock
from storage.models import Heartbeat
from storage.transactions import locked, write

logger = logging.getLogger(__name__)

BEAT_EVERY = timedelta(seconds=2)
SHORTEST_GAP = timedelta(seconds=6)
# A longer gap may be a clock that was set while the site was down.
LONGEST_SURE_OUTAGE = timedelta(minutes=15)
DOUBTED_FOR = timedelta(minutes=5)
# Sent with `gap`, once for the whole site, in the transaction that ends it.
resumed = Signal()


class Gap(NamedTuple):
    start: datetime
    end: datetime  # Before `start`, if the clock was set back.
    jump: timedelta  # The part of it in which this process saw the clock being set.
    # If it takes back a jump ahead of a few minutes ago: when that was, by the clock then.
    ahead_since: datetime | None = None

    @property
    def length(self) -> timedelta:
        return self.end - self.start

    @property
    def may_be_jump(self) -> bool:
        return bool(self.jump) or not timedelta(0) < self.length <= LONGEST_SURE_OUTAGE


class Pulse:
    """One process's part in the heartbeat."""

    def __init__(self) -> None:
        self._jumped_ms = system_clock.read().jumped_ms

    def beat(self) -> None:
        jumped_ms, last = system_clock.read().jumped_ms, _last_beat()
        if last is None or abs(timezone.now() - last.at) >= BEAT_EVERY:
            jumped_ms = self._store()
        self._jumped_ms = jumped_ms

    @write()
    def _store(self) -> int:
        last, _ = locked(Heartbeat.objects.all()).get_or_create(pk=1)
        reading = system_clock.read()  # Only now, since waiting for the lock is downtime too.
        now = datetime.fromtimestamp(reading.ms / 1000, UTC)
        gap = Gap(last.at, now, timedelta(milliseconds=reading.jumped_ms - self._jumped_ms))
        if last.doubted_until and now < last.at < last.doubted_until:
            gap = gap._replace(ahead_since=last.doubted_until - DOUBTED_FOR - SHORTEST_GAP)
        if abs(gap.length) >= SHORTEST_GAP:
            logger.warning("The site was down, or its clock was set, from %s to %s", *gap[:2])
            if gap.may_be_jump:
                last.doubted_until = now + DOUBTED_FOR
            resumed.send(Heartbeat, gap=gap)
        last.at = now
        last.save()
        return reading.jumped_ms


def is_in_gap() -> bool:
    """Whether `resumed` is still to be sent. Until then, no stored time says what is overdue."""
    return system_clock.is_watched and _is_stale(_last_beat())


def is_steady() -> bool:
    """Whether the clock can be trusted with what can't be undone."""
    last = _last_beat()
    is_doubted = last and last.doubted_until and timezone.now() < last.doubted_until
    return not (is_doubted or (system_clock.is_watched and _is_stale(last)))


def _last_beat() -> Heartbeat | None:
    return sql.first(Heartbeat.objects, "id = 1")


def _is_stale(last: Heartbeat | None) -> bool:
    return last is not None and abs(timezone.now() - last.at) >= SHORTEST_GAP
