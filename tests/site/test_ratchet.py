"""What the daily asks of the database and the templates, so that no feature adds to it unnoticed.

Lower a figure when you improve it. One that has to rise needs a reason in its commit.
"""

import asyncio
import html
import json
import re
import secrets
from contextlib import contextmanager
from datetime import timedelta
from functools import cache, partial
from itertools import count
from typing import NamedTuple
from unittest import mock

import httpx
import pytest
from channels.testing import WebsocketCommunicator
from django.db.backends.utils import CursorWrapper
from django.db.models import F
from django.test.signals import template_rendered

from game.engine.moves import Removal, parse_move
from game.engine.position import Position
from game.play import packing
from game.rendering.board import build_id
from leaderboard import follow_up, start_screen
from leaderboard.dailies import days
from leaderboard.ranking.live import ResultList
from players.models import Player
from pyramide_site import urls
from realtime import tasks
from realtime.hub import hub
from realtime.live import fragment
from storage import jobs
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.jobs import do_jobs
from tests.support.markup import status_in
from tests.support.results import store_results, win_earlier_days
from tests.support.trophies import NEWS
from tests.support.visitors import Visitor
from tests.support.waiting import PATIENCE_S


class Cost(NamedTuple):
    statements: int
    templates: int


# "win" has the result and all that it asks for, and "follow-up" its batch, jobs and packing.
NEW_GUEST = {
    "arrival": Cost(13, 2),
    "move": Cost(1, 0),
    "win": Cost(33, 6),
    "follow-up": Cost(33, 0),
}
REGULAR = {
    "arrival": Cost(17, 2),
    "move": Cost(1, 0),
    "win": Cost(39, 8),
    "follow-up": Cost(33, 0),
}
PUSH = Cost(3, 1)


class Site:
    """The site in the test's own process. Its event loop runs only when asked, so nothing races."""

    def __init__(self, run, clock):
        self.run, self.clock = run, clock
        self.statements, self.templates = [], []
        self.seconds = count(61)  # Everybody is slower than the one before.
        self._sockets = []

    @contextmanager
    def counting(self, costs, name):
        self.statements.clear()
        self.templates.clear()
        yield
        self.settle()
        costs[name] = Cost(len(self.statements), len(self.templates))
        print(f"{name}:", *self.statements, self.templates, sep="\n  ")  # Shown if the test fails.

    def settle(self):
        async def finish_background_work():
            await asyncio.sleep(0)
            # Only this loop's: an earlier test may have left one asleep on another.
            while running := tasks._running & asyncio.all_tasks():
                await asyncio.wait_for(asyncio.gather(*running), PATIENCE_S)
                await asyncio.sleep(0)

        self.run(finish_background_work())

    def connect(self, visitor, path, **query):
        async def opened():
            cookies = "; ".join(f"{name}={each.value}" for name, each in visitor.cookies.items())
            headers = {"host": "testserver", "origin": "http://testserver", "cookie": cookies}
            address = httpx.URL(html.unescape(path)).copy_merge_params({"lang": "en", **query})
            encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
            socket = WebsocketCommunicator(urls.sockets, str(address), encoded)
            assert (await socket.connect(PATIENCE_S))[0]
            return socket

        self._sockets.append(socket := self.run(opened()))
        return socket

    def ask(self, socket, text, answer):
        async def answered():
            await socket.send_to(text)
            while not answer(frame := await socket.receive_from(PATIENCE_S)):
                pass
            return frame

        return self.run(answered())

    def show(self, visitor, markup):
        """Opens the live regions, and fetches what loads by itself, as a browser does."""
        for path in re.findall(r'<live-region [^>]*data-socket="([^"]*)"', markup):
            self.ask(self.connect(visitor, path), "ping", "<!---->".__eq__)
            self.settle()
        for tag in re.findall(r'<[^>]*hx-trigger="(?:load|intersect)[^>]*>', markup):
            if path := re.search(r'hx-get="([^"]*)"', tag):
                visitor.get(html.unescape(path[1]), headers={"hx-request": "true"})

    def close_sockets(self):
        while self._sockets:
            self.run(self._sockets.pop().disconnect(timeout=PATIENCE_S))
        self.settle()

    def follow_up(self):
        follow_up.follow_some()
        while job := jobs.claim(list(jobs.Queue)):
            jobs.run(job)

    def play_daily(self, visitor):
        """Returns what each part cost."""
        costs, (*moves, last) = {}, _inputs()
        with self.counting(costs, "arrival"):
            self.show(visitor, page := visitor.page("/daily/"))
            self.close_sockets()
            path = re.search(r'data-socket="(/ws/start/daily/[^"]*)"', page)[1]
            board = self.connect(visitor, path, page=secrets.token_hex(8), build=build_id())
            self.ask(board, "ping", lambda frame: status_in(frame)["frame"])

        def play(move):
            return self.ask(board, json.dumps(move), lambda f: status_in(f)["acked"] == move["n"])

        for move in moves[:-1]:
            play(move)
        self.settle()
        with self.counting(costs, "move"):
            play(moves[-1])
        self.clock.shift(timedelta(seconds=next(self.seconds)))
        with self.counting(costs, "win"):
            result = play(last)
            assert "data-rank" in result
            self.settle()
            self.show(visitor, result)
            assert NEWS not in result
            self.ask(board, "ping", lambda frame: "data-trophy-news" in frame)
        self.close_sockets()
        with self.counting(costs, "follow-up"):
            self.follow_up()
            self.clock.shift(2 * packing.DELAY)
            do_jobs(packing.PackLogs.name)
        return costs


