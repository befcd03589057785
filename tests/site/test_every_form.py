"""Each route that takes a POST, sent twice in a row and twice at once."""

import re
from concurrent.futures import Future, ThreadPoolExecutor
from copy import deepcopy
from datetime import timedelta
from itertools import cycle
from threading import Barrier, current_thread, main_thread

import pytest
from django.apps import apps
from django.contrib.auth.hashers import MD5PasswordHasher
from django.core import mail
from django.db import OperationalError, connection
from django.db.models import QuerySet
from django.test import Client, RequestFactory
from django.urls import get_resolver, resolve
from django.utils import timezone

from leaderboard.clubs.models import Club, Member, Placing
from players.models import Player
from pyramide_site.overview import announcements
from races.models import Race, Room
from realtime.hub import hub
from storage import sql
from storage.models import Submission
from tests.support.bot import PASSWORD
from tests.support.deals import QUICK, QUICK_LINE, WINNABLE, greedy_line
from tests.support.jobs import do_jobs
from tests.support.journey import open_step
from tests.support.races import make_room, press, quick
from tests.support.routes import views_in
from tests.support.tournaments import SETTINGS
from tests.support.visitors import Visitor, deal_daily, play

TODAY, CLOSED = "2026-06-10", "2026-06-01"
NEW_PASSWORD = {"password1": "et nyt kodeord", "password2": "et nyt kodeord"}
# It only sends a visitor on to the site's own log-in.
WITHOUT_A_FORM = {"admin/login/"}
_names = cycle(["Inge", "Karen", "Birte", "Jytte", "Lene", "Mette", "Hanne", "Tove"])


def new_name():
    return next(_names)


def account(me):
    me.sign_up(name := new_name())
    Player.objects.filter(name=name).update(email=f"{name.lower()}@kabale.example")
    return Player.objects.get(name=name)


def game(me, *moves):
    dealt = me.game_at(f"/play/?deal={QUICK}")
    play(dealt, *moves)
    return dealt.get_absolute_url()


def club(me):
    """With a second member, so that it outlasts its owner."""
    address, invitation = me.make_club()
    Visitor().post(invitation, {"nickname": "Bo"})
    return address


def hide_former_member(me):
    address, former = club(me), account(Visitor())
    week = {"span": "week", "first": CLOSED, "tiebreak": 0}
    placing = Placing.objects.create(club=Club.objects.last(), player=former, nickname="Ib", **week)
    return f"{address}hide/{placing.pk}/", {}


def sign_up(me):
    game(me, "draw")
    return "/accounts/signup/", {"username": new_name(), **NEW_PASSWORD}


def log_in(me):
    game(me, "draw")
    return "/accounts/login/", {"login": account(Visitor()).name, "password": PASSWORD}


def reset_password(me):
    me.post("/accounts/password/reset/", {"email": account(Visitor()).email})
    link = re.search(r"/accounts/\S+", mail.outbox[-1].body)[0]
    return me.get(link).url, NEW_PASSWORD


def resume(me):
    earlier = game(me, "draw")
    me.post("/play/new/")
    return f"{earlier}resume/", {}


def try_step_again(me):
    play(open_step(me, 1), "draw")
    return "/journey/1/again/", {}


def quick_race(me):
    Room.objects.all().delete()
    return "/race/quick/", {}


def report_racer(me):
    rival = account(other := Visitor())
    race = Race.objects.create(deal=QUICK, starts_at=timezone.now(), is_over=True)
    race.racers.create(game=other.game_at(f"/play/?deal={QUICK}"), place=1)
    return f"{race.get_absolute_url()}report/", {"name": rival.name}


def become_admin(me):
    Player.objects.filter(pk=account(me).pk).update(is_staff=True, is_superuser=True)


def announce(me):
    become_admin(me)
    announcements.remove()
    return "/admin/announcement/", {"text": "Vi lukker kl. 22."}


def moderate(me):
    become_admin(me)
    return "/admin/players/player/", {"action": "ban", "_selected_action": account(Visitor()).pk}


def as_account(path, **fields):
    return lambda me: (account(me) and path, fields)


