"""Chromium, with contexts and tabs that are used again from test to test.

A new renderer process, a new tab and an empty cache are half of a short test's cost. Each test
still starts with no cookies, no history and empty storage.
"""

import asyncio
import shutil
from collections import defaultdict
from contextlib import asynccontextmanager

from tests.browser.launching import find_chromium, flags
from tests.browser.table import Table

# Animations cost a new frame sixty times a second.
DEFAULTS = {"locale": "da-DK", "service_workers": "block", "reduced_motion": "reduce"}
REUSABLE_OPTIONS = {"locale", "has_touch", "is_mobile"}


class Browsers:
    def __init__(self, playwright):
        self._playwright = playwright
        self._launched = {}
        self._idle = defaultdict(list)

    async def new_context(self, stack, with_history, **options):
        """It is closed with the stack."""
        browser = await self.browser(with_history)
        return await stack.enter_async_context(await browser.new_context(**DEFAULTS | options))

    async def new_table(self, stack, with_history, **options):
        context = await self.new_context(stack, with_history, **options)
        return Table(await context.new_page())

    @asynccontextmanager
    async def table_in_whole_browser(self, **options):
        """For what the headless shell lacks, such as notifications."""
        path = await asyncio.to_thread(find_chromium, self._playwright)
        launching = self._playwright.chromium.launch(executable_path=path, args=flags(False))
        async with await launching as browser:
            yield Table(await browser.new_page(**DEFAULTS | options))

    async def used_table(self, stack, with_history, with_clock, **options):
        """It is given back with the stack. Playwright's clock can't be taken out of a context."""
        idle = self._idle[with_history, with_clock, frozenset(options.items())]
        # A page that stays open on the site, so that its process does.
        keeper = idle.pop() if idle else await self._new_keeper(with_history, options)
        used = [page for page in keeper.context.pages if page is not keeper]
        table = Table(used[0] if used else await keeper.context.new_page())
        stack.push_async_callback(self._give_back, keeper, table, with_history, with_clock, idle)
        await keeper.context.clear_cookies()
        await keeper.evaluate("localStorage.clear()")
        if with_clock:
            await keeper.context.clock.install()
        return table

    async def close(self):
        for browser in self._launched.values():
            await browser.close()

    async def _new_keeper(self, with_history, options):
        browser = await self.browser(with_history)
        context = await browser.new_context(**DEFAULTS | options)
        keeper = await context.new_page()
        await keeper.goto("/robots.txt")
        await keeper.evaluate("void (window.RealDate = Date)")
        return keeper

    async def _give_back(self, keeper, table, with_history, with_clock, idle):
        context = keeper.context
        if not (with_clock or await keeper.evaluate("Date === RealDate")):
            await context.close()
            return
        for page in context.pages:
            # The back-forward cache would keep this test's pages alive in the tab.
            if page is not keeper and (page is not table.page or with_history):
                await page.close()
        await context.set_offline(False)
        await table.clear()
        idle.append(keeper)

    async def browser(self, with_history=False):
        """`with_history` gives it a back-forward cache, which makes each navigation dearer."""
        if with_history not in self._launched:
            path = shutil.which("chromium-headless-shell")  # Lighter than the whole browser.
            self._launched[with_history] = await self._playwright.chromium.launch(
                executable_path=path or await asyncio.to_thread(find_chromium, self._playwright),
                args=flags(with_history),
                ignore_default_args=["--disable-back-forward-cache"],
            )
        return self._launched[with_history]