def _inputs():
    position = Position.after_opening(QUICK, "")
    for counter, word in enumerate(QUICK_LINE, start=1):
        slots = move.slots if isinstance(move := parse_move(word), Removal) else ()
        cards = " ".join(str(position.in_play()[slot]) for slot in slots)
        yield {"n": counter, "do": word, "cards": cards}
        position = position.after(move)


@pytest.fixture
def counted(transactional_db, clock, monkeypatch):
    def execute(cursor, statement, params=None):  # In every thread, unlike Django's own hooks.
        site.statements.append(" ".join(statement.split())[:200])
        return unwatched(cursor, statement, params)

    def rendered(template, **_):
        site.templates.append(template.name)

    fragment.cache_clear()  # Or the figures would depend on the tests before.
    lasting = cache(start_screen._recent_standings.__wrapped__)  # Or on the machine's speed.
    monkeypatch.setattr(start_screen, "_recent_standings", lasting)
    store_results(days.today(), [(55_000, 50)] * 5)
    with asyncio.Runner() as runner:
        site, unwatched = Site(runner.run, clock), CursorWrapper.execute
        monkeypatch.setattr(hub, "_loop", runner.get_loop())
        monkeypatch.setattr(CursorWrapper, "execute", execute)
        monkeypatch.setattr(ResultList, "pause_s", lambda *_: 0)
        template_rendered.connect(rendered)
        yield site
        template_rendered.disconnect(rendered)
        site.close_sockets()


def _regular(site, days_won):
    visitor = Visitor()
    visitor.game_at(f"/play/?deal={QUICK}")
    win_earlier_days(days_won)
    Player.objects.filter(name="Player 0").update(guest_key=F("pk"))  # For the next to reuse.
    site.follow_up()
    site.settle()
    return visitor


def _push(site, watchers):
    """What a win costs among watchers who have results of their own."""
    for watcher in watchers:
        site.show(watcher, watcher.page("/leaderboard/"))
    later = partial(hub._loop.call_soon_threadsafe, hub.publish)
    with mock.patch.object(hub, "publish", later):  # That game is played on another event loop.
        Visitor().win(days.today(), site.clock, next(site.seconds))
        site.follow_up()
    with site.counting(costs := {}, "push"):
        site.settle()
    site.close_sockets()
    return costs["push"]


def test_the_daily_costs_no_more_with_a_longer_history_or_more_watchers(counted):
    first, second = Visitor(), Visitor()
    counted.play_daily(first)  # Draws what everybody shares.
    costs = {"new": counted.play_daily(second)}
    regulars = [_regular(counted, days_won) for days_won in (10, 10, 13)]
    counted.play_daily(regulars[0])
    costs["regular"], costs["for longer"] = map(counted.play_daily, regulars[1:])
    _push(counted, everybody := [first, second, *regulars])
    costs["push"], costs["to more"] = _push(counted, [first]), _push(counted, everybody)
    print(*costs.items(), sep="\n")
    regular = {"regular": REGULAR, "for longer": REGULAR}
    assert costs == {"new": NEW_GUEST, **regular, "push": PUSH, "to more": PUSH}
