"""Each route that takes a POST, with the steps that lead up to it and the fields to send."""

import re
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from datetime import timedelta
from html.parser import HTMLParser
from itertools import cycle
from threading import Barrier

from django.apps import apps
from django.core import mail
from django.db import connection
from django.test import Client
from django.utils import timezone

from leaderboard.clubs.models import Club, Member, Placing
from leaderboard.reminders.models import Reminder
from players.keys import codes
from players.models import Player
from pyramide_site.models import Announcement
from races.models import Race, Room
from storage.models import Submission
from tests.support.authenticator import SAVE, USE, Authenticator
from tests.support.bot import PASSWORD
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.journey import open_step
from tests.support.push import Subscription
from tests.support.races import make_room
from tests.support.tournaments import SETTINGS
from tests.support.visitors import Visitor, play

TODAY, CLOSED = "2026-06-10", "2026-06-01"
NEW_PASSWORD = {"password1": "et nyt kodeord", "password2": "et nyt kodeord"}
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


def earn_place(me):
    play(me.start(TODAY), *QUICK_LINE)
    return f"/daily/{TODAY}/earn/", {}


def turn_off_reminder(me):
    Reminder.objects.create(player=account(me), hour=18, due_at=timezone.now() + timedelta(days=1))
    return "/me/reminder/off/", {}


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
    Announcement.objects.all().delete()
    return "/admin/announcement/", {"text": "Vi lukker kl. 22."}


def moderate(me):
    become_admin(me)
    return "/admin/players/player/", {"action": "ban", "_selected_action": account(Visitor()).pk}


def shut_out_device(me):
    me.another_device()
    return f"/me/devices/{me.player.devices.last().pk}/shut-out/", {}


def let_device_in(me):
    me.another_device()
    (device := me.player.devices.last()).state = "waiting"
    device.save()
    return f"/me/devices/{device.pk}/let-in/", {}


def use_passkey(me):
    game(me, "draw")
    return USE, Authenticator().saved_by(Visitor()).assertion(me)


def waiting_passkey(me):
    Authenticator().saved_by(me)
    me.player.passkeys.update(is_waiting=True)
    return f"{SAVE}{me.player.passkeys.get().pk}/"


def recover(me):
    game(me, "draw")
    return "/accounts/recover/", {"code": codes.make(account(Visitor())), **NEW_PASSWORD}


def as_account(path, **fields):
    return lambda me: (account(me) and path, fields)


FORMS = {
    "language/": lambda me: ("/language/", {"language": "da", "next": "/me/"}),
    "settings/": lambda me: ("/settings/", {"theme": "dark", "back": "lotus"}),
    "play/new/": lambda me: ("/play/new/", {}),
    "play/begin/NAME/": lambda me: ("/play/begin/classic/", {}),
    "solve/": lambda me: ("/solve/", {"deal": QUICK, "play": ""}),
    "play/KEY/resume/": resume,
    "play/KEY/play-on/": lambda me: (f"{game(me, *QUICK_LINE[:3], 'give-up')}play-on/", {}),
    "journey/NUMBER/again/": try_step_again,
    "journey/NUMBER/pass-over/": lambda me: ("/journey/1/pass-over/", {}),
    "challenge/KEY/": lambda me: (game(Visitor(), "draw").replace("play", "challenge"), {}),
    "daily/DAY/start/": lambda me: (f"/daily/{TODAY}/start/", {}),
    "daily/DAY/no-clock/": lambda me: (f"/daily/{TODAY}/no-clock/", {}),
    "daily/DAY/archive/": lambda me: (f"/daily/{CLOSED}/archive/", {}),
    "daily/DAY/earn/": earn_place,
    "me/reminder/": lambda me: ("/me/reminder/", {"hour": "18", **Subscription().fields}),
    "me/reminder/off/": turn_off_reminder,
    "clubs/": lambda me: ("/clubs/", {"name": "Kontoret", "nickname": "Bo"}),
    "clubs/join/INVITATION/": lambda me: (Visitor().make_club()[1], {"nickname": "Bo"}),
    "clubs/KEY/race/": lambda me: (f"{club(me)}race/", {}),
    "clubs/KEY/tournament/": lambda me: (f"{club(me)}tournament/", {}),
    "clubs/KEY/manage/": lambda me: (f"{club(me)}manage/", {"name": "Kantinen"}),
    "clubs/KEY/leave/": lambda me: (f"{club(me)}leave/", {}),
    "clubs/KEY/remove/NUMBER/": lambda me: (f"{club(me)}remove/{Member.objects.last().pk}/", {}),
    "clubs/KEY/hand-over/NUMBER/": lambda me: (
        f"{club(me)}hand-over/{Member.objects.last().pk}/",
        {},
    ),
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
    "race/CODE/cancel/": lambda me: (
        me.post("/race/tournament/").url.replace("screen", "cancel"),
        {},
    ),
    "race/CODE/act/": lambda me: (f"{make_room(Visitor())}act/", {"do": "join"}),
    "race/CODE/leave/": lambda me: (f"{make_room(Visitor(), me)}leave/", {}),
    "race/result/KEY/report/": report_racer,
    "report/": lambda me: ("/report/", {"name": account(Visitor()).name}),
    "me/devices/add/": lambda me: ("/me/devices/add/", {}),
    "me/devices/NUMBER/shut-out/": shut_out_device,
    "me/devices/NUMBER/let-in/": let_device_in,
    "device/SECRET/": lambda me: (Visitor().device_link(), {}),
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
    "accounts/passkey/": use_passkey,
    "accounts/recover/": recover,
    "me/devices/passkeys/": lambda me: (SAVE, Authenticator().creation(me)),
    "me/devices/passkeys/NUMBER/let-in/": lambda me: (f"{waiting_passkey(me)}let-in/", {}),
    "me/devices/passkeys/NUMBER/remove/": lambda me: (f"{waiting_passkey(me)}remove/", {}),
    "me/devices/recovery-code/": as_account("/me/devices/recovery-code/", password=PASSWORD),
    "privacy/listing/": lambda me: ("/privacy/listing/", {"hide": ""}),
    "privacy/delete/": as_account("/privacy/delete/", password=PASSWORD),
    "admin/logout/": lambda me: (become_admin(me) or "/admin/logout/", {}),
    "admin/announcement/": announce,
    "admin/players/player/": moderate,
}


