"""Two instances on one host, and cookies that version 0.1.0 set."""

import shutil

import pytest

from tests.site.test_cookies import BROWSER, form_token, name_of, send_form
from tests.support.deals import QUICK
from tests.support.release import export_release
from tests.support.server import Server, run_command
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


def at(server, bot):
    bot.server = server
    return bot


def prefixes_of(bot):
    bot.get("/")
    return {name.removesuffix("guest") for name in bot.http.cookies if name.endswith("_guest")}


def test_two_instances_keep_both_log_ins(serve, visit):
    one, two = serve(count=2)
    for headers in (BROWSER, {}):
        bot, (first, second) = visit(one, headers=headers), ("AB" if headers else "CD")
        bot.sign_up(f"Inge{first}")
        token, board = form_token(bot), bot.deal(QUICK)
        at(two, bot).sign_up(f"Inge{second}")
        assert (name_of(at(one, bot)), name_of(at(two, bot))) == (f"Inge{first}", f"Inge{second}")
        bot.post("/accounts/logout/")
        assert (name_of(at(one, bot)), send_form(bot, token)) == (f"Inge{first}", 302)
        assert bot.sit(board.path).status["status"] == "playing"


def test_the_names_outlast_a_new_key_a_new_port_and_a_move(serve, visit, tmp_path):
    server = serve()
    bot = visit(server, headers=BROWSER)
    bot.post("/accounts/name/", name="Mormor")
    prefixes = prefixes_of(bot)
    assert run_command(server.folder, "backup", tmp_path / "file").returncode == 0
    moved = serve(SECRET_KEY="k" * 50)
    assert prefixes_of(visit(moved)) != prefixes
    assert run_command(moved.folder, "restore", tmp_path / "file").returncode == 0
    eventually(lambda: prefixes_of(visit(moved)) == prefixes)
    bot.http.cookies.delete("guest")
    assert name_of(at(moved, bot)) == "Mormor (guest)"


def test_hosts_that_share_a_database_agree_on_the_names(serve, visit, services):
    one, two = serve(count=2, **services)
    assert prefixes_of(visit(one)) == prefixes_of(visit(two))


def test_the_releases_cookies_carry_over_to_two_instances(serve, visit, tmp_path_factory):
    release = export_release(tmp_path_factory.mktemp("release"))
    folder = tmp_path_factory.mktemp("site")
    old = Server(folder, checkout=release)
    old.launch()
    try:
        eventually(old._is_up, patience=90)  # Its static files must not be lent to later servers.
        accounts = [visit(old, headers=headers) for headers in (BROWSER, {})]
        guests = [visit(old, headers=headers) for headers in (BROWSER, {})]
        for number, (account, guest) in enumerate(zip(accounts, guests, strict=True)):
            account.sign_up(f"Inge{number}")
            account.post("/language/", language="da")
            guest.get("/play/", deal=QUICK)
        tabs = [(bot, form_token(bot), bot.deal(QUICK).path) for bot in accounts + guests]
    finally:
        old.stop()
    twin = shutil.copytree(folder, tmp_path_factory.mktemp("twin"), dirs_exist_ok=True)
    one, two = serve(folder=folder), serve(folder=twin)

    for bot, token, path in tabs:
        assert at(one, bot).sit(path).status["status"] == "playing"
        bot.get("/")
        assert (send_form(bot, token), send_form(bot, bot.http.cookies["csrftoken"])) == (302, 302)
    for number, account in enumerate(accounts):
        for name in ("guest", "sessionid", "csrftoken", "django_language"):
            account.http.cookies.delete(name)
        assert name_of(account) == f"Inge{number}"
        assert '<html lang="da"' in account.get("/").text
    for guest, _token, path in tabs[2:]:
        guest.post("/privacy/delete/")
        at(two, guest).get("/")
        assert guest.sit(path).status["status"] == "playing"
        assert "nothing stored about you" in at(one, guest).get("/privacy/").text
