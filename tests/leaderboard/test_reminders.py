"""Reminders, against a push service on loopback that checks each signature and decrypts."""

import json
from datetime import UTC, date, datetime, timedelta

import icalendar
import pytest
from django.utils import timezone

from leaderboard.reminders import hours, push, sending
from leaderboard.reminders.models import Reminder
from players.devices import browsers
from profiles import lifecycle
from pyramide_site.settings import PUSH_SERVICES
from storage import deletion
from tests.support.jobs import do_jobs
from tests.support.push import SILENCE, PushService, Subscription, key_on
from tests.support.visitors import Visitor, copenhagen

PAGE = "/me/reminder/"


@pytest.fixture
def service(settings):
    settings.SITE_URL = "https://kabale.example"
    with PushService() as running:
        yield running


@pytest.fixture
def ask(service, guest, clock):
    key = key_on(guest.get(PAGE, secure=True).text)

    def turn_on(visitor=guest, hour=18):
        phone = service.subscribe(key)
        assert visitor.post(PAGE, {"hour": hour, **phone.fields}, secure=True).status_code == 302
        return phone

    return turn_on


@pytest.fixture
def at(clock):
    """Does what is due at a Danish time of June 2026, such as "10 18:00"."""

    def move(text):
        clock.move_to(copenhagen(f"2026-06-{text}"))
        do_jobs("send-reminders")

    return move


@pytest.mark.postgres
def test_one_comes_each_day_at_the_hour_unless_the_daily_is_played(guest, ask, at):
    phone = ask()
    assert "This device is reminded at 18:00" in guest.reads(PAGE)
    at("10 17:59")
    assert phone.pushes == []
    at("10 18:00")
    at("10 18:01")
    assert phone.pushes == [
        {
            "title": "Pyramidekabale",
            "body": "Today’s deal is waiting for you.",
            "lang": "en",
            "url": "/daily/",
            "ttl": 6 * 3600,
            "from": "https://kabale.example",
        }
    ]
    at("11 09:00")
    guest.start("2026-06-11")
    at("11 18:00")
    assert len(phone.pushes) == 1
    at("12 18:00")
    assert len(phone.pushes) == 2


def test_turning_it_off_and_on_for_a_later_hour_brings_no_second_one(guest, ask, at):
    first = ask()
    at("10 18:00")
    guest.post(f"{PAGE}off/")
    assert list(Reminder.objects.values_list("endpoint", "auth", "due_at")) == [("", "", None)]
    second = ask(hour=19)
    at("10 19:00")
    assert second.pushes == []
    at("11 19:00")
    assert (len(first.pushes), len(second.pushes)) == (1, 1)


@pytest.mark.parametrize(
    ("hour", "in_utc"),
    [
        (18, ["03-28 17", "03-29 16", "03-30 16"]),
        (2, ["03-28 01", "03-29 01", "03-30 00"]),  # There is no 02:00, so it comes at 03:00.
        (18, ["10-24 16", "10-25 17", "10-26 17"]),
        (2, ["10-24 00", "10-25 00", "10-26 01"]),  # There are two, and it comes at the first.
    ],
)
def test_the_hour_holds_through_both_changes_of_summer_time(ask, clock, hour, in_utc):
    moments = [datetime.fromisoformat(f"2026-{each}:00Z").timestamp() for each in in_utc]
    clock.move_to(moments[0] - 60)
    phone = ask(hour=hour)
    for before, moment in enumerate(moments):
        for seconds, count in [(-1, before), (0, before + 1), (3600, before + 1)]:
            clock.move_to(moment + seconds)
            do_jobs("send-reminders")
            assert len(phone.pushes) == count


def test_a_last_hour_that_is_skipped_stays_in_its_day(settings):
    settings.TIME_ZONE = "America/Nuuk"
    assert timezone.localtime(hours.moment(day := date(2026, 3, 28), 23)).date() == day


def test_it_stops_after_a_week_of_being_ignored_and_playing_begins_the_week_again(guest, ask, at):
    phone = ask()
    for day in range(10, 22):
        at(f"{day} 18:00")
        if day == 11:
            guest.start("2026-06-11")
    assert len(phone.pushes) == 2 + 7
    assert "didn’t play the daily deal for a week" in guest.reads(PAGE)
    assert not Reminder.objects.on()