# Where a form is drawn, if not at the address that it is sent to. `..` is as in a link.
PAGES = {
    "language/": "/privacy/",
    "play/new/": "/",
    "play/begin/NAME/": "/rules/",
    "play/KEY/resume/": "/",
    "play/KEY/play-on/": "..",
    "journey/NUMBER/again/": "..",
    "journey/NUMBER/pass-over/": "..",
    "daily/DAY/start/": "..",
    "daily/DAY/archive/": "..",
    "daily/DAY/earn/": "..",
    "me/reminder/off/": "..",
    "clubs/KEY/race/": "..",
    "clubs/KEY/tournament/": "..",
    "race/quick/": "..",
    "race/tournament/": "..",
    "race/CODE/act/": "..",
    "race/result/KEY/report/": "..",
    "report/": "/leaderboard/",
    "accounts/passkey/": "../login/",
    "me/devices/passkeys/": "..",
    "privacy/listing/": "..",
    "me/devices/add/": "..",
    "me/devices/NUMBER/let-in/": "/me/devices/",
    "admin/logout/": "/admin/players/player/",
}


class _HiddenFields(HTMLParser):
    """Of each POST form on a page, by every address that it can be sent to."""

    def __init__(self, page, address):
        super().__init__()
        self.by_action, self._address, self._fields, self._by_id = {}, address, {}, {}
        self._buttons = []
        self.feed(page)
        for form, action in self._buttons:
            self.by_action.setdefault(action, self._by_id[form] if isinstance(form, str) else form)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self._fields = self._by_id[attrs.get("id")] = {}
            if attrs.get("method") == "post":
                self.by_action.setdefault(attrs.get("action") or self._address, self._fields)
        elif attrs.get("type") == "hidden":
            self._fields.setdefault(attrs["name"], []).append(attrs.get("value") or "")
        elif "formaction" in attrs:
            self._buttons.append((attrs.get("form", self._fields), attrs["formaction"]))


def hidden_fields(page, path):
    return _HiddenFields(page, path).by_action[path]


class Form:
    """As one browser has it on its screen. No sending of it has seen another's response."""

    def __init__(self, prepare, *, with_key=True):
        me = Visitor()
        self.path, fields = prepare(me)
        hidden = hidden_fields(me.page("/clubs/"), "/clubs/")
        self.fields = fields | {name: hidden[name] for name in hidden if with_key or "csrf" in name}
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


def _rows(cursor, meta):
    cursor.execute(f"SELECT * FROM {meta.db_table}")
    return sorted(map(repr, cursor.fetchall()))


def everything_stored():
    models = [model for model in apps.get_models() if model is not Submission]
    with connection.cursor() as cursor:  # Far quicker than the ORM.
        stored = {model.__name__: _rows(cursor, model._meta) for model in models}
    return stored | {"mail": list(mail.outbox)}
