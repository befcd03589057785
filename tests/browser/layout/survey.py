"""Looks at a page at five sizes and with large text, and by axe's rules."""

from contextlib import asynccontextmanager

from playwright.async_api import expect

from tests.browser.axe import audit
from tests.browser.fit import FAULTS, HIDE_FACES, LARGE_TEXT_SIZE, SIZES, large_text

SECTIONS = {
    *("/", "/daily/", "/race/", "/solve/", "/leaderboard/", "/clubs/", "/calendar/", "/me/"),
    *(
        "/journey/",
        "/learn/",
        "/rules/",
        "/settings/",
        "/privacy/",
        "/accounts/login/",
        "/language/",
    ),
}

# Where the labelled controls lead that a tap would hit, with no scrolling.
WITHIN_A_TAP = """() => [...document.querySelectorAll(".menu :is(a, button, summary)")]
    .filter((control) => {
        const { x, y, width, height } = control.getBoundingClientRect();
        const hit = document.elementsFromPoint(x + width / 2, y + height / 2)
            .find((each) => !each.matches("tap-shield")) ?? null;
        return control.contains(hit) && control.innerText.trim() && height >= 24;
    })
    .map(({ href, form }) => href ?? form?.action)
    .map((address) => address ? new URL(address).pathname + new URL(address).hash : "menu")"""

# Once for a document, and not for each measurement.
PREPARE = f"({HIDE_FACES})(true); window.findFaults =\n{FAULTS}"
MEASURE = "[innerWidth, innerHeight, findFaults()]"

LONG_NAME = "Wilhelmine Mommsen-Worm"


class Survey:
    """Collects every fault of layout, so that one run names them all."""

    def __init__(self, table, size):
        """`size` is the window's between looks, and so what axe sees."""
        self.table, self.page, self.faults = table, table.page, []
        self._size = size

    async def begin(self):
        await self.table.run_first(PREPARE)
        await self._resize(self._size)

    async def _resize(self, size):
        """Playwright's way moves the window too, which costs as much again."""
        screen = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        await self.table.devtools("Emulation.setDeviceMetricsOverride", **screen)

    @asynccontextmanager
    async def at(self, size):
        await self._resize(size)
        yield
        await self._resize(self._size)

    async def at_each_size(self):
        yield self._size
        for size in SIZES:
            if size != self._size:
                await self._resize(size)
                yield size
        await self._resize(self._size)

    async def _faults_at(self, size):
        if size != self._size:
            await self._resize(size)
        answer = await self.table.devtools(
            "Runtime.evaluate", expression=MEASURE, returnByValue=True
        )
        assert "exceptionDetails" not in answer, answer
        width, height, faults = answer["result"]["value"]
        assert (width, height) == size
        return [f"{width}x{height} {each}" for each in faults]

    async def audit(self):
        await audit(self.table)

    async def audit_pages(self, *paths):
        for path in paths:
            await self.page.goto(path)
            await self.audit()

    async def look(self, state="", *, axe=False):
        if axe:
            await self.audit()
        faults = []
        for size in sorted(SIZES, key=lambda size: size != self._size):
            faults += await self._faults_at(size)
        async with large_text(self.table):
            faults += [f"large text {each}" for each in await self._faults_at(LARGE_TEXT_SIZE)]
        await self._resize(self._size)
        self.faults += [f"{self.page.url} {state} {each}" for each in faults]

    async def visit(self, *paths, axe=False):
        for path in paths:
            await self.page.goto(path)
            await self.look(axe=axe)

    async def press(self, *selectors):
        """Not with a pointer, after which the spot is shielded from a second tap for a while."""
        for selector in selectors:
            await self.page.locator(selector).first.dispatch_event("click")

    async def choose(self, *settings):
        """Waits until each is saved, or the next page might come without it."""
        for selector in settings:
            async with self.page.expect_response(lambda answer: answer.request.method == "POST"):
                await self.press(selector)

    async def give_up(self):
        await self.press(".tools [data-opens=giving-up]", "[data-do=give-up]")
        await expect(self.table.board).to_have_attribute("data-status", "given-up")

    async def look_in_dialog(self, opener, *, axe=False):
        await self.press(opener)
        await expect(self.page.locator("dialog[open]")).to_be_visible()
        await self.look(opener, axe=axe)
        await self.page.keyboard.press("Escape")

    async def look_for_sections(self):
        """One tap opens the menu, and the next reaches any section."""
        async for size in self.at_each_size():
            for expected in ({"menu"}, {"menu", *SECTIONS}):
                reached = set(await self.page.evaluate(WITHIN_A_TAP))
                assert reached == expected, (size, reached ^ expected)
                await self.press(".menu summary")
