"""A form's effect commits with its stored response, and nothing slow is done under its lock."""

from concurrent.futures import Future
from threading import current_thread, main_thread

import pytest
from django.contrib.auth.hashers import MD5PasswordHasher
from django.core import mail
from django.db import OperationalError, connection

from realtime.hub import hub
from storage import sql
from tests.support.deals import WINNABLE, greedy_line
from tests.support.forms import FORMS, Form, account, become_admin, everything_stored, log_in
from tests.support.races import make_room, press, quick
from tests.support.tournaments import SETTINGS
from tests.support.visitors import Visitor, play


def ready_against_a_computer(me):
    press(me, address := make_room(me), "add-1")
    return f"{address}act/", {"do": "ready"}


def leave_those_who_are_ready(me):
    address = make_room(me, *(others := [Visitor(), Visitor()]))
    for other in others:
        press(other, address, "ready")
    return f"{address}leave/", {}


def start_a_round(me):
    address = me.post("/race/tournament/").url.removesuffix("screen/")
    for other in (Visitor(), Visitor()):
        press(other, address, "join")
    return f"{address}host/", SETTINGS | {"do": "start"}


def play_on_from_a_mistake(me):
    lost = me.game_at(f"/play/?deal={(deal := WINNABLE[31]['deal'])}")
    play(lost, *greedy_line(deal), "give-up")
    return f"{lost.get_absolute_url()}play-on/", {}


def give_new_passwords(me):
    become_admin(me)
    chosen = [account(Visitor()).pk for _ in range(2)]
    return "/admin/players/player/", {
        "action": "new_password",
        "_selected_action": chosen,
        "confirmed": "yes",
    }


# The same routes, where they wait for the solver or hash a password after they have written.
SLOW_TURNS = {
    "a rated deal": lambda me: (me.post("/settings/", {"level": "easy"}) and "/play/new/", {}),
    "an undealt day": lambda me: ("/daily/2026-05-04/archive/", {}),
    "the last Ready": ready_against_a_computer,
    "the second to a quick race": lambda me: (quick(Visitor()) and "/race/quick/", {}),
    "the last to hold a race up": leave_those_who_are_ready,
    "a round's start": start_a_round,
    "a mistake to explain": play_on_from_a_mistake,
    "new passwords": give_new_passwords,
}
# What `form_transaction.suspended` commits ahead of the record. A repeat must not double it.
KEPT_EARLY = {
    "play/new/": {"Player"},  # The guest.
    "play/begin/NAME/": {"Player"},  # The guest, and their choice of rules.
    "race/CODE/act/": {"Player", "Seat"},
    "accounts/password/reset/": {"EmailAddress", "mail"},
    "a rated deal": {"Player"},
    "an undealt day": {"Player"},
    "a round's start": {"Tournament"},  # Its settings.
    "new passwords": {"Player", "LogEntry"},  # Each with the line that says it was given.
}


def failing_at(beginning):
    def fail(execute, statement, *rest):
        if statement.startswith(beginning):
            raise OperationalError("The line is cut")
        return execute(statement, *rest)

    return connection.execute_wrapper(fail)


def is_locking():
    if connection.vendor == "sqlite":
        return connection.connection.in_transaction
    return sql.fetch("SELECT pg_current_xact_id_if_assigned()") != [(None,)]


@pytest.fixture
def slow_under_lock(monkeypatch):
    """Collects each hash, e-mail and wait for another process that is made while holding a lock."""
    found = []

    def watch(owner, name):
        slow = getattr(owner, name)

        def watched(*args, **kwargs):
            if current_thread() is main_thread() and is_locking():
                found.append(f"{owner.__name__}.{name}")
            return slow(*args, **kwargs)

        monkeypatch.setattr(owner, name, watched)

    watch(MD5PasswordHasher, "encode")
    watch(mail.EmailMessage, "send")
    watch(Future, "result")
    return found


@pytest.mark.parametrize("case", FORMS | SLOW_TURNS)
@pytest.mark.slow
@pytest.mark.postgres
def test_a_form_commits_with_its_record_and_does_nothing_slow_under_a_lock(
    site_with_mail, slow_under_lock, case
):
    form = Form((FORMS | SLOW_TURNS)[case])
    before = everything_stored()
    with failing_at('INSERT INTO "storage_submission"'):
        assert form.send().status_code == 503
    changed = {name for name, rows in everything_stored().items() if rows != before[name]}
    assert changed == KEPT_EARLY.get(case, set())
    assert (form.send().status_code, slow_under_lock) == (302, [])


@pytest.mark.postgres
def test_a_view_that_fails_halfway_changes_nothing_and_tells_nobody(site_with_mail, monkeypatch):
    form, pushes = Form(log_in), []
    monkeypatch.setattr(hub, "publish", lambda topic, _payload: pushes.append(topic))
    before = everything_stored()
    with failing_at('UPDATE "django_session"'):
        assert form.send().status_code == 400
    assert (everything_stored(), pushes) == (before, [])
    assert form.send().status_code == 302
    assert any(topic.startswith("browser:") for topic in pushes)
