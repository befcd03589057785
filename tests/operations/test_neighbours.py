"""Two instances on one host."""

import pytest

from tests.site.test_cookies import name_of, send_form
from tests.support.deals import QUICK
from tests.support.server import run_command
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


def at(server, bot):
    bot.server = server
    return bot


def prefixes_of(bot):
    bot.get("/")
    return {name.removesuffix("guest") for name in bot.http.cookies if name.endswith("_guest")}


def check_both_log_ins_are_kept(one, two, visit):
    bot = visit(one)
    bot.sign_up("Inge")
    token, board = bot.form_token(), bot.deal(QUICK)
    at(two, bot).form_token()
    bot.sign_up("Ole")
    assert (name_of(at(one, bot)), name_of(at(two, bot))) == ("Inge", "Ole")
    bot.post("/accounts/logout/")
    assert (name_of(at(one, bot)), send_form(bot, token)) == ("Inge", 302)
    assert bot.sit(board.path).status["status"] == "playing"


def check_the_names_outlast_a_move(server, moved, visit, tmp_path):
    bot = visit(server)
    bot.post("/accounts/name/", name="Mormor")
    prefixes = prefixes_of(bot)
    assert run_command(server.folder, "backup", tmp_path / "file").returncode == 0
    assert prefixes_of(visit(moved)) != prefixes
    assert run_command(moved.folder, "restore", tmp_path / "file").returncode == 0
    eventually(lambda: prefixes_of(visit(moved)) == prefixes)
    assert name_of(at(moved, bot)) == "Mormor (guest)"


def test_two_instances_keep_their_cookies_apart_until_one_moves_to_the_others_key_and_port(
    serve, visit, tmp_path
):
    one, two = serve(count=2)
    check_both_log_ins_are_kept(one, two, visit)
    check_the_names_outlast_a_move(one, two, visit, tmp_path)
