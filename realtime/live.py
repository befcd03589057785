"""Keeps pages up to date.

A `Subject` says how it is drawn, what it listens to and when it next changes. This module
subscribes, coalesces news, and draws once for all who watch the same subject in this process.
"""

import asyncio
import logging
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Hashable, Mapping, Sequence
from contextlib import ExitStack
from datetime import datetime, timedelta
from functools import partial
from threading import Lock
from time import monotonic
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, Self, TypeVar

from cachetools import LRUCache, cached
from cachetools.keys import hashkey
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.safestring import SafeString, mark_safe

from realtime import limits, links
from realtime.consumer import Close, Socket
from realtime.hub import MISSED, Listener, hub
from realtime.tasks import Worker
from storage.threads import UNAVAILABLE, DatabaseThreads, in_thread

logger = logging.getLogger(__name__)

RETRY_S, LONGEST_RETRY_S = 1, 60

Regions = dict[str, str]  # HTML by element id.
# Stand in for what is filled in afterwards. No name can hold them, since names are escaped.
ROWS, RANK = mark_safe("<!--rows-->"), mark_safe("<!--rank-->")


def _fragment_key(*arguments: object, **context: object) -> Hashable:
    return hashkey(links.language_prefix.get(), *arguments, **context)


# The size is in characters, with an allowance for each key.
@cached(LRUCache(16_000_000, lambda html: len(html) + 500), _fragment_key, lock=Lock())
def fragment(template: str, language: str | None, **context: object) -> str:
    """For a template that shows nothing but its context."""
    with translation.override(language):
        return render_to_string(template, context).strip()


def changed_regions(shown: Mapping[str, str], regions: Mapping[str, str]) -> str:
    """Tells htmx to refill the elements, by id, whose contents differ from what is shown.

    The elements themselves stay, because replacing one would lose its focus or its drag.
    """
    return "".join(
        [
            f'<div id="{region}" hx-swap-oob="innerHTML">{html}</div>'
            for region, html in regions.items()
            if shown.get(region) != html
        ]
    )


_Numbered = tuple[str, str, str]  # A row's rank, and its HTML without and with it.


def _numbered(rank: int, shape: str) -> _Numbered:
    return str(rank), shape, shape.replace(RANK, str(rank))


class Ranked(SafeString):
    """A table whose rows were drawn without their ranks, which nearly every win changes."""

    shape: list[str]
    ranks: str

    def __new__(cls, table: str, rows: Sequence[tuple[int, str]]) -> Self:
        """The table has `ROWS` where they go, and each row has `RANK` where its rank does."""
        return cls.of_numbered(table, [_numbered(*row) for row in rows])

    @classmethod
    def of_numbered(cls, table: str, rows: Sequence[_Numbered]) -> Self:
        ranks, shapes, drawn = zip(*rows, strict=True) if rows else ((), (), ())
        self = super().__new__(cls, table.replace(ROWS, "".join(drawn)))
        self.shape, self.ranks = [table, *shapes], " ".join(ranks)
        return self


class SharedRows:
    """A page of a list, drawn once for all viewers. Each of them adds only their own row."""

    def __init__(self, by_player: Mapping[int, tuple[int, str]]) -> None:
        players = sorted(by_player, key=lambda player: by_player[player][0])
        self._places = {player: at for at, player in enumerate(players)}
        self._ranks = [by_player[player][0] for player in players]
        self._rows = [_numbered(*by_player[player]) for player in players]
        self._for_anyone: dict[str, Ranked] = {}

    def __len__(self) -> int:
        return len(self._rows)

    def drawn_for(self, viewer: int, own: tuple[int, str] | None, table: str) -> Ranked:
        """An own row from another page comes first among those that share its rank."""
        if own is None:
            if table not in self._for_anyone:
                self._for_anyone[table] = Ranked.of_numbered(table, self._rows)
            return self._for_anyone[table]
        ranks, rows, at = self._ranks.copy(), self._rows.copy(), self._places.get(viewer, 0)
        if viewer in self._places:
            del ranks[at], rows[at]
        at = min(max(at, bisect_left(ranks, own[0])), bisect_right(ranks, own[0]))
        rows.insert(at, _numbered(*own))
        return Ranked.of_numbered(table, rows)


