"""A scripted browser, which finds what to ask for in the markup that it is sent.

So it puts the same questions to any commit that a browser would. It opens every `data-socket`,
follows `hx-get` and `hx-post` that fire by themselves, sends heartbeats, answers probes, resends,
and reconnects when a socket is closed. But it never reconnects for silence, has all of a page in
view at once, and fetches static files only when told to.
"""

import asyncio
import json
import random
import re
import secrets
from collections.abc import Callable, Coroutine
from contextlib import suppress
from html import unescape
from typing import Any
from urllib.parse import urlencode

from aiohttp import (
    ClientError,
    ClientSession,
    ClientTimeout,
    ClientWebSocketResponse,
    CookieJar,
    WSMsgType,
)

from bench.harness.clients import PATIENCE_S, Step

# As in static/js/connection.js and board/outbox.js.
RESEND_S = 2.5
HEARTBEAT_S = 3
LONGEST_RETRY_S = 4.5
GONE = 4404
_STOP_POLLING = 286
_PAGE = ""  # The region of whatever came with the page itself.
_ASKS = re.compile(r' (?:data-socket|hx-trigger)="')
_ATTRIBUTE = re.compile(r"""([\w-]+)(?:=(?:"([^"]*)"|'[^']*'))?""")
_REGION = re.compile(r'<\w+ id="?([\w-]+)"? hx-swap-oob')
_TRIGGER = re.compile(r"(load|intersect|revealed|every)(?: (?:once )?(?:delay:)?([\d.]+)(m?s))?")
_STATUS = re.compile(r"data-json='([^']*)'")
_FILE = re.compile(r'(?:href|src)="(/static/[^"#]+)')
_REVIEW = re.compile(r'href="(/play/[^/"]+/review/)"')

Tag = dict[str, str]


