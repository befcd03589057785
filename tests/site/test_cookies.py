"""Other sites on the same host, and scripts that know only the plain cookie names."""

import re

import pytest

from tests.support.deals import QUICK
from tests.support.markup import socket_path

BROWSER = {"User-Agent": "Mozilla/5.0"}
PLAIN = ("guest", "sessionid", "csrftoken")
NEIGHBOUR = {"sessionid": "n" * 32, "csrftoken": "N" * 32, "messages": "theirs"}
either_client = pytest.mark.parametrize("headers", [BROWSER, {}], ids=["browser", "script"])


def plant(bot, **cookies):
    for name, value in cookies.items():
        bot.http.cookies.set(name, value, domain="127.0.0.1")


def plain_cookies(bot):
    return {name: bot.http.cookies[name] for name in PLAIN if name in bot.http.cookies}


def name_of(bot):
    return re.search(r'class="colophon".*?<b>(.*?)</b>', bot.get("/privacy/").text, re.S)[1]


def form_token(bot):
    return re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', bot.get("/settings/").text)[1]


def send_form(bot, token, **headers):
    fields = {"csrfmiddlewaretoken": token, "changed": "sound"}
    url = f"{bot.server.url}/settings/"
    return bot.http.post(url, data=fields, headers=headers, follow_redirects=False).status_code


@either_client
def test_a_neighbour_disturbs_no_log_in_form_language_or_socket(new_bot, headers):
    bot = new_bot(headers=headers)
    bot.sign_up("Inge")
    token, board = form_token(bot), bot.deal(QUICK)
    plant(bot, **NEIGHBOUR, django_language="da")
    assert bot.sit(board.path).status["status"] == "playing"
    assert send_form(bot, token) == 302
    assert (name_of(bot), '<html lang="en"' in bot.get("/").text) == ("Inge", True)
    for name in NEIGHBOUR:
        bot.http.cookies.delete(name)
    assert (send_form(bot, token), name_of(bot)) == (302, "Inge")


def test_a_neighbours_cookies_are_left_alone_in_a_browser(new_bot):
    bot, theirs = new_bot(headers=BROWSER), NEIGHBOUR | {"django_language": "en", "guest": "yes"}
    plant(bot, **theirs)
    assert "Your account is made" in bot.sign_up("Inge").text
    assert '<html lang="da"' in bot.post("/language/", language="da").text
    for path in ("/accounts/logout/", "/play/new/", "/privacy/delete/"):
        assert bot.post(path).is_success
    assert {name: bot.http.cookies[name] for name in theirs} == theirs


def test_a_form_from_another_site_writes_no_plain_cookie(new_bot):
    bot = new_bot(headers=BROWSER)
    assert (send_form(bot, "x" * 32), plain_cookies(bot)) == (403, {})


def test_a_token_must_repeat_a_cookie_in_the_field_or_the_header(new_bot):
    bot = new_bot(headers=BROWSER)
    bot.get("/settings/")
    plant(bot, **NEIGHBOUR)
    token = NEIGHBOUR["csrftoken"]
    assert (send_form(bot, token), send_form(bot, "", **{"X-CSRFToken": token})) == (302, 302)
    assert (send_form(bot, "x" * 32), send_form(bot, "")) == (403, 403)
    assert send_form(bot, token, Origin="http://127.0.0.1:1") == 403


@either_client
@pytest.mark.parametrize("has_visited", [False, True])
def test_the_plain_cookies_can_be_copied_to_another_client(new_bot, headers, has_visited):
    bot, other = new_bot(headers=headers), new_bot()
    bot.sign_up("Inge")
    path = socket_path(bot.get("/play/", deal=QUICK).text)
    if has_visited:
        other.sign_up("Ole")
    plant(other, **plain_cookies(bot))
    assert other.sit(path).status["status"] == "playing"
    assert (
        send_form(other, bot.http.cookies["csrftoken"] if has_visited else form_token(bot)) == 302
    )
    assert name_of(other) == "Inge"


@either_client
def test_a_script_can_become_a_guest_by_setting_the_cookie(new_bot, headers):
    guest, bot = new_bot(), new_bot(headers=headers)
    guest.post("/accounts/name/", name="Mormor")
    bot.get("/")
    plant(bot, guest=guest.http.cookies["guest"])
    assert name_of(bot) == "Mormor (guest)"


def test_a_browser_keeps_its_guest_when_a_neighbour_hands_out_another(new_bot):
    bot = new_bot(headers=BROWSER)
    bot.post("/accounts/name/", name="Mormor")
    plant(bot, guest="0" * 32)
    assert (name_of(bot), bot.http.cookies["guest"]) == ("Mormor (guest)", "0" * 32)


@either_client
def test_an_old_cookie_brings_back_no_log_in_and_no_deleted_guest(new_bot, headers):
    bot = new_bot(headers=headers)
    bot.sign_up("Inge")
    old = plain_cookies(bot)
    bot.post("/accounts/logout/")
    assert "sessionid" not in bot.http.cookies
    bot.post("/accounts/name/", name="Mormor")
    bot.post("/privacy/delete/")
    token, name = bot.http.cookies["guest"], name_of(bot)
    assert token != old["guest"]
    plant(bot, **old)
    assert name_of(bot) == name


@pytest.mark.parametrize("value", [b"", b'"', b"\xff\xfe", b"a b=c", b"%00", b"x" * 3000])
@pytest.mark.slow
def test_mangled_cookies_are_no_error(new_bot, site, value):
    bot = new_bot()
    bot.sign_up("Inge")
    for names in (list(bot.http.cookies), [*PLAIN, "django_language"]):
        for name in names:
            cookie = {b"Cookie": name.encode() + b"=" + value}
            assert new_bot().http.get(f"{site.url}/settings/", headers=cookie).status_code == 200


def test_a_body_that_is_too_large_is_refused_in_the_chosen_language(bot):
    bot.post("/language/", language="da")
    assert "højst sende 64 kB" in bot.post("/solve/", deal="x" * 70_000).text