class Pusher:
    """Sends a socket its latest regions in the background, so a stalled reader holds up nobody.

    A page that asks for `renumbers` is sent only the ranks of a table whose rows are the same.
    """

    def __init__(self, socket: Socket, shown: Regions | None = None) -> None:
        self._socket = socket
        self._shown = self._wanted = shown or {}  # Replaced, and never changed in place.
        self._is_last = self._closes = False
        self._sender = Worker(self._send)

    def show(self, regions: Regions) -> None:
        if regions and not self._is_last:
            self._wanted = self._wanted | regions
            if self._wanted != self._shown:
                self._sender.wake()

    def stop(self) -> None:
        """The regions have left the page, so not even what is waiting is sent."""
        self._wanted, self._is_last = self._shown, True

    def close(self) -> None:
        """Closes the socket for good, once everything has been sent."""
        self._is_last = self._closes = True
        self._sender.wake()

    async def _send(self) -> None:
        while self._wanted != self._shown:
            await self._socket.send_news(self._news)
        if self._closes:
            await self._socket.close(Close.GONE)

    def _news(self) -> str:
        """What the page lacks, which then counts as shown."""
        shown, self._shown = self._shown, self._wanted
        renumbers, html = "renumbers" in self._socket.query, ""
        for region, new in self._wanted.items():
            if (old := shown.get(region)) == new:
                continue
            if (
                renumbers
                and isinstance(new, Ranked)
                and isinstance(old, Ranked)
                and old.shape == new.shape
            ):
                html += f'<i id="{region}" hx-swap-oob="innerHTML" data-ranks="{new.ranks}"></i>'
            else:
                html += changed_regions({}, {region: new})
        return html


class Watcher(Protocol):
    on_close: ExitStack

    async def push(self, regions: Regions) -> None:
        """One that shares its subject must not wait here, but leave the sending to a `Pusher`."""

    async def dismiss(self) -> None: ...


W = TypeVar("W", bound=Watcher)


class Drawing(NamedTuple):
    regions: Mapping[Any, Regions] = {}  # By watcher.
    topics: Collection[str] = ()  # On which a change is announced.
    until: datetime | None = None  # When it changes unannounced.
    dismissed: Collection[Watcher] = ()  # They get their regions, if any, and are then closed.


def after(seconds: float) -> datetime:
    return timezone.now() + timedelta(seconds=seconds)


