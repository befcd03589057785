"""What those who arrive together share, and what stays their own."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from django.db import OperationalError, connection
from django.test import Client

from game.models import Game
from leaderboard import start_screen
from leaderboard.dailies import attempts
from leaderboard.models import Attempt
from players import notices, visitors, whose
from players.models import Player
from pyramide_site.models import Announcement
from pyramide_site.overview import announcements
from pyramide_site.web import cookies
from realtime import limits
from realtime.presence import presence
from storage.sharing import SharedWrite
from tests.support.visitors import Visitor, deal_daily
from tests.support.waiting import eventually

DAY = date(2026, 6, 10)


def field(page, name):
    return re.search(f'name="{name}" value="([^"]*)"', page)[1]


def test_the_shared_start_screen_is_what_each_would_be_drawn(guest, clock, monkeypatch, settings):
    settings.ALLOWED_HOSTS = ["*"]

    def check(path="/daily/", **headers):
        guest.get(path, headers=headers)  # Takes any message, and leaves a drawing.
        shared = guest.get(path, headers=headers).text
        with monkeypatch.context() as patch:
            patch.setattr(start_screen, "_is_usual", lambda *_: False)
            own = guest.get(path, headers=headers).text
        random = r'name="(csrfmiddlewaretoken|once|whose)" value="[^"]*"'
        assert re.sub(random, "", shared).strip() == re.sub(random, "", own).strip()

    Visitor().page("/daily/")
    check()
    check(accept_language="da")
    check(host="example.org")
    check(f"/daily/{DAY}/")
    check(f"/daily/{DAY}/?stale=1")
    Visitor().win(DAY, clock)
    check()
    monkeypatch.setattr(announcements, "_current", Announcement(text="Closed on Sunday"))
    check()
    monkeypatch.setattr(cookies, "prefix", "restored_")
    check()
    clock.shift(24 * 3600)
    check()
    for day in (11, 12, 13):
        guest.win(date(2026, 6, day), clock)
        clock.shift(24 * 3600)
        check()
    guest.post("/settings/", {"changed": "theme", "theme": "dark"})
    check()
    guest.post("/accounts/name/", {"name": "Åse"})
    check()
    guest.make_club("<Kontoret>")
    check()
    guest.sign_up("Mette")
    check()
    notices.leave(guest.player.pk, "Only for Mette")
    assert "Only for Mette" in guest.page("/daily/")
    clock.shift(24 * 3600)
    check()


def test_a_newcomers_form_is_their_own_and_nothing_is_drawn_twice(guest, clock):
    deal_daily(DAY)
    other, newcomer = guest.page("/daily/"), Client(enforce_csrf_checks=True)
    response = newcomer.get("/daily/", headers={"accept-language": "en"})
    assert [each.name for each in response.templates] == ["leaderboard/start_shared.html"]
    assert "private" in response["Cache-Control"]
    form = {name: field(response.text, name) for name in ("csrfmiddlewaretoken", "once", "whose")}
    assert not any(value in other for value in form.values())
    assert newcomer.post(f"/daily/{DAY}/start/", form).url == "/daily/"
    assert whose.owner_in(form["whose"]).stored() == Attempt.objects.get().player


def test_a_crowds_start_screens_open_no_socket_for_their_rows(guest, clock, monkeypatch):
    member = Visitor()
    member.make_club("Kontoret")
    Visitor().win(DAY, clock)
    start_screen._recent_standings.cache_clear()
    for count in (start_screen.CROWD - 1, start_screen.CROWD):
        monkeypatch.setattr(presence, "_rooms", {attempts.crowd(DAY): frozenset(range(count))})
        pages = guest.page("/daily/"), member.page("/daily/")
        assert f"<b data-playing>{count}</b>" in pages[0]
        assert 'data-rank="1"' in pages[0]
        assert "Kontoret" in pages[1]
        assert {"live-region data-socket" in page for page in pages} == {count < start_screen.CROWD}


def held_up(store, first, *others):
    """Futures of calls that come while the first is being stored, and the sizes of the batches."""
    sizes, has_begun = [], threading.Event()

    def slowly(batch):
        sizes.append(len(batch))
        if not has_begun.is_set():
            has_begun.set()
            eventually(lambda: len(shared._waiting) == len(others))
        store(batch)

    shared = SharedWrite(slowly)
    with ThreadPoolExecutor(1 + len(others)) as threads:
        futures = [threads.submit(first, shared)]
        assert has_begun.wait(60)
        futures += [threads.submit(other, shared) for other in others]
    return futures, sizes


def test_all_of_a_batch_that_fails_are_told_so():
    def store(batch):
        if "bad" in batch:
            raise OperationalError

    calls = [lambda shared, item=item: shared(item) for item in ("first", "bad", "good")]
    futures, sizes = held_up(store, *calls)
    assert (sizes, [bool(each.exception()) for each in futures]) == ([1, 2], [False, True, True])


@pytest.mark.postgres
@pytest.mark.parametrize("tokens", ["abcd", "abcc"])
def test_those_who_start_together_share_a_transaction(transactional_db, monkeypatch, tokens):
    deal_daily(DAY)
    visitors.Visitor(None, "b").stored_player()
    spent = []
    monkeypatch.setattr(limits.NEW_GUESTS, "spend", lambda: spent.append(1))

    def starting(token):
        def start(shared):
            monkeypatch.setattr(attempts, "_store_with_others", shared)
            try:
                return attempts.start_with_others(visitors.Visitor(None, token), DAY)
            finally:
                connection.close()

        return start

    futures, sizes = held_up(attempts._store, *map(starting, tokens))
    assert (sizes, len(spent)) == ([1, 3], 3)
    for token, future in zip(tokens, futures, strict=True):
        own = Game.objects.get(player__guest_key=visitors.fingerprint(token))
        assert future.result().game == own == own.attempt.player.games.get()
    assert Player.objects.count() == len(set(tokens))
