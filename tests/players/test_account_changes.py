import re

import pytest
from aiosmtpd.controller import Controller
from django.core.exceptions import ImproperlyConfigured

from players.account import available_name
from players.models import Player
from players.names import is_abusive
from pyramide_site.config import environment
from tests.support.bot import PASSWORD
from tests.support.deals import QUICK
from tests.support.mail import Inbox
from tests.support.server import Server
from tests.support.services import free_port
from tests.support.visitors import Visitor

NEW = {"password1": "en helt ny kode", "password2": "en helt ny kode"}


def test_a_new_name_shows_on_the_list_logs_in_and_frees_the_old(guest, clock):
    guest.with_account("Inge")
    guest.win("2026-06-10", clock)
    guest.post("/accounts/name/", {"name": "Ærlige Åse"})
    assert [row.name for row in guest.standings()] == ["Ærlige Åse"]
    assert (
        Visitor().log_in("ærlige åse").status_code == Visitor().sign_up("Inge").status_code == 302
    )
    assert "too much like" in Visitor().sign_up("Ærlige-Åse").text
    assert guest.post("/accounts/name/", {"name": "ÆRLIGE ÅSE"}).status_code == 302


@pytest.mark.parametrize(
    ("name", "message"), [("OLE", "taken"), ("0le", "too much like"), ("OIe", "too much like")]
)
def test_a_taken_or_look_alike_name_is_refused_and_stays_in_the_form(guest, name, message):
    Visitor().with_account("Ole")
    guest.with_account("Inge")
    page = guest.post("/accounts/name/", {"name": name}).text
    assert (message in page, f'value="{name}"' in page) == (True, True)


@pytest.mark.parametrize(
    "name",
    [
        "Pikachu",
        "Scunthorpe",
        "Analise",
        "Nazir",
        "Hancock",
        "Slutspurt",
        "Ana L",
        "Lüder",
        "Steffi S. Sejr",
        "Pom",
    ],
)
def test_innocent_names_pass_the_filter(name):
    assert not is_abusive(name)


@pytest.mark.parametrize(
    ("first", "second"), [("Lise", "Ilse"), ("Jane", "Jan E"), ("Kim L", "Kim I")]
)
def test_different_names_are_not_taken_for_each_other(guest, first, second):
    Visitor().with_account(first)
    assert available_name(second) == second


def lock_out(name, host="testserver"):
    for _ in range(5):
        Visitor().post("/accounts/login/", {"login": name, "password": "forkert"}, HTTP_HOST=host)


def test_guessing_a_names_password_is_soon_stopped_whatever_the_host(guest):
    Visitor().with_account("Inge")
    lock_out("INGE", "testserver:81")
    assert "Too many failed login attempts" in guest.log_in("Inge").text


def test_right_passwords_neither_count_as_guesses_nor_wipe_them(guest):
    Visitor().with_account("Inge")
    for _ in range(4):
        guest.log_in("Inge", "forkert")
    assert [Visitor().log_in("Inge").status_code for _ in range(3)] == [302] * 3
    guest.log_in("Inge", "forkert")
    assert "Too many failed" in guest.log_in("Inge").text


def test_a_browser_left_logged_in_gives_no_more_guesses(guest):
    guest.with_account("Inge")
    for _ in range(5):
        guest.post("/privacy/delete/", {"password": "forkert"})
    assert "Too many failed" in guest.post("/privacy/delete/", {"password": PASSWORD}).text


def test_a_password_set_by_a_command_works_at_once_after_five_wrong_ones(guest):
    Visitor().with_account("Inge")
    lock_out("Inge")
    account = Player.objects.get()
    account.set_password("en helt ny kode")  # All that `changepassword` does, in its own process.
    account.save()
    assert guest.log_in("Inge", "en helt ny kode").status_code == 302


@pytest.fixture
def inge(guest, settings):
    settings.CAN_SEND_MAIL = True
    guest.with_account("Inge")
    guest.post("/accounts/email/", {"email": "inge@kabale.example", "password": PASSWORD})
    return guest


def ask_for_reset(visitor, host="testserver"):
    fields = {"email": "inge@kabale.example"}
    return visitor.post("/accounts/password/reset/", fields, HTTP_HOST=host)


def test_a_reset_password_works_at_once_after_five_wrong_ones(inge, mailoutbox):
    lock_out("Inge")
    ask_for_reset(forgetful := Visitor())
    link = re.search(r"/accounts/\S+", mailoutbox[0].body)[0]
    forgetful.post(forgetful.get(link).url, NEW)
    assert forgetful.log_in("Inge", NEW["password1"]).status_code == 302