class Subject(Generic[W]):
    """Something that pages show live. Subjects of one class, language and `key` are shared."""

    # A class whose crowds must leave database threads for those playing has its own. Its drawings
    # queue there, since handing on a lock would take several turns of a busy event loop.
    threads: ClassVar[DatabaseThreads] = in_thread
    usual_pause_s: ClassVar[float] = 0.2
    # Those that are known before the first drawing, which then needs no second one.
    topics: Collection[str] = ()

    def __init__(self, language: str, key: Hashable = None) -> None:
        self.language = language
        self._key = None if key is None else (type(self), language, key)
        # No sets: every idle board has a subject, and a set takes four times the memory.
        self.watchers: list[W] = []
        self._stale: dict[W, None] = {}
        self._listeners: dict[str, Listener] = {}
        self._until: datetime | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._is_due = False
        self._backoff_s = 0  # While a bug keeps `draw` failing.
        self._worker = Worker(self._run)
        # One that isn't shared is drawn within its caller's limits.
        self._caller = ("", "") if self._key else (limits.address.get(), limits.player.get())

    def draw(self, watchers: Sequence[W]) -> Drawing:
        """Runs in a database thread, in the subject's language."""
        raise NotImplementedError

    def hear(self, topic: str, payload: Any) -> None:
        """A push on one of the drawing's topics, or `MISSED`."""
        self.redraw()

    def before_push(self) -> None:
        """Runs on the event loop, after any drawing."""

    def moving_regions(self, watcher: W) -> Regions:
        """What needs no query, and is added to every push. Runs on the event loop."""
        return {}

    def is_outdated(self) -> bool:
        """Asked before every push. A timer misses a clock that is set forward."""
        return self._until is not None and timezone.now() >= self._until

    def pause_s(self, spent_s: float) -> float:
        """After a push that took `spent_s`. News that arrives meanwhile shares the next one."""
        return self.usual_pause_s

    def shared(self) -> "Subject[W]":
        """The instance to join."""
        return self if self._key is None else _shared.setdefault(self._key, self)

    def join(self, watcher: W, shown: Drawing | None = None) -> None:
        """Until the watcher's socket closes. It is drawn for, unless it has been `shown`."""
        self.watchers.append(watcher)
        watcher.on_close.callback(self.leave, watcher)
        if shown:
            self.follow(shown)
        else:
            if not self._listeners:
                self._listen(self.topics)
            self.redraw(watcher)

    def leave(self, watcher: W) -> None:
        self.watchers.remove(watcher)
        self._stale.pop(watcher, None)
        if not self.watchers:
            _shared.pop(self._key, None)
            self._listen(())
            self._cancel_timer()

    def redraw(self, only: W | None = None) -> None:
        if len(self._stale) < len(self.watchers):
            self._stale |= dict.fromkeys([only] if only else self.watchers)
        self.push()

    def redraw_at(self, moment: datetime | None) -> None:
        """Unless an earlier moment is set."""
        if moment and not (self._until and self._until <= moment):
            self._cancel_timer()
            delay = (moment - timezone.now()).total_seconds()
            self._until = moment
            self._timer = asyncio.get_running_loop().call_later(delay, self._expire)

    def push(self) -> None:
        """Sends the moving regions, and draws only if that is due."""
        self._is_due = True
        self._worker.wake()

    def follow(self, drawing: Drawing) -> None:
        """For a drawing made elsewhere. Its topics and its moment replace the earlier ones."""
        if self.watchers:
            self._listen(drawing.topics)
            self._cancel_timer()
            self.redraw_at(drawing.until)

    async def _run(self) -> None:
        translation.activate(self.language)
        limits.address.set(self._caller[0])
        limits.player.set(self._caller[1])
        while self._is_due and self.watchers:
            if self.is_outdated():
                self._expire()
            self._is_due, began = False, monotonic()
            drawing = await self._draw_stale() if self._stale else Drawing()
            self.before_push()
            await self._send(drawing)
            await asyncio.sleep(self.pause_s(monotonic() - began))

    async def _draw_stale(self) -> Drawing:
        stale, self._stale = list(self._stale), {}
        if is_for_all := len(stale) == len(self.watchers):
            self._cancel_timer()
        try:
            # They may all have left by the time that a thread is free.
            drawing = await self.threads(lambda: self.draw(stale) if self.watchers else Drawing())
        except Exception as error:
            drawing = Drawing(topics=list(self._listeners), until=after(self._failed(error)))
        else:
            if is_for_all:
                self._backoff_s = 0
        if self.watchers:
            if not all(topic in self._listeners for topic in drawing.topics):
                self.redraw()  # A new topic's news may have come while we were drawing.
            # Those who were not drawn for still need the earlier topics.
            self._listen(drawing.topics if is_for_all else [*drawing.topics, *self._listeners])
            self.redraw_at(drawing.until)
        return drawing

    def _failed(self, error: Exception) -> int:
        """Returns the seconds until the next try. An outage ends by itself, and a bug seldom."""
        is_bug = not isinstance(error, UNAVAILABLE)
        name, is_new_bug = type(self).__name__, is_bug and not self._backoff_s
        logger.warning("%s could not be drawn: %r", name, error, exc_info=is_new_bug)
        if not is_bug:
            return RETRY_S
        self._backoff_s = min(2 * self._backoff_s or RETRY_S, LONGEST_RETRY_S)
        return self._backoff_s

    async def _send(self, drawing: Drawing) -> None:
        """Never yields between watchers, since each turn of a busy event loop is long."""
        for watcher in list(self.watchers):
            regions = drawing.regions.get(watcher, {})
            if watcher in drawing.dismissed:
                await watcher.push(regions)
                await watcher.dismiss()
            else:
                await watcher.push(regions | self.moving_regions(watcher))

    def _listen(self, topics: Collection[str]) -> None:
        wanted = {*topics, MISSED} if topics else set()
        for topic in self._listeners.keys() - wanted:
            hub.unsubscribe(topic, self._listeners.pop(topic))
        for topic in wanted - self._listeners.keys():
            self._listeners[topic] = partial(self.hear, topic)
            hub.subscribe(topic, self._listeners[topic])

    def _expire(self) -> None:
        self._cancel_timer()
        self.redraw()

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._until = self._timer = None


_shared: dict[object, Subject[Any]] = {}
