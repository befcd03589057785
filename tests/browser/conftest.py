import asyncio
import shutil

import pytest
from playwright.async_api import async_playwright, expect

from tests.browser.launching import DISABLED_FEATURES, NO_PIXELS, OFFICE, QUIET, find_chromium
from tests.browser.table import Table
from tests.support.waiting import PATIENCE_S

expect.set_options(timeout=PATIENCE_S * 1000)


@pytest.fixture(scope="session")
async def chromium():
    """Gives a browser. Chromium's headless shell is lighter, but has no back-forward cache."""
    browsers = {}

    async def browser(with_history):
        path = not with_history and shutil.which("chromium-headless-shell")
        path = path or await asyncio.to_thread(find_chromium, playwright)
        if path not in browsers:
            browsers[path] = await playwright.chromium.launch(
                executable_path=path,
                args=[
                    *QUIET,
                    OFFICE,
                    *NO_PIXELS,
                    f"--disable-features={','.join(DISABLED_FEATURES)}",
                ],
                ignore_default_args=["--disable-back-forward-cache"],
            )
        return browsers[path]

    async with async_playwright() as playwright:
        yield browser
        for each in browsers.values():
            await each.close()


@pytest.fixture
async def new_table(chromium, site, request):
    """Each is a browser of its own. Any console error, a CSP violation included, fails the test."""
    browser, tables = await chromium(request.node.get_closest_marker("goes_back")), []

    async def make(size=(1280, 720), animated=False, **options):
        # Animations cost a new frame sixty times a second.
        options["reduced_motion"] = "no-preference" if animated else "reduce"
        options = {"locale": "da-DK", "base_url": site.url, "service_workers": "block"} | options
        viewport = {"width": size[0], "height": size[1]}
        context = await browser.new_context(viewport=viewport, **options)
        tables.append(Table(await context.new_page()))
        return tables[-1]

    yield make
    errors = [error for table in tables for error in table.errors]
    for table in tables:
        await table.page.context.close()
    assert errors == []


@pytest.fixture
async def table(new_table):
    return await new_table()


@pytest.fixture
async def phone(new_table):
    return await new_table((320, 568), animated=True, has_touch=True, is_mobile=True)
