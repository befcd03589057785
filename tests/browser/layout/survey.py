"""Looks at a page at five sizes and with large text, and by axe's rules."""

from playwright.async_api import expect

from tests.browser.axe import audit
from tests.browser.fit import LARGE_TEXT_SIZE, at_each_size, faults_of, large_text

SECTIONS = {
    *("/", "/daily/", "/race/", "/solve/", "/leaderboard/", "/clubs/", "/calendar/", "/me/"),
    *(
        "/journey/",
        "/learn/",
        "/#rules",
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

LONG_NAME = "Wilhelmine Mommsen-Worm"


class Survey:
    """Collects every fault of layout, so that one run names them all."""

    def __init__(self, table, axe_size):
        self.table, self.page, self.faults = table, table.page, []
        self._axe_size = {"width": axe_size[0], "height": axe_size[1]}

    async def audit(self):
        await self.page.set_viewport_size(self._axe_size)
        await audit(self.table)

    async def audit_pages(self, *paths):
        for path in paths:
            await self.page.goto(path)
            await self.audit()

    async def look(self, state="", *, axe=False):
        if axe:
            await self.audit()
        faults, size = await faults_of(self.page), self.page.viewport_size
        async with large_text(self.table):
            faults += [
                f"large text {each}" for each in await faults_of(self.page, [LARGE_TEXT_SIZE])
            ]
        await self.page.set_viewport_size(size)
        self.faults += [f"{self.page.url} {state} {each}" for each in faults]

    async def visit(self, *paths, axe=False):
        for path in paths:
            await self.page.goto(path)
            await self.look(axe=axe)

    async def press(self, *selectors):
        """Not with a pointer, after which the spot is shielded from a second tap for a while."""
        for selector in selectors:
            await self.page.locator(selector).first.dispatch_event("click")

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
        async for size in at_each_size(self.page):
            for expected in ({"menu"}, {"menu", *SECTIONS}):
                reached = set(await self.page.evaluate(WITHIN_A_TAP))
                assert reached == expected, (size, reached ^ expected)
                await self.press(".menu summary")
