"""A scripted player who does what a browser does, over real HTTP and real websockets."""

import json
import re
import secrets
from contextlib import ExitStack

import httpx
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.markup import socket_path, status_in, text_of
from tests.support.waiting import PATIENCE_S

PASSWORD = "rødgrød med fløde"
_REGION = re.compile(r'<div id="([\w-]+)" hx-swap-oob="innerHTML">')


class Bot:
    def __init__(self, server, tls=None, headers=None):
        self.server, self._tls, self._headers = server, tls, headers or {}
        self.http = httpx.Client(
            headers={"Accept-Language": "en"} | self._headers,
            verify=tls or False,
            follow_redirects=True,
            trust_env=False,
            timeout=30,
        )
        self._sockets = ExitStack()

    def close(self):
        self._sockets.close()
        self.http.close()

    def get(self, path, **query):
        return self.http.get(self.server.url + path, params=query or None)

    def post(self, path, **fields):
        token = {"csrfmiddlewaretoken": self.cookie("csrftoken") or self.form_token()}
        return self.http.post(
            self.server.url + path, data=fields | token, headers={"Origin": self.server.url}
        )

    def download(self):
        return self.get("/privacy/download/").json()

    def cookie(self, name):
        """By its plain name. None unless exactly one site has set it."""
        found = [each.value for each in self.http.cookies.jar if each.name.endswith(f"_{name}")]
        return found[0] if len(found) == 1 else None

    def arrive(self):
        """Only a page hands out the guest's cookie, and this is a cheap one."""
        if not self.cookie("guest"):
            self.get("/settings/")
        return self

    def form_token(self):
        return re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.get("/settings/").text)[
            1
        ]

    def sign_up(self, name):
        return self.post("/accounts/signup/", username=name, password1=PASSWORD, password2=PASSWORD)

    def log_in(self, name):
        return self.post("/accounts/login/", login=name, password=PASSWORD)

    @property
    def cookies(self):
        return "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())

    def connect(self, path, origin=None, **options):
        socket = connect(
            self.server.url.replace("http", "ws") + path,
            origin=origin or self.server.url,
            additional_headers={"Cookie": self.cookies} | self._headers,
            ssl=self._tls,
            proxy=None,
            **{"max_queue": None, "close_timeout": 1} | options,
        )
        return Socket(self._sockets.enter_context(socket))

    def sit(self, path, page=None):
        page = page or secrets.token_hex(8)
        address = httpx.URL(path).copy_merge_params({"lang": "en", "page": page})
        return Board(self.connect(str(address)).raw, path, page)

    def deal(self, deal):
        """As the page of a deal's link does, without the cost of drawing it."""
        self.arrive()
        board = self.sit(f"/ws/start/free/{str(deal).encode().hex()}/{secrets.token_hex(8)}/")
        board.path = board.status["socket"]
        return board

    def start_daily(self):
        action = re.search(r'action="(/daily/[\d-]+/start/)"', self.get("/daily/").text)[1]
        return self.sit(socket_path(self.post(action).text))

    def press_start(self):
        """As the page does. `start_daily` posts the form, as a script would."""
        page = self.get("/daily/").text
        path = re.search(r'data-socket="(/ws/start/daily/[^"]*)"', page)[1]
        return self.sit(path)

    def watch(self, path="/leaderboard/"):
        return self.connect(
            str(httpx.URL(socket_path(self.get(path).text)).copy_add_param("lang", "en"))
        )


class Socket:
    """Keeps the regions as the page would have them after each swap."""

    def __init__(self, raw):
        self.raw = raw
        self.frames = []
        self.regions = {}

    def receive(self):
        frame = self.raw.recv(PATIENCE_S)
        self.frames.append(frame)
        _, *parts = _REGION.split(frame)
        for region, markup in zip(parts[::2], parts[1::2], strict=True):
            self.regions[region] = markup.removesuffix("</div>")
        return frame

    def until(self, condition):
        while not condition():
            self.receive()

    def send(self, text):
        self.raw.send(text)
        return self.receive()

    def text(self, region):
        return text_of(self.regions.get(region, ""))

    def close_code(self):
        with pytest.raises(ConnectionClosed) as closed:
            self.until(lambda: False)
        return closed.value.rcvd.code if closed.value.rcvd else 1006


class Board(Socket):
    def __init__(self, raw, path, page):
        super().__init__(raw)
        self.path, self.page = path, page
        self.receive()
        self.counter = self.status["acked"]

    @property
    def status(self):
        return status_in(self.frames[-1])

    @property
    def cards(self):
        """By slot, as `data-card` has them."""
        found = {
            region.removeprefix("slot-"): re.search(r'data-card="(\w+)"', markup)
            for region, markup in self.regions.items()
            if region.startswith("slot-")
        }
        return {slot: match[1] for slot, match in found.items() if match}

    @property
    def said(self):
        """What the message area shows: a refusal covers the standing message."""
        return self.text("refusal") or self.text("message")

    def message(self, move, counter, **more):
        cards = " ".join(self.cards.get(slot, "") for slot in move.split("+"))
        return json.dumps({"n": counter, "do": move, "cards": cards, **more})

    def play(self, *moves, **more):
        for move in moves:
            self.counter += 1
            self.raw.send(self.message(move, self.counter, **more))
            self.until(lambda: self.status["acked"] >= self.counter)
        return self
