"""A form on a real server that dies or stalls while applying it."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode

import httpx
import pytest

from pyramide_site.web.handler import PAGES_AT_ONCE
from tests.support.waiting import eventually

FAULTY = {"DJANGO_SETTINGS_MODULE": "tests.support.faulty_site"}


def new_club(bot):
    hidden = re.findall(r'name="(csrfmiddlewaretoken|once)" value="(\w+)"', bot.get("/clubs/").text)
    return dict(hidden) | {"name": "Kontoret", "nickname": "Bo"}


def send(bot, server, fields, fault=""):
    return bot.http.post(server.url + "/clubs/", data=fields, headers={"Fault": fault})


def clubs_of(bot):
    return set(re.findall(r'href="(/clubs/\w+/)"', bot.get("/clubs/").text))


def stalled(folder):
    return len(list(folder.glob("stalled-*")))


def die_and_resend(bot, spare=None):
    for fault, kept in (("die before the commit", 0), ("die after the commit", 1)):
        before, fields = clubs_of(bot), new_club(bot)
        with pytest.raises(httpx.TransportError):
            send(bot, bot.server, fields, fault)
        bot.server.kill()
        if spare:
            bot.server, spare = spare, None
        else:
            bot.server.start()
        assert len(clubs_of(bot) - before) == kept
        answer = send(bot, bot.server, fields)
        assert "The club is made" in answer.text
        assert clubs_of(bot) - before == {answer.url.path}


@pytest.mark.slow
def test_a_form_sent_again_after_a_kill_makes_one_club(serve, visit):
    die_and_resend(visit(serve(**FAULTY)))


def check_two_workers_that_apply_it_at_once_make_one_club(servers, bot):
    folder, fields = servers[0].folder, new_club(bot)
    with ThreadPoolExecutor() as threads:
        answers = [threads.submit(send, bot, server, fields, "stall") for server in servers]
        eventually(lambda: stalled(folder) == 2)
        (folder / "go-on").touch()
    [club] = clubs_of(bot)
    assert [answer.result().url.path for answer in answers] == [club, club]


def test_two_workers_on_sqlite_that_apply_a_form_at_once_make_one_club(
    serve, visit, services, tmp_path
):
    del services["DATABASE_URL"]
    servers = [serve(folder=tmp_path, **FAULTY, **services) for _ in range(2)]
    check_two_workers_that_apply_it_at_once_make_one_club(servers, visit(servers[0]))


def test_on_postgresql_a_form_makes_one_club_when_applied_at_once_or_again_after_a_kill(
    serve, visit, services, tmp_path
):
    servers = serve(count=2, folder=tmp_path, **FAULTY, **services)
    check_two_workers_that_apply_it_at_once_make_one_club(servers, bot := visit(servers[0]))
    die_and_resend(bot, spare=servers[1])


@pytest.mark.slow
def test_repeats_of_a_stuck_form_keep_nobody_else_waiting(serve, visit, running):
    server = serve(**FAULTY)
    bot = visit(server)
    body = urlencode(new_club(bot))
    headers = {"Cookie": bot.cookies, "Content-Type": "application/x-www-form-urlencoded"}
    repeats = [HTTPConnection("127.0.0.1", server.port) for _ in range(2 * PAGES_AT_ONCE)]
    for each in repeats:
        running.enter_context(closing(each))
        each.request("POST", "/clubs/", body, headers | {"Fault": "stall"})
    eventually(lambda: stalled(server.folder))
    bystander = visit(server)
    assert "The club is made" in send(bystander, server, new_club(bystander)).text
    assert clubs_of(bot) == set()
    (server.folder / "go-on").touch()
    leads_to = {each.getresponse().getheader("Location") for each in repeats}
    assert (leads_to, len(leads_to), stalled(server.folder)) == (clubs_of(bot), 1, 1)
