# ruff: noqa: F811
from datetime import timedelta

import pytest
from django.utils import timezone

from storage import jobs, uptime
from storage.models import Heartbeat, Job
from tests.site.test_jobs import QUEUES, Note, notes  # noqa: F401
from tests.support.jobs import do_jobs

pytestmark = pytest.mark.postgres


def test_a_new_site_a_restart_and_emptied_tables_are_steady_at_once(machine):
    assert uptime.is_steady()
    machine.go_down(seconds=80)
    assert uptime.is_steady()
    Heartbeat.objects.all().delete()
    machine.go_down(days=3)
    assert uptime.is_steady()


@pytest.mark.parametrize(
    ("what", "minutes"), [("set_clock", 1), ("set_clock", -10), ("go_down", 60), ("go_down", -10)]
)
def test_what_destroys_waits_five_minutes_after_a_possible_jump(
    machine, notes, monkeypatch, what, minutes
):
    monkeypatch.setattr(Note, "needs_steady_clock", True)
    monkeypatch.setattr(Note, "due", lambda _: ["due"])
    jobs.enqueue(Note, "waiting")
    getattr(machine, what)(minutes=minutes)
    machine.run(295)
    do_jobs(Note.name)
    assert (notes, Job.objects.count()) == ([], 1)
    machine.run(5)
    do_jobs(Note.name)
    assert notes == ["waiting", "due"]


def test_a_jump_counts_before_the_heartbeat_has_noticed_it(machine):
    machine.set_clock(days=3, is_noticed=False)
    assert not uptime.is_steady()


def test_two_workers_tell_of_one_gap_once(machine):
    gaps, other_worker = [], uptime.Pulse()

    def note(gap, **_signal):
        gaps.append((gap.length, gap.jump))

    uptime.resumed.connect(note)
    machine.set_clock(minutes=-10)
    other_worker.beat()
    machine.stall(seconds=80)
    other_worker.beat()
    machine.pulse.beat()
    uptime.resumed.disconnect(note)
    assert gaps == [(timedelta(minutes=-10),) * 2, (timedelta(seconds=80), timedelta(0))]


def test_jobs_and_leases_follow_a_clock_that_is_set_back(machine, notes):
    jobs.enqueue(Note, "leased")
    jobs.claim(QUEUES)
    jobs.enqueue(Note, "waiting")
    machine.set_clock(minutes=-10)
    do_jobs(Note.name)
    assert notes == ["waiting"]
    machine.run(10)
    do_jobs(Note.name)
    assert notes == ["waiting", "leased"]


def test_a_job_that_was_stored_days_ahead_is_due(notes):
    Job.objects.create(task=Note.name, argument="a", due_at=timezone.now() + timedelta(days=3))
    do_jobs(Note.name)
    assert notes == ["a"]
