"""The privacy page's promises about how long things are kept."""

import re
import time
from datetime import timedelta

from allauth.account import app_settings
from django.core.cache import caches

from pyramide_site.management.commands import prune
from pyramide_site.web import proxies, submissions
from realtime import cache, limits


def promised_minutes(guest):
    return int(re.search(r"for up to (\d+) minutes", guest.reads("/privacy/"))[1])


def test_no_limit_holds_an_address_for_longer_than_the_page_says(guest, monkeypatch):
    assert promised_minutes(guest) == limits.REPORTS_PER_ADDRESS.window_s / 60 == 60
    assert proxies.REMEMBERED_S <= 3600
    rates = ",".join(filter(None, app_settings.RATE_LIMITS.values()))
    assert set(re.findall(r"/(\w+)/ip", rates)) <= {"m"}
    monkeypatch.setattr(limits.NEW_GUESTS, "window_s", 7200)
    assert promised_minutes(guest) == 120


def test_an_address_has_then_left_memory_though_nobody_asked_for_it(guest, clock, settings):
    memory = {"BACKEND": "realtime.cache.Memory", "LOCATION": "retention"}
    settings.CACHES = settings.CACHES | {"default": memory}
    caches["default"].set("allauth:203.0.113.9", [], 60)
    caches["default"].count("limit:203.0.113.9", limits.REPORTS_PER_ADDRESS.window_s)
    assert len(caches["default"]._cache) == 2
    clock.shift(timedelta(minutes=promised_minutes(guest)))
    cache.expiries.run(blocking=False)
    assert not caches["default"]._cache
    assert "203.0.113.9" not in str(cache.expiries.queue)


def test_a_window_that_began_while_the_clock_was_ahead_does_not_last_for_days(clock):
    memory = cache.Memory("", cache.MEMORY_OPTIONS)
    clock.shift(timedelta(days=3))
    memory.count("limit:203.0.113.9", 60)
    ahead = time.time()
    clock.shift(timedelta(days=-3))
    cache.forget(since=ahead)
    assert memory.get("limit:203.0.113.9") is None
    assert "203.0.113.9" not in str(cache.expiries.queue)


def test_the_page_says_when_backups_have_expired(guest, settings):
    assert settings.BACKUP_DAYS == 30
    settings.BACKUP_DAYS = 91
    assert "automatic backups after at most 91 days" in guest.reads("/privacy/")


def test_the_page_promises_pruning_only_where_it_is_turned_on(guest, settings):
    assert "may be deleted after 400 days away, but not automatically" in guest.reads("/privacy/")
    settings.PRUNE_DAILY = True
    assert "is deleted after 400 days away" in guest.reads("/privacy/")


def test_each_period_follows_what_enforces_it(guest, settings, monkeypatch):
    settings.PRUNE_GUEST_DAYS, settings.PRUNE_GAME_DAYS = 11, 12
    settings.LANGUAGE_COOKIE_AGE = 500 * 24 * 3600
    monkeypatch.setattr(submissions, "REMEMBERED_FOR", timedelta(minutes=13))
    page = guest.reads("/privacy/")
    periods = ("11 days away", "12 days without a move", "About 13 minutes", "up to 500 days")
    assert [period for period in periods if period not in page] == []
    options = prune.Command().create_parser("", "prune").parse_args([])
    assert (options.guest_days.days, options.game_days.days) == (11, 12)


def test_unsent_moves_are_kept_for_as_long_as_the_page_says(guest, settings):
    days = re.search(r"After (\d+) days, the next visit", guest.reads("/privacy/"))[1]
    script = (settings.ASSETS / "static" / "js" / "kept-moves.js").read_text()
    assert f"const KEPT_MS = {days} * 24 * 60 * 60 * 1000;" in script