class Browser:
    """One tab, with its own cookies and connections."""

    def __init__(self, origin: str, token: str = "", language: str = "da") -> None:
        self.origin, self.language = origin, language
        self.session = ClientSession(
            origin,
            cookie_jar=CookieJar(unsafe=True),  # Or it would refuse an IP address's.
            cookies={"guest": token} if token else None,
            headers={"Accept-Encoding": "gzip", "Accept-Language": language},
            timeout=ClientTimeout(PATIENCE_S),
        )
        self.on_push: Callable[[str], None] = lambda _frame: None
        self.has_heard = asyncio.Event()
        self.html = self._address = ""
        self._asking: dict[asyncio.Task[None], tuple[str, Tag]] = {}  # With its region.
        self._ending: set[asyncio.Task[None]] = set()
        self._preserved: set[str] = set()
        self._failure: BaseException | None = None

    async def visit(self, path: str) -> None:
        headers = {"Accept": "text/html", "Sec-Fetch-Dest": "document"}
        async with self.session.get(path, headers=headers, raise_for_status=True) as response:
            self.html, self._address = await response.text(), path
        self.leave()
        self.show(_PAGE, _without_templates(self.html))

    def press_start(self) -> "Table":
        """As static/js/daily/start.js does: the page's `main` gives way to its template's."""
        main = _without_templates(self.html).partition("<main")[2].partition("</main>")[0]
        gone = _asking_in(main)
        self._stop(lambda _region, tag: tag in gone)
        whose = _found(r'name="whose" value="([^"]+)"', self.html)
        return self.sit(**{"whose": whose} if whose else {})

    def sit(self, path: str = "", **query: str) -> "Table":
        """At the page's board, unless another socket is given."""
        path = path or _found(r'<game-board [^>]*data-socket="([^"]*)"', self.html)
        table = Table(self, _with(path, **query), _found(r'data-build="([^"]*)"', self.html))
        self._start("board", {}, table.keep_open())
        return table

    async def fetch_files(self) -> None:
        """What a first visit adds: the files that the page names, and the service worker's."""
        for path in {*_FILE.findall(self.html), "/service-worker.js", "/offline/"}:
            async with self.session.get(path, raise_for_status=True) as response:
                await response.read()

    async def settle(self) -> None:
        """Returns when the page no longer waits for the server to work something out."""
        async with asyncio.timeout(5 * PATIENCE_S):
            while waiting := [task for task, (_, tag) in self._asking.items() if _waits(tag)]:
                await asyncio.wait(waiting)

    async def connected(self) -> None:
        """Returns when one of the page's regions has had its first frame."""
        await asyncio.wait_for(self.has_heard.wait(), PATIENCE_S)

    def leave(self) -> None:
        self._preserved.clear()
        self._stop(lambda _region, _tag: True)

    async def close(self) -> None:
        """Raises what went wrong in the background, if anything did."""
        self.leave()
        await asyncio.gather(*self._ending, return_exceptions=True)
        await self.session.close()
        if self._failure:
            raise self._failure

    def swap(self, frame: str) -> None:
        _, *parts = _REGION.split(frame)
        for region, html in zip(parts[::2], parts[1::2], strict=True):
            self.show(region, html)

    def show(self, region: str, html: str) -> None:
        """What the region held stops asking, and what it now holds begins."""
        self._stop(lambda its, tag: its == region and "hx-preserve" not in tag)
        self._begin(region, html)

    def _begin(self, region: str, html: str) -> None:
        for tag in _asking_in(html):
            if "hx-preserve" in tag:
                if tag["id"] in self._preserved:
                    continue
                self._preserved.add(tag["id"])
            if "data-socket" in tag:
                self._start(region, tag, self._listen(tag))
            elif tag.get("data-next") != "":  # See static/js/pages/offers.js.
                self._start(region, tag, self._trigger(region, tag))

    def _start(self, region: str, tag: Tag, asking: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(asking)
        self._asking[task] = region, tag
        task.add_done_callback(self._forget)

    def _stop(self, is_gone: Callable[[str, Tag], bool]) -> None:
        for task in [task for task, place in self._asking.items() if is_gone(*place)]:
            del self._asking[task]
            self._ending.add(task)
            task.cancel()

    def _forget(self, task: asyncio.Task[None]) -> None:
        self._asking.pop(task, None)
        self._ending.discard(task)
        if not task.cancelled():
            self._failure = self._failure or task.exception()

    async def _listen(self, tag: Tag) -> None:
        await _Region(self, _with(tag["data-socket"], renumbers="1")).keep_open()
        if tag.get("data-then") == "assessed":
            await self._redraw_review()

    async def _trigger(self, region: str, tag: Tag) -> None:
        for event, number, unit in _TRIGGER.findall(tag["hx-trigger"]):
            while True:
                await asyncio.sleep(float(number or 0) / (1000 if unit == "ms" else 1))
                if await self._request(region, tag):
                    return
                if event != "every":
                    break

    async def _request(self, region: str, tag: Tag) -> bool:
        """Returns whether the element is done with."""
        method, headers = "POST" if "hx-post" in tag else "GET", {"HX-Request": "true"}
        if method == "POST":
            headers["X-CSRFToken"] = _found(r'"csrfmiddlewaretoken" value="([^"]+)"', self.html)
        with suppress(ClientError, TimeoutError):
            path = tag[f"hx-{method.lower()}"]
            async with self.session.request(method, path, headers=headers) as response:
                html = await response.text()
            if "assessed" in response.headers.get("HX-Trigger", "") and "data-assessing" in tag:
                await self._redraw_review()
                return True
            if response.status == 200 and tag.get("hx-swap") != "none":
                self._begin(region, html)
                return tag.get("hx-swap") == "outerHTML"
            return response.status == _STOP_POLLING
        return False

    async def _redraw_review(self) -> None:
        """As static/js/review/steps.js does."""
        with suppress(ClientError, TimeoutError):
            async with self.session.get(self._address, headers={"HX-Request": "true"}) as response:
                await response.read()


class _Region:
    """A socket that is kept open until the server says that there is no more."""

    def __init__(self, browser: Browser, path: str) -> None:
        self._browser, self._path = browser, path
        self._socket: ClientWebSocketResponse | None = None
        self.beats = True

    async def keep_open(self) -> None:
        browser, self._failures = self._browser, 0
        while True:
            with suppress(ClientError, ConnectionError, TimeoutError):
                async with browser.session.ws_connect(
                    _with(self._address(), lang=browser.language),
                    origin=browser.origin,
                    compress=15,
                ) as socket:
                    await self._read(socket)
                if socket.close_code == GONE:
                    return
            await asyncio.sleep(random.random() * min(LONGEST_RETRY_S, 2**self._failures))
            self._failures += 1

    async def _read(self, socket: ClientWebSocketResponse) -> None:
        self._socket, self._is_owed = None, True
        while True:
            try:
                message = await socket.receive(HEARTBEAT_S)
            except TimeoutError:
                if self.beats and not self._is_owed:
                    self._is_owed = True
                    await socket.send_str("ping")
                continue
            if message.type is not WSMsgType.TEXT:
                self._socket = None
                return
            is_first, self._socket = self._socket is None, socket
            self._is_owed, self._failures = False, 0
            await self._hear(message.data, socket, is_first=is_first)
            self._browser.swap(message.data)

    def _address(self) -> str:
        return self._path

    async def _hear(self, frame: str, socket: ClientWebSocketResponse, *, is_first: bool) -> None:
        self._browser.has_heard.set()
        self._browser.on_push(frame)


class Table(_Region):
    """The board's socket."""

    def __init__(self, browser: Browser, path: str, build: str) -> None:
        super().__init__(browser, path)
        # Before there were builds, a browser had to ask for cards without their drawings.
        self._query = {
            "page": secrets.token_hex(8),
            "renumbers": "1",
            **({"build": build} if build else {"bare": "1"}),
        }
        self._heard = asyncio.Event()
        self._sent, self._input = 0, ""
        self.status: dict[str, Any] = {}
        self._review = ""

    async def dealt(self) -> None:
        await self._until(lambda: self.status.get("status", "dealing") != "dealing")

    async def play(self, step: Step) -> None:
        """Waits for the answer. Anything but acceptance is an error."""
        self._sent += 1
        fields = {"n": self._sent, "acked": self._sent - 1}
        if "mark" in self.status:
            fields["since"] = self.status["mark"]
        if step["do"] in ("draw", "recycle"):
            step = {"do": "stock"}
        self._input, self._is_owed = json.dumps(step | fields), True
        for _ in range(int(PATIENCE_S / RESEND_S)):
            with suppress(ConnectionError):  # It is sent again on the next socket.
                if self._socket:
                    await self._socket.send_str(self._input)
            with suppress(TimeoutError):
                await self._until(lambda: self.status["acked"] >= self._sent, RESEND_S)
                break
        else:
            raise TimeoutError(f"{step} was not answered.")
        if self.status.get("did") in ("refused", "set-aside") and step["do"] != "hint":
            raise RuntimeError(f"{step} was not accepted: {self.status}")

    async def review_link(self) -> str:
        await self._until(lambda: bool(self._review))
        return self._review

    def require_won(self) -> None:
        if self.status["status"] != "won":
            raise RuntimeError(f"The game was not won: {self.status}")

    async def _until(self, holds: Callable[[], bool], patience_s: float = PATIENCE_S) -> None:
        async with asyncio.timeout(patience_s):
            while not holds():
                self._heard.clear()
                await self._heard.wait()

    def _address(self) -> str:
        return _with(self._path, **self._query)

    async def _hear(self, frame: str, socket: ClientWebSocketResponse, *, is_first: bool) -> None:
        self.status = status = json.loads(_found(_STATUS, frame))
        self._path = status.get("socket", self._path)
        if status["status"] != "playing":
            self._review = _found(_REVIEW, frame) or self._review
        self._heard.set()
        if status.get("probe"):
            await socket.send_str(f"pong {status['frame']}")
        if is_first and status["acked"] < self._sent:
            await socket.send_str(self._input)


def _asking_in(html: str) -> list[Tag]:
    """The attributes of the elements that ask for something by themselves, but for a board."""
    tags = []
    for found in _ASKS.finditer(html):
        text = html[html.rfind("<", 0, found.start()) : html.find(">", found.end())]
        tag = {name: unescape(value) for name, value in _ATTRIBUTE.findall(text)}
        if "game-board" not in tag and _TRIGGER.search(tag.get("hx-trigger", "load")):
            tags.append(tag)
    return tags


def _waits(tag: Tag) -> bool:
    return "data-then" in tag or "every" in tag.get("hx-trigger", "")


def _without_templates(html: str) -> str:
    before, _, rest = html.partition("<template")
    return before + rest.rpartition("</template>")[2]


def _found(pattern: str | re.Pattern[str], html: str) -> str:
    found = re.search(pattern, html)
    return unescape(found[1]) if found else ""


def _with(path: str, **query: str) -> str:
    return f"{path}{'&' if '?' in path else '?'}{urlencode(query)}" if query else path