FORMS = {
    "language/": lambda me: ("/language/", {"language": "da", "next": "/me/"}),
    "settings/": lambda me: ("/settings/", {"theme": "dark", "back": "lotus"}),
    "play/new/": lambda me: ("/play/new/", {}),
    "solve/": lambda me: ("/solve/", {"deal": QUICK, "play": ""}),
    "play/KEY/resume/": resume,
    "play/KEY/play-on/": lambda me: (f"{game(me, *QUICK_LINE[:3], 'give-up')}play-on/", {}),
    "journey/NUMBER/again/": try_step_again,
    "journey/NUMBER/pass-over/": lambda me: ("/journey/1/pass-over/", {}),
    "challenge/KEY/": lambda me: (game(Visitor(), "draw").replace("play", "challenge"), {}),
    "daily/DAY/start/": lambda me: (f"/daily/{TODAY}/start/", {}),
    "daily/DAY/archive/": lambda me: (f"/daily/{CLOSED}/archive/", {}),
    "clubs/": lambda me: ("/clubs/", {"name": "Kontoret", "nickname": "Bo"}),
    "clubs/join/INVITATION/": lambda me: (Visitor().make_club()[1], {"nickname": "Bo"}),
    "clubs/KEY/race/": lambda me: (f"{club(me)}race/", {}),
    "clubs/KEY/tournament/": lambda me: (f"{club(me)}tournament/", {}),
    "clubs/KEY/manage/": lambda me: (f"{club(me)}manage/", {"name": "Kantinen"}),
    "clubs/KEY/leave/": lambda me: (f"{club(me)}leave/", {}),
    "clubs/KEY/remove/NUMBER/": lambda me: (f"{club(me)}remove/{Member.objects.last().pk}/", {}),
    "clubs/KEY/hide/NUMBER/": hide_former_member,
    "clubs/KEY/renew/": lambda me: (f"{club(me)}renew/", {}),
    "clubs/KEY/delete/": lambda me: (f"{club(me)}delete/", {}),
    "race/": lambda me: ("/race/", {}),
    "race/quick/": quick_race,
    "race/tournament/": lambda me: ("/race/tournament/", {}),
    "race/CODE/host/": lambda me: (
        me.post("/race/tournament/").url.replace("screen", "host"),
        SETTINGS | {"name": "Frokost"},
    ),
    "race/CODE/act/": lambda me: (f"{make_room(Visitor())}act/", {"do": "join"}),
    "race/CODE/leave/": lambda me: (f"{make_room(Visitor(), me)}leave/", {}),
    "race/result/KEY/report/": report_racer,
    "report/": lambda me: ("/report/", {"name": account(Visitor()).name}),
    "accounts/signup/": sign_up,
    "accounts/login/": log_in,
    "accounts/logout/": as_account("/accounts/logout/"),
    "accounts/name/": lambda me: (account(me) and "/accounts/name/", {"name": new_name()}),
    "accounts/email/": as_account("/accounts/email/", email="", password=PASSWORD),
    "accounts/password/change/": as_account(
        "/accounts/password/change/", oldpassword=PASSWORD, **NEW_PASSWORD
    ),
    "accounts/password/reset/": lambda me: (
        "/accounts/password/reset/",
        {"email": account(Visitor()).email},
    ),
    "accounts/password/reset/key/UIDB36-KEY/": reset_password,
    "privacy/listing/": lambda me: ("/privacy/listing/", {"hide": ""}),
    "privacy/delete/": as_account("/privacy/delete/", password=PASSWORD),
    "admin/logout/": as_account("/admin/logout/"),
    "admin/announcement/": announce,
    "admin/players/player/": moderate,
}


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
    "race/CODE/act/": {"Player", "Seat"},
    "accounts/password/reset/": {"EmailAddress", "mail"},
    "a rated deal": {"Player"},
    "an undealt day": {"Player"},
    "a round's start": {"Tournament"},  # Its settings.
    "new passwords": {"Player"},
}


def readable(route):
    route = re.sub(r"\(\?P<(\w+)>[^)]*\)|<\w+:(\w+)>", lambda m: (m[1] or m[2]).upper(), route)
    return route.replace("^", "").replace("$", "")


def takes_a_post(view):
    try:
        return view(RequestFactory().post("/")).status_code != 405
    except Exception:  # It got past the check of its method, and missed its arguments or session.
        return True


def test_no_form_is_left_out(transactional_db):
    routes = views_in(get_resolver().url_patterns)
    found = {readable(route) for route, view in routes.items() if takes_a_post(view)}
    assert found - WITHOUT_A_FORM == FORMS.keys() - {"admin/players/player/"}


