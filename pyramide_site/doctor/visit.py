"""Visits the site as a browser would. The visit stores nothing there."""

import asyncio
import html
import re
import ssl
import time
from collections.abc import Iterator
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urljoin

import httpx
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from pyramide_site.doctor.checks import Finding, about_clock, advice, fine, problem, quoted
from pyramide_site.web.proxies import CHECK_PATH, HEADER, Mistake

PATIENCE_S = 10


class Failure(Exception):
    """Ends the visit. Its arguments are the problem and its fix."""


def check_url(url: str) -> Iterator[Finding]:
    tls = ssl.create_default_context()
    options: dict[str, Any] = {"timeout": PATIENCE_S, "follow_redirects": True, "trust_env": False}
    try:
        with httpx.Client(verify=tls, **options) as browser:
            yield from Visit(browser, tls).findings(url)
    except Failure as failure:
        yield problem(*failure.args)
    except httpx.TooManyRedirects:
        yield problem("It redirects in a loop.", f"Check the proxy's rules. {Mistake.PROTO.value}")
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        is_certificate = "CERTIFICATE_VERIFY_FAILED" in str(error)
        yield problem(
            f"It can't be reached: {quoted(error)}.",
            "Renew the certificate. For one from your own authority, set SSL_CERT_FILE."
            if is_certificate
            else "Check the address, and that the proxy and the site are running.",
        )


class Visit:
    def __init__(self, browser: httpx.Client, tls: ssl.SSLContext) -> None:
        self._browser, self._tls = browser, tls

    def findings(self, url: str) -> Iterator[Finding]:
        front = self._expect(self._browser.get(url), "The front page")
        self._origin = f"{front.url.scheme}://{front.url.netloc.decode()}"
        if 'id="board"' not in front.text or front.url.path != "/":
            raise Failure(
                "That is not this site's front page.",
                "Give its address with no path, and let the proxy pass every path on.",
            )
        yield fine(f"The front page is at {self._origin}/.")
        if sent_at := front.headers.get("Date"):  # In whole seconds, and as old as the answer.
            ahead_s = time.time() - parsedate_to_datetime(sent_at).timestamp()
            yield about_clock("the site's", ahead_s, most_s=PATIENCE_S)
        self._get(_found(r'rel="stylesheet" href="([^"]+)"', front), "A style sheet")
        yield self._cookies()
        yield self._form()
        yield self._socket()
        if mistake := _mistake_in(self._browser.head(self._origin + CHECK_PATH)):
            report = problem if mistake is Mistake.UNTRUSTED else advice
            yield report("The site can't tell its visitors' addresses apart.", mistake.value)
        if front.url.scheme == "https" and front.url.port is None:
            yield self._plain_http(front.url)

    def _cookies(self) -> Finding:
        if not (cookies := list(self._browser.cookies.jar)):
            raise Failure("No cookie is set.", "Let the proxy pass Set-Cookie, and cache no page.")
        if self._origin.startswith("https") and not all(cookie.secure for cookie in cookies):
            return advice("The cookies may also be sent without TLS.", "Set PYRAMIDE_HTTPS=1.")
        return fine("It sets its cookies.")

    def _form(self) -> Finding:
        page = self._get("/settings/", "A page with a form")
        token = _found(r'name="csrfmiddlewaretoken" value="(\w+)"', page)
        answer = self._browser.post(
            f"{self._origin}/language/",
            data={"csrfmiddlewaretoken": token, "language": "da", "next": "/settings/"},
            headers={
                "Origin": self._origin,
                "Referer": str(page.url),
                "Sec-Fetch-Site": "same-origin",
            },
        )
        self._expect(
            answer, "A form", "Let the proxy pass the Cookie and Origin headers unchanged."
        )
        return fine("A form is accepted.")

    def _socket(self) -> Finding:
        path = _found(r'data-socket="([^"]+)"', self._get("/leaderboard/", "The leaderboard"))
        try:
            asyncio.run(self._first_frame(urljoin(self._origin, path)))
        except (WebSocketException, OSError) as error:
            self._expect(self._browser.head(self._origin + CHECK_PATH), "A websocket")
            raise Failure(f"A websocket fails: {quoted(error)}.", Mistake.UPGRADE.value) from None
        return fine("A websocket opens, and brings the standings.")

    async def _first_frame(self, url: str) -> None:
        """Not with the threaded client, which can hang for good on a TLS 1.3 session ticket."""
        cookie = self._browser.build_request("GET", url).headers.get("Cookie", "")
        async with connect(
            url.replace("http", "ws", 1),
            ssl=self._tls if url.startswith("https") else None,
            additional_headers={"Origin": self._origin, "Cookie": cookie},
            proxy=None,
            open_timeout=PATIENCE_S,
        ) as socket:
            await asyncio.wait_for(socket.recv(), PATIENCE_S)

    def _plain_http(self, url: httpx.URL) -> Finding:
        try:
            leads_to = self._browser.get(url.copy_with(scheme="http")).url.scheme
        except httpx.HTTPError:
            leads_to = ""
        if leads_to == "https":
            return fine("Plain HTTP is redirected to HTTPS.")
        return advice("Plain HTTP doesn't lead to HTTPS.", "Let the proxy redirect port 80.")

    def _get(self, path: str, what: str) -> httpx.Response:
        return self._expect(self._browser.get(urljoin(self._origin, path)), what)

    def _expect(self, response: httpx.Response, what: str, fix: str = "") -> httpx.Response:
        if response.is_success:
            return response
        if mistake := _mistake_in(response):
            raise Failure(f"{what} fails, since the site is set up wrongly.", mistake.value)
        usual = "See that the site is running where the proxy sends to, and read both's logs."
        raise Failure(f"{what} is answered with {response.status_code}.", fix or usual)


def _mistake_in(response: httpx.Response) -> Mistake | None:
    return Mistake.__members__.get(response.headers.get(HEADER, ""))


def _found(pattern: str, page: httpx.Response) -> str:
    if match := re.search(pattern, page.text):
        return html.unescape(match[1])
    raise Failure(f"{page.url.path} is not this site's page.", "Let the proxy pass every path on.")
