"""Finds what is cut off, covered or too small to read, at each size of window."""

from contextlib import asynccontextmanager
from pathlib import Path

SIZES = [(320, 568), (390, 844), (844, 390), (820, 1180), (1280, 720)]
LARGE_TEXT_PX, LARGE_TEXT_SIZE = 32, (360, 740)
FAULTS = Path(__file__).with_suffix(".js").read_text()
# The drawings hold no text, and laying them out again is most of the cost of a resize.
HIDE_FACES = """(hidden) => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(".face, use { display: none }");
    document.adoptedStyleSheets = hidden ? [sheet] : [];
}"""


async def at_each_size(page, sizes=SIZES):
    """Begins with the present size, since resizing is most of the cost."""
    present = tuple(page.viewport_size.values())
    await page.evaluate(HIDE_FACES, True)
    for width, height in sorted(sizes, key=lambda size: size != present):
        if (width, height) != present:
            await page.set_viewport_size({"width": width, "height": height})
        yield f"{width}x{height}"
    await page.evaluate(HIDE_FACES, False)


@asynccontextmanager
async def large_text(table):
    """As the browser's own setting does it, which media queries in em follow too."""
    await table.devtools("Page.setFontSizes", fontSizes={"standard": LARGE_TEXT_PX})
    try:
        yield
    finally:
        await table.devtools("Page.setFontSizes", fontSizes={"standard": 16})


async def faults_of(page, sizes=SIZES):
    return [
        f"{size} {fault}"
        async for size in at_each_size(page, sizes)
        for fault in await page.evaluate(FAULTS)
    ]


async def box_of(page, selector):
    """In one step, since a push could replace what a locator had found."""
    find = "(which) => document.querySelector(which).getBoundingClientRect().toJSON()"
    return await page.evaluate(find, selector)
