import asyncio

import pytest
from playwright.async_api import expect

from pyramide_site.management.commands.serve import network_addresses
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.server import Server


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
async def test_a_restart_costs_a_reconnect_and_no_move(new_table, tmp_path):
    with Server(tmp_path) as server:
        table = await new_table(base_url=server.url)
        await table.deal(QUICK)
        await table.play(QUICK_LINE[:2])
        await asyncio.to_thread(server.stop)
        assert server.process.returncode == 0
        await table.clicking("p27", "stock")
        await expect(table.page.get_by_text("Ingen forbindelse")).to_be_visible()
        await asyncio.to_thread(server.start)
        await table.has_moves(4)
        await table.page.close()
    table.forgive("WebSocket connection")