def test_an_outage_or_a_wrong_clock_brings_none_at_night_and_loses_no_later_one(ask, at):
    phone = ask()
    at("11 03:00")
    assert phone.pushes == []
    at("25 12:00")
    at("11 18:30")
    assert len(phone.pushes) == 1


@pytest.mark.parametrize("status", [404, 410])
def test_a_subscription_that_is_gone_is_forgotten_and_the_player_is_told(guest, ask, at, status):
    phone = ask()
    phone.answer = (status, {})
    at("10 18:00")
    at("11 18:00")
    assert (len(phone.pushes), Reminder.objects.get().endpoint) == (1, "")
    assert "the browser no longer takes it" in guest.reads(PAGE)


@pytest.mark.parametrize(
    ("retry_after", "minutes"),
    [("300", 5), ("Wed, 10 Jun 2026 16:20:00 GMT", 20), ("soon", 15), ("0", 1)],
)
def test_a_busy_service_is_asked_again_when_it_says(ask, at, retry_after, minutes):
    phone = ask()
    phone.answer = (429, {"Retry-After": retry_after})
    at("10 18:00")
    phone.answer = (201, {})
    at(f"10 18:{minutes - 1:02}:59")
    assert len(phone.pushes) == 1
    at(f"10 18:{minutes:02}")
    at("10 23:00")
    assert (len(phone.pushes), Reminder.objects.get().ignored) == (2, 1)


def test_a_service_that_is_down_is_tried_again(guest, service, at):
    guest.post(PAGE, {"hour": 18, **Subscription().fields}, secure=True)
    at("10 18:00")
    assert Reminder.objects.get().due_at == timezone.now() + push.USUAL_PAUSE


def test_silence_an_error_and_a_redirect_are_not_repeated_or_followed_and_stop_no_other(
    ask, at, monkeypatch, caplog
):
    monkeypatch.setattr(sending, "BATCH", 3)
    phones = silent, failing, moved, last = [ask(Visitor()) for _ in range(4)]
    failing.answer, moved.answer = (500, {}), (307, {"Location": last.fields["endpoint"]})
    silent.answer = SILENCE
    monkeypatch.setattr(push, "DEADLINE_S", 2)
    at("10 18:00")
    at("10 23:00")
    assert [len(phone.pushes) for phone in phones] == [1] * 4
    assert Reminder.objects.on().count() == 4
    assert "127.0.0.1 did not take a reminder: TimeoutError" in caplog.text


def test_a_crash_after_sending_brings_no_second_one(ask, at, monkeypatch, clock):
    phone = ask()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):  # noqa: PT012
        patch.setattr(sending, "_follow", lambda *_: 1 / 0)
        at("10 18:00")
    at("10 18:05")
    assert len(phone.pushes) == 1


def test_finding_who_is_due_reads_the_index(db):
    assert "SCAN" not in sending.due_now().explain()


def test_only_the_browsers_own_push_services_are_allowed():
    """As text alone. Nothing is sent."""
    allowed = [
        "https://fcm.googleapis.com/fcm/send/a:b-c",
        "https://fcm.googleapis.com:443/wp/a",
        "https://updates.push.services.mozilla.com/wpush/v2/a",
        "https://web.push.apple.com/a",
        "https://wns2-db5p.notify.windows.com/w/?token=a%2b",
    ]
    refused = [
        r"http://fcm.googleapis.com/a",
        r"https://fcm.googleapis.com:8443/a",
        r"https://kabale.example/a",
        r"https://fcm.googleapis.com.kabale.example/a",
        r"https://fcm.googleapis.com@kabale.example/a",
        r"https://kabale.example/.push.apple.com/a",
        r"https://kabale.example#.push.apple.com/a",
        r"https://kabale.example\.push.apple.com/a",
        r"https://notpush.apple.com/a",
        r"https://127.0.0.1/a",
        r"https://storage.googleapis.com/a",
        r"https://fcm.googleapis.com/æ",
        r"//fcm.googleapis.com/a",
    ]
    tried = [*allowed, *refused, "https://fcm.googleapis.com/a\n", ""]
    assert [each for each in tried if push.is_allowed(each, PUSH_SERVICES)] == allowed