class Form:
    """As one browser has it on its screen. No sending of it has seen another's response."""

    def __init__(self, prepare, *, with_key=True):
        me = Visitor()
        self.path, fields = prepare(me)
        hidden = re.findall(r'name="(csrfmiddlewaretoken|once)" value="(\w+)"', me.page("/clubs/"))
        self.fields = fields | {name: value for name, value in hidden if with_key or name != "once"}
        self._cookies = me.cookies

    def send(self, **changed):
        browser = Client(enforce_csrf_checks=True, headers={"accept-language": "en"})
        browser.cookies = deepcopy(self._cookies)
        return browser.post(self.path, self.fields | changed)

    def send_twice_at_once(self):
        together = Barrier(2)

        def send(_):
            try:
                together.wait()
                return self.send()
            finally:
                connection.close()

        with ThreadPoolExecutor(2) as threads:
            return list(threads.map(send, range(2)))


def everything_stored():
    models = [model for model in apps.get_models() if model is not Submission]
    stored = {model.__name__: list(QuerySet(model).order_by("pk").values()) for model in models}
    return stored | {"mail": list(mail.outbox)}


def growth_since(before):
    return {name: len(rows) - len(before[name]) for name, rows in everything_stored().items()}


def lead_to_the_same_page(first, second):
    def outcome(response):
        cookies = {name: morsel.OutputString() for name, morsel in response.cookies.items()}
        return response.status_code, response.get("Location"), cookies

    assert outcome(first) == outcome(second)
    assert second.client.get(second["Location"], follow=True).status_code == 200


@pytest.fixture
def site_with_mail(transactional_db, clock, settings):
    settings.CAN_SEND_MAIL = True
    for day in (TODAY, CLOSED):
        deal_daily(day)


@pytest.mark.parametrize("route", FORMS)
@pytest.mark.slow
@pytest.mark.postgres
def test_a_form_applies_once_and_its_repeat_leads_where_the_first_did(site_with_mail, route):
    form = Form(FORMS[route])
    assert readable(resolve(form.path).route) == route
    before = everything_stored()
    first = form.send()
    after_one, growth = everything_stored(), growth_since(before)
    assert after_one != before or "django_language" in first.cookies
    second = form.send()
    assert everything_stored() == after_one
    lead_to_the_same_page(first, second)

    form = Form(FORMS[route])
    before = everything_stored()
    both = form.send_twice_at_once()
    # No transaction holds an e-mail, so each of two processes may send it.
    assert growth_since(before) in (growth, growth | {"mail": 2 * growth["mail"]})
    lead_to_the_same_page(*both)

    script = Form(FORMS[route], with_key=False)
    statuses = sorted(response.status_code for response in script.send_twice_at_once())
    assert (302 in statuses, statuses[-1] < 500) == (True, True)


def test_the_same_page_can_send_something_else_and_a_script_the_same_again(site_with_mail):
    form, script = Form(FORMS["clubs/"]), Form(FORMS["clubs/"], with_key=False)
    form.send()
    form.send(name="Familien")
    assert Club.objects.count() == 2
    assert script.send().url != script.send().url


def test_a_form_that_was_refused_can_be_sent_again(site_with_mail, settings):
    form = Form(FORMS["clubs/join/INVITATION/"])
    settings.LIMITS = {"CLUB_MEMBERS": 1}
    assert "The club is full" in form.send().text
    settings.LIMITS = {}
    assert (form.send().status_code, Member.objects.count()) == (302, 2)


def test_a_response_is_repeated_only_to_its_own_browser_and_is_unreadable_in_the_database(
    site_with_mail,
):
    form = Form(sign_up)
    session = form.send().cookies["sessionid"].value
    other = Visitor()
    other.handler.enforce_csrf_checks = True
    assert other.post(form.path, form.fields).status_code == 403
    assert session not in str(Submission.objects.values().get())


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


def test_submissions_are_forgotten_after_an_hour(site_with_mail, clock):
    Form(FORMS["language/"]).send()
    kept = []
    for _ in range(2):
        clock.shift(timedelta(minutes=40))
        do_jobs()
        kept.append(Submission.objects.count())
    assert kept == [1, 0]