@pytest.mark.parametrize(
    ("allowed", "site_url", "host", "linked"),
    [
        ("*", "", "other.example", []),
        ("kabale.example", "", "kabale.example:81", []),
        ("kabale.example", "", "kabale.example", ["http://kabale.example"]),
        ("*", "https://kabale.example:8443", "other.example", ["https://kabale.example:8443"]),
    ],
)
def test_a_mailed_link_names_only_a_configured_address(
    inge, settings, mailoutbox, caplog, allowed, site_url, host, linked
):
    settings.ALLOWED_HOSTS, settings.SITE_URL = ["testserver", allowed], site_url
    ask_for_reset(Visitor(), host)
    assert [re.search(r"(\S+)/accounts/", mail.body)[1] for mail in mailoutbox] == linked
    assert ("Set PYRAMIDE_SITE_URL" in caplog.text) == (not linked)


@pytest.mark.parametrize(("old", "fault"), [("wrong", "not your password"), ("", "is required")])
def test_a_wrong_old_password_is_told_from_none(inge, old, fault):
    assert fault in inge.post("/accounts/password/change/", {"oldpassword": old, **NEW}).text


def test_another_accounts_e_mail_address_is_refused(inge):
    bo = Visitor().with_account("Bo")
    fields = {"email": "INGE@kabale.example", "password": PASSWORD}
    assert "Another account has" in bo.post("/accounts/email/", fields).text
    assert Player.objects.get(name="Bo").email == ""
    assert inge.post("/accounts/email/", fields).status_code == 302


def test_every_change_to_an_account_is_confirmed(guest, settings):
    settings.CAN_SEND_MAIL = True
    both, own = {"password1": PASSWORD, "password2": PASSWORD}, {"password": PASSWORD}
    for path, fields, receipt in [
        ("/accounts/signup/", {"username": "Inge", **both}, "Your account is made"),
        ("/accounts/logout/", {}, "You are logged out"),
        ("/accounts/login/", {"login": "inge", **own}, "You are logged in as Inge."),
        ("/accounts/name/", {"name": "Åse"}, "You now play as Åse."),
        ("/accounts/email/", {"email": "a@kabale.example", **own}, "is now a@kabale.example."),
        ("/accounts/email/", {"email": "", **own}, "now has no e-mail address"),
        ("/accounts/password/change/", {"oldpassword": PASSWORD, **both}, "password is changed"),
        ("/privacy/listing/", {"hide": ""}, "You are now hidden"),
        ("/privacy/listing/", {"show": ""}, "You are now shown"),
        ("/privacy/delete/", own, "Everything about Åse is deleted."),
    ]:
        assert receipt in guest.post(path, fields, follow=True).text


def test_a_new_password_ends_the_other_browsers_sockets(new_bot):
    laptop, lost_phone = new_bot(), new_bot()
    laptop.sign_up("Inge")
    lost_phone.log_in("Inge")
    board = lost_phone.deal(QUICK)
    assert (
        "<b>Inge</b>" in laptop.post("/accounts/password/change/", oldpassword=PASSWORD, **NEW).text
    )
    assert board.close_code() == 4401
    assert lost_phone.connect(f"{board.path}?page=12345678").close_code() == 4404


def test_without_a_mail_server_the_reset_points_to_the_admin(guest, settings):
    settings.CONTACT = "vagten@kabale.example"
    page = guest.page("/accounts/password/reset/")
    assert ("mailto:vagten@kabale.example" in page, 'name="email"' in page) == (True, False)
    assert 'name="email"' not in guest.page("/accounts/signup/")


@pytest.mark.slow
def test_a_password_is_reset_through_a_real_mail_server(new_bot, tmp_path):
    inbox = Inbox()
    mail = Controller(
        inbox, hostname="127.0.0.1", port=free_port(), ready_timeout=30, server_hostname="localhost"
    )
    with Server(tmp_path, PYRAMIDE_SMTP_URL=f"smtp://127.0.0.1:{mail.port}") as server:
        owner, forgetful = new_bot(server), new_bot(server)
        passwords = {"password1": PASSWORD, "password2": PASSWORD}
        owner.post("/accounts/signup/", username="Åse", email="old@kabale.example", **passwords)
        owner.post("/accounts/email/", email="Aase@kabale.example", password=PASSWORD)
        assert (
            "could not be sent"
            in forgetful.post("/accounts/password/reset/", email="aase@kabale.example").text
        )
        mail.start()
        try:
            for address in ("old@kabale.example", "AASE@kabale.example"):
                assert (
                    "on its way" in forgetful.post("/accounts/password/reset/", email=address).text
                )
        finally:
            mail.stop()
        (message,) = inbox
        assert (message["To"], "for åse" in message.get_content()) == ("aase@kabale.example", True)
        link = re.search(r"/accounts/\S+", message.get_content())[0]
        assert "is changed" in forgetful.post(forgetful.get(link).url.path, **NEW).text
        assert "has been used" in new_bot(server).get(link).text
        page = forgetful.post("/accounts/login/", login="Åse", password=NEW["password1"])
        assert "<b>Åse</b>" in page.text
    assert "Traceback" not in server.log


def test_a_site_address_that_is_not_one_stops_the_start_and_names_the_fix(monkeypatch):
    monkeypatch.setenv("PYRAMIDE_SITE_URL", "kabale.example")
    with pytest.raises(ImproperlyConfigured, match="such as https://"):
        environment.site_url()
