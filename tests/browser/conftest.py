from contextlib import AsyncExitStack

import pytest
from playwright.async_api import async_playwright, expect

from tests.browser.browsers import REUSABLE_OPTIONS, Browsers
from tests.support.waiting import PATIENCE_S

expect.set_options(timeout=PATIENCE_S * 1000)


@pytest.fixture(scope="session")
async def browsers():
    async with async_playwright() as playwright:
        yield (made := Browsers(playwright))
        await made.close()


@pytest.fixture
async def new_table(browsers, site, request):
    """Each is a player of its own. Any console error, a CSP violation included, fails the test."""
    with_history, tables = bool(request.node.get_closest_marker("goes_back")), []
    with_clock = bool(request.node.get_closest_marker("advances_clock"))

    async def make(size=(1280, 720), animated=False, color_scheme="light", cached=True, **options):
        """With `cached=False`, the browser has never seen the site."""
        is_reusable = cached and options.keys() <= REUSABLE_OPTIONS
        options = {"base_url": site.url} | options
        if is_reusable:
            tables.append(await browsers.used_table(stack, with_history, with_clock, **options))
        else:
            tables.append(await browsers.new_table(stack, with_history, **options))
        page = tables[-1].page
        await page.set_viewport_size({"width": size[0], "height": size[1]})
        motion = "no-preference" if animated else "reduce"
        await page.emulate_media(color_scheme=color_scheme, reduced_motion=motion)
        return tables[-1]

    async with AsyncExitStack() as stack:
        yield make
        errors = [error for table in tables for error in table.errors]
    assert errors == []


@pytest.fixture
async def table(new_table):
    return await new_table()


@pytest.fixture
async def phone(new_table):
    return await new_table((320, 568), has_touch=True, is_mobile=True)
