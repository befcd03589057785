"""The privacy page's promises about how long things are kept."""

import re
import time
from datetime import timedelta

from allauth.account import app_settings
from django.core.cache import caches

from pyramide_site.web import proxies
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
