import asyncio
from contextlib import AsyncExitStack

import pytest

from leaderboard import start_screen
from leaderboard.dailies import attempts, days
from players.visitors import Visitor
from pyramide_site.web.handler import PAGES_AT_ONCE, PER_BROWSER, SCREENS_AT_ONCE, Queues, Shares
from storage.threads import in_thread
from tests.support.visitors import deal_daily


def request(path, token, method="GET"):
    return {"method": method, "path": path, "headers": [(b"cookie", f"guest={token}".encode())]}


async def test_only_those_with_no_clock_running_wait_behind_the_crowd(transactional_db):
    playing, idle, today = "a" * 32, "b" * 32, days.today()
    await in_thread(deal_daily, today)
    await in_thread(lambda: attempts.start(Visitor(None, playing).stored_player(), today))
    await in_thread(Visitor(None, idle).stored_player)
    queues = Queues(in_thread)
    crowd = await queues.place_for(request("/daily/", ""))
    assert not start_screen.has_queued.get()
    async with AsyncExitStack() as waiting:
        for _ in range(SCREENS_AT_ONCE):
            await waiting.enter_async_context(crowd)
        for path in ("/daily/", f"/daily/{today}/"):
            assert await queues.place_for(request(path, idle)) is crowd
            assert start_screen.has_queued.get()
            assert await queues.place_for(request(path, playing)) is not crowd
        assert await queues.place_for(request("/leaderboard/", idle)) is not crowd


async def admitted(requests):
    """Those that get a thread while none of them ends."""
    shares, queues, found = Shares(), Queues(in_thread), []

    async def enter(scope):
        async with shares.turn_for(scope), await queues.place_for(scope):
            found.append(scope)
            await asyncio.Event().wait()

    tasks = [asyncio.create_task(enter(scope)) for scope in requests]
    await asyncio.sleep(0)
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)
    return found


@pytest.mark.parametrize("path", ["/clubs/", "/daily/2026-06-10/start/", "/accounts/login/"])
async def test_the_repeats_of_a_form_take_no_place_from_others(path):
    own, other = (request(path, digit * 32, "POST") for digit in "ab")
    next_page = request("/me/", "a" * 32)
    assert await admitted([own] * 20 + [other, next_page]) == [own, other, next_page]


async def test_a_browser_gets_a_share_of_the_threads_but_newcomers_are_not_one_browser():
    many = [request(f"/play/{number}/", "a" * 32) for number in range(20)]
    newcomers = [request("/", "")] * 5
    assert await admitted(many + newcomers) == many[:PER_BROWSER] + newcomers


async def test_a_crowds_passwords_mails_and_downloads_leave_half_the_threads_free():
    names = ["signup", "login", "email", "password/change", "password/reset"]
    paths = [f"/accounts/{name}/" for name in [*names, "password/reset/key/1-set-password"]]
    forms = [request(path, "", "POST") for path in [*paths, "/privacy/delete/"]]
    slow = [*forms, request("/privacy/download/", "")] * 10
    assert len(await admitted(slow)) == PAGES_AT_ONCE // 2
