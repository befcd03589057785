"""Reminders from real servers, to a push service on loopback."""

import pytest
from django.core.management import call_command

from leaderboard.reminders.models import PushKey
from tests.support.jobs import do_jobs
from tests.support.push import SILENCE, PushService, key_on
from tests.support.stored import query
from tests.support.visitors import copenhagen
from tests.support.waiting import eventually

PAGE = "/me/reminder/"
ON_LOOPBACK = {"DJANGO_SETTINGS_MODULE": "tests.support.quick_site"}


@pytest.fixture
def service():
    with PushService() as running:
        yield running


def test_two_workers_send_each_reminder_once_and_none_after_playing(
    serve, visit, services, service
):
    first, second = servers = serve(count=2, **services, **ON_LOOPBACK)
    phones = []
    for server in servers * 15:  # More than one batch.
        bot = visit(server)
        phones.append(service.subscribe(key_on(bot.get(PAGE).text)))
        bot.post(PAGE, hour="0", **phones[-1].fields)
    bot.start_daily()
    phones[0].answer = SILENCE
    query(first, "UPDATE leaderboard_reminder SET due_at = now()")
    # Its lease has run out, as far as the others can tell, so both workers take it.
    job = """
        INSERT INTO storage_job (task, argument, turn, runs, due_at, failure)
        VALUES ('send-reminders', '', -1, 0, now(), '')
        ON CONFLICT (task, argument) DO UPDATE SET due_at = now()
    """

    def all_are_sent():
        query(second, job)
        return all(phone.pushes for phone in phones[:-1])

    eventually(all_are_sent)
    service.closing.set()
    eventually(lambda: not query(first, "SELECT 1 FROM storage_job WHERE task = 'send-reminders'"))
    assert [len(phone.pushes) for phone in phones] == [1] * 29 + [0]
    assert query(first, "SELECT 1 FROM leaderboard_reminder WHERE due_at <= now()") == []


@pytest.mark.slow
@pytest.mark.postgres
def test_the_key_survives_a_restore_which_repeats_no_reminder(
    guest, clock, service, settings, tmp_path
):
    settings.DATA_DIR, settings.SITE_URL = tmp_path, "https://kabale.example"
    phone = service.subscribe(key_on(guest.get(PAGE, secure=True).text))
    guest.post(PAGE, {"hour": 18, **phone.fields}, secure=True)
    call_command("backup", tmp_path / "backup")

    def sent_by(moment):
        clock.move_to(copenhagen(moment))
        do_jobs("send-reminders")
        return len(phone.pushes)

    assert sent_by("2026-06-10 18:00") == 1
    PushKey.objects.all().delete()
    call_command("restore", tmp_path / "backup")
    assert key_on(guest.get(PAGE, secure=True).text) == phone.site_key
    assert (sent_by("2026-06-10 18:10"), sent_by("2026-06-11 18:00")) == (1, 2)