def test_bad_input_is_explained_and_keeps_the_reminder(guest, ask):
    ask()
    before = list(Reminder.objects.values())
    for wrong, reason in [
        ({"endpoint": "https://kabale.example/a"}, "this browser’s push service"),
        ({"endpoint": ""}, "no usable push address"),
        ({"p256dh": "B" + "A" * 86}, "no usable push address"),
        ({"auth": "æ"}, "no usable push address"),
        ({"hour": "24"}, "one of the hours"),
    ]:
        response = guest.post(PAGE, {"hour": 7, **Subscription().fields} | wrong, secure=True)
        assert (response.status_code, reason in response.text) == (400, True)
    assert list(Reminder.objects.values()) == before


def test_a_stored_address_that_is_no_longer_allowed_gets_nothing(ask, at, settings):
    phone = ask()
    settings.PUSH_SERVICES = []
    at("10 18:00")
    assert (phone.pushes, Reminder.objects.on().count()) == ([], 0)


def test_over_plain_http_the_calendar_reminds_at_the_same_hour_all_year(guest, clock):
    assert key_on(guest.page(PAGE)) == ""
    assert guest.get(f"{PAGE}calendar/?hour=x").status_code == 400

    def fetch():
        return icalendar.Calendar.from_ical(guest.get(f"{PAGE}calendar/?hour=7").content)

    [event], [zone] = fetch().events, fetch().timezones
    assert (event.start, event["rrule"]) == (
        datetime(2026, 6, 10, 5, tzinfo=UTC),
        {"FREQ": ["DAILY"]},
    )
    assert event["dtstart"].params["TZID"] == zone.tz_name == "Europe/Copenhagen"
    assert (event["url"], len(event.walk("VALARM"))) == ("http://testserver/daily/", 1)
    clock.shift(timedelta(minutes=1))
    [again] = fetch().events
    assert (again.uid, again.sequence > event.sequence) == (event.uid, True)
    assert guest.player is None


def test_it_follows_a_sign_up_moves_to_who_asks_last_and_ends_with_a_log_out(guest, ask, at):
    phone = ask()
    guest.sign_up("Inge")
    at("10 18:00")
    (other := Visitor()).log_in("Inge")
    assert "Another of your devices is reminded" in other.reads(PAGE)
    tablet = ask(other)
    guest.log_out()
    at("11 18:00")
    other.log_out()
    at("12 18:00")
    assert (len(phone.pushes), len(tablet.pushes)) == (1, 1)


@pytest.mark.parametrize("way", ["shut out", "a password set by a command"])
def test_a_device_that_no_longer_opens_the_player_gets_no_more(guest, ask, at, way):
    guest.sign_up("Inge")
    phone, inge = ask(), guest.player
    if way == "shut out":
        browsers.shut_out(inge, inge.devices.get())
        assert not Reminder.objects.on()
    else:
        inge.set_password("et andet kodeord")
        inge.save()
    at("10 18:00")
    inge.refresh_from_db()
    assert (phone.pushes, Reminder.objects.get().endpoint) == ([], "")
    assert "its device was logged out" in str(inge.notices)


def test_a_log_in_keeps_the_accounts_reminder_and_says_so(guest, ask, at):
    guest.sign_up("Inge")
    phone, tablet = ask(), ask(other := Visitor())
    other.log_in("Inge")
    assert "You had a reminder already" in other.reads(PAGE)
    at("10 18:00")
    assert (len(phone.pushes), tablet.pushes) == (1, [])


def test_a_browser_that_has_lost_its_cookies_is_reminded_as_one_player(ask, at):
    phone = ask()
    Visitor().post(PAGE, {"hour": 18, **phone.fields}, secure=True)
    at("10 18:00")
    assert len(phone.pushes) == 1


def test_the_export_has_no_secret_and_a_slow_deletion_ends_it_at_once(guest, ask, monkeypatch):
    phone, data = ask(), guest.download()
    assert (data["reminder"]["hour"], data["reminder"]["push_service"]) == (18, "127.0.0.1")
    secrets = [phone.path, *phone.fields.values(), Reminder.objects.get().browser]
    assert [each for each in secrets if each in json.dumps(data)] == []
    monkeypatch.setattr(deletion, "is_small", lambda _: False)
    lifecycle.delete(guest.player)
    assert not Reminder.objects.exists()
