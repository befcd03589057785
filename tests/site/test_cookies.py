"""Other sites on the same host, and browsers that hold only the plain cookies of version 0.1."""

import re

import pytest

from tests.support.deals import QUICK
from tests.support.markup import socket_path

PLAIN = ("guest", "sessionid", "csrftoken")
NEIGHBOUR = {"sessionid": "n" * 32, "csrftoken": "N" * 32, "messages": "theirs"}


def plant(bot, **cookies):
    for name, value in cookies.items():
        bot.http.cookies.set(name, value, domain="127.0.0.1")


def plain_cookies(bot):
    """Its cookies as version 0.1 would have named them."""
    return {name: value for name in PLAIN if (value := bot.cookie(name))}


def name_of(bot):
    return re.search(r'class="colophon".*?<b>(.*?)</b>', bot.get("/privacy/").text, re.S)[1]


def send_form(bot, token, **headers):
    fields = {"csrfmiddlewaretoken": token, "changed": "sound"}
    url = f"{bot.server.url}/settings/"
    return bot.http.post(url, data=fields, headers=headers, follow_redirects=False).status_code


def test_a_neighbour_disturbs_no_log_in_form_language_or_socket(bot):
    bot.sign_up("Inge")
    token, board = bot.form_token(), bot.deal(QUICK)
    plant(bot, **NEIGHBOUR, django_language="da")
    assert bot.sit(board.path).status["status"] == "playing"
    assert send_form(bot, token) == 302
    assert (name_of(bot), '<html lang="en"' in bot.get("/").text) == ("Inge", True)
    for name in NEIGHBOUR:
        bot.http.cookies.delete(name)
    assert (send_form(bot, token), name_of(bot)) == (302, "Inge")


def test_a_neighbours_cookies_are_left_alone(bot):
    theirs = NEIGHBOUR | {"django_language": "en", "guest": "yes"}
    plant(bot, **theirs)
    assert "Your account is made" in bot.sign_up("Inge").text
    assert '<html lang="da"' in bot.post("/language/", language="da").text
    for path in ("/accounts/logout/", "/play/new/", "/privacy/delete/"):
        assert bot.post(path).is_success
    assert {name: bot.http.cookies[name] for name in theirs} == theirs


def test_no_plain_cookie_is_written(bot):
    bot.sign_up("Inge")
    bot.post("/language/", language="da")
    assert [name for name in bot.http.cookies if not name.startswith("pyramide_")] == []


def test_a_token_must_repeat_our_own_cookie_in_the_field_or_the_header(bot):
    bot.get("/settings/")
    plant(bot, **NEIGHBOUR)
    token = bot.cookie("csrftoken")
    assert (send_form(bot, token), send_form(bot, "", **{"X-CSRFToken": token})) == (302, 302)
    assert (send_form(bot, NEIGHBOUR["csrftoken"]), send_form(bot, "")) == (403, 403)
    assert send_form(bot, token, Origin="http://127.0.0.1:1") == 403


@pytest.mark.parametrize(("name", "player"), [("guest", "Mormor (guest)"), ("sessionid", "Inge")])
def test_one_plain_cookie_is_recognised_and_carried_over(new_bot, name, player):
    before, after = new_bot(), new_bot()
    before.post("/accounts/name/", name="Mormor")
    if name == "sessionid":
        before.sign_up("Inge")
    path = socket_path(before.post("/solve/", deal=QUICK).text)
    plant(after, **{name: before.cookie(name)})
    assert after.sit(path).status["status"] == "playing"
    assert name_of(after) == player
    after.http.cookies.delete(name)
    assert (after.cookie(name), name_of(after)) == (before.cookie(name), player)
    (carried,) = (each for each in after.http.cookies.jar if each.name.endswith(name))
    assert (carried.has_nonstandard_attr("HttpOnly"), carried.discard) == (True, False)


def test_an_open_form_and_the_language_are_carried_over_too(new_bot):
    before, after = new_bot(), new_bot()
    token = before.form_token()
    plant(after, **plain_cookies(before), django_language="da")
    assert send_form(after, token) == 302
    assert '<html lang="da"' in after.get("/").text
    assert (send_form(after, token), after.cookie("django_language")) == (302, "da")


def test_a_browser_keeps_its_guest_when_a_neighbour_hands_out_another(bot):
    bot.post("/accounts/name/", name="Mormor")
    plant(bot, guest="0" * 32)
    assert (name_of(bot), bot.http.cookies["guest"]) == ("Mormor (guest)", "0" * 32)


def test_a_plain_cookie_brings_back_no_log_in_and_no_deleted_guest(new_bot):
    before, bot, copy = new_bot(), new_bot(), new_bot()
    before.sign_up("Inge")
    old = plain_cookies(before)
    plant(bot, **old)
    assert name_of(bot) == "Inge"
    bot.post("/accounts/logout/")
    plant(copy, **old)
    assert bot.cookie("sessionid") is None
    assert "Inge" not in (name_of(bot), name_of(copy))
    bot.post("/accounts/name/", name="Mormor")
    bot.post("/privacy/delete/")
    assert name_of(bot) != "Mormor (guest)"
    assert bot.cookie("guest") != old["guest"] == bot.http.cookies["guest"]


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
