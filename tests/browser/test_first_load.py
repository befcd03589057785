import asyncio

import pytest

SHIFTS = """
    window.shifted = 0;
    const add = (list) => list.getEntries().forEach((entry) => { shifted += entry.value });
    new PerformanceObserver(add).observe({ type: "layout-shift", buffered: true });
"""


@pytest.mark.parametrize("size", [(320, 568), (1280, 720)])
async def test_the_front_page_is_light_self_contained_and_steady(new_table, site, size):
    table, requests, frames = await new_table(size, animated=True, cached=False), [], []
    table.page.on("request", lambda request: requests.append(request))
    table.page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f))
    )
    await table.run_first(SHIFTS)
    await table.open("/")
    await table.page.wait_for_load_state("networkidle")
    sizes = await asyncio.gather(*(request.sizes() for request in requests))
    sent = sum(each["responseBodySize"] + each["responseHeadersSize"] for each in sizes)
    assert 30_000 < sent + len("".join(frames)) <= 100_000
    assert all(request.url.startswith(site.url) for request in requests)
    assert await table.page.evaluate("shifted") == 0
    policy = await (await requests[0].response()).header_value("content-security-policy")
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


async def test_the_deal_replaces_only_the_cards_that_it_turns(table):
    await table.run_first("""
        const mark = () => document.querySelectorAll(".row .card").forEach((c) => { c.old = true });
        addEventListener("htmx:wsOpen", mark, { once: true });
    """)
    await table.open("/")
    kept = await table.page.locator(".row .card").evaluate_all("(all) => all.map((c) => !!c.old)")
    assert kept == [True] * 21 + [False] * 7
