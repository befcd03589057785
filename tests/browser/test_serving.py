import asyncio

import pytest
from playwright.async_api import expect

from realtime.links import network_addresses
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.server import Server
from tests.support.stored import command


@pytest.mark.slow
async def test_an_office_plays_and_logs_in_over_plain_http(new_table, tmp_path):
    with Server(tmp_path, "--host", "0.0.0.0") as server:
        table = await new_table(base_url=f"http://kontor.test:{server.port}")
        await table.page.goto("/accounts/signup/")
        assert not await table.page.evaluate("isSecureContext")
        await table.enter_account("Kontoret", signing_up=True)
        await table.deal(QUICK)
        await table.play(QUICK_LINE)
        await table.is_won()
        await table.page.goto("/me/")
        await expect(table.page.locator(".colophon b")).to_have_text("Kontoret")
        assert server.log.count("Share this address") == len(network_addresses())
        await table.page.close()


@pytest.mark.slow
async def test_a_screen_without_a_wake_lock_says_to_turn_sleep_off(new_table):
    for wake_lock, is_told in (("undefined", True), ("{ request: async () => ({}) }", False)):
        page = (screen := await new_table()).page
        await screen.run_first(
            f"Object.defineProperty(navigator, 'wakeLock', {{ value: {wake_lock} }})"
        )
        await page.goto("/race/")
        async with page.expect_navigation():
            await screen.action("create-tournament").click()
        await expect(page.get_by_text("Slå dvale fra")).to_be_visible(visible=is_told)


@pytest.mark.slow
async def test_an_open_board_plays_on_after_a_restart_and_is_told_of_a_restore(new_table, tmp_path):
    with Server(tmp_path) as server:
        table = await new_table(base_url=server.url)
        await table.deal(QUICK)
        await table.play(QUICK_LINE[:2])
        await asyncio.to_thread(command, server, "backup", tmp_path / "file")

        await asyncio.to_thread(server.stop)
        assert server.process.returncode == 0
        await table.clicking("p27", "stock")
        await expect(table.page.get_by_text("Ingen forbindelse")).to_be_visible()
        await asyncio.to_thread(server.start)
        await table.has_moves(4)
        await table.connected()
        table.forgive("WebSocket connection")

        restoring = asyncio.to_thread(command, server, "restore", tmp_path / "file")
        told = expect(table.page.get_by_text("gendannet fra en sikkerhedskopi")).to_be_visible
        await asyncio.gather(restoring, told(timeout=90_000))
        await table.has_moves(2)
        await table.connected()
        await table.play(QUICK_LINE[2:])
        await table.is_won()
        await table.page.close()
