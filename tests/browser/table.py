"""A page in Chromium, played through the names that outside scripts use."""

import asyncio
from contextlib import AsyncExitStack
from urllib.parse import urlencode

from playwright.async_api import Error

from leaderboard.dailies import days
from storage.threads import in_thread
from tests.support.bot import PASSWORD
from tests.support.markup import invitation_in, socket_path
from tests.support.results import backdate
from tests.support.visitors import deal_daily
from tests.support.waiting import PATIENCE_S

FOCUSED = "document.activeElement.dataset.slot"


class Table:
    def __init__(self, page):
        self.page = page
        self.board = page.locator("#board")
        self.message = page.locator("#message")
        self.refusal = page.locator("#refusal")
        self.errors = []
        self._devtools = None
        self._alterations = AsyncExitStack()
        self._is_routed = False  # Which can't be undone for another test.
        self._listeners = {
            "console": lambda line: line.type == "error" and self.errors.append(line.text),
            "pageerror": lambda error: self.errors.append(str(error)),
        }
        for event, listener in self._listeners.items():
            page.on(event, listener)

    async def clear(self):
        """Leaves the page as good as new, or closes it."""
        page = self.page
        for event, listener in self._listeners.items():
            page.remove_listener(event, listener)
        if self._is_routed or page.is_closed():
            await page.close()
            return
        await page.unroute_all(behavior="ignoreErrors")
        try:
            await self._alterations.aclose()
            await page.goto("/robots.txt")
        except Error:  # The page was leaving by itself, as after a log-out.
            await page.close()
            return
        await page.evaluate("sessionStorage.clear()")
        await page.mouse.move(0, 0)
        session = await page.context.new_cdp_session(page)
        await session.send("Page.resetNavigationHistory")
        await session.detach()

    async def run_first(self, script):
        """In every document to come."""
        await self._alterations.enter_async_context(await self.page.add_init_script(script))

    async def route_sockets(self, pattern, handler):
        self._is_routed = True
        await self.page.route_web_socket(pattern, handler)

    def forgive(self, text):
        self.errors[:] = [error for error in self.errors if text not in error]

    def slot(self, name):
        return self.board.locator(f'[data-slot="{name}"]')

    def action(self, name):
        return self.page.locator(f'[data-action="{name}"]')

    async def under_more(self, name):
        """Presses what lies under More, by its `data-do` or `data-opens`, or `full-screen`."""
        named = f':is([data-do="{name}"], [data-opens="{name}"], [data-{name}])'
        control = self.page.locator(f":is(.spare, .tools) {named}")
        if not await control.is_visible():  # A wide screen has some on the board.
            await self.action("more").press("Enter")
        await control.click()

    async def open(self, path):
        await self.page.goto(path)
        await self.connected()

    async def follow(self, control, key=None):
        """A bare click returns before the next page has its styles and scripts."""
        async with self.page.expect_navigation():
            await (control.press(key) if key else control.click())

    async def post(self, path, **fields):
        """As this browser's player, without a page."""
        context = self.page.context
        if not any("csrftoken" in each["name"] for each in await context.cookies()):
            await context.request.get("/settings/")
        token = next(c["value"] for c in await context.cookies() if "csrftoken" in c["name"])
        answer = await context.request.post(path, form=fields | {"csrfmiddlewaretoken": token})
        assert answer.ok, answer
        return answer

    async def go_back(self):
        """A page from the back-forward cache fires no load event to wait for."""
        await self.page.go_back(wait_until="commit")
        await self.page.wait_for_function("() => document.readyState === 'complete'")

    async def freeze(self):
        """Stops the page's clock. A running one could pass the moment that it is to stop at."""
        clock, now = self.page.clock, await self.page.evaluate("Math.ceil(Date.now() / 1000)")
        await clock.set_fixed_time(now)
        await clock.pause_at(now)
        await clock.set_system_time(now)

    async def make_room(self, action):
        await self.page.goto("/race/")
        await self.follow(self.action(action))

    async def deal(self, deal):
        await self.open("/play/?" + urlencode({"deal": deal}))

    async def deal_and_reach(self, deal, line, bot):
        """Leaves the last move to the page."""
        await self.open(await self.have_dealt(deal, line[:-1], bot))
        await self.play(line[-1:])

    async def have_dealt(self, deal, line, bot):
        """Without a page. Returns the game's address."""
        page = await self.page.context.request.get("/play/", params={"deal": deal})
        board = await self._seat(bot, socket_path(await page.text()))
        address = board.status["socket"].replace("/ws/game/", "/play/")
        await asyncio.to_thread(board.play, *line)
        return address

    async def have_played(self, path, line, bot):
        """The bot plays as this browser's player, which is quicker. Returns the game's socket."""
        board = await self._seat(bot, path)
        own_path = board.status["socket"]
        await asyncio.to_thread(board.play, *line)
        return own_path

    async def win_by_hints(self, bot):
        """The page follows two hints, and the bot the rest."""
        marked = self.board.locator("[data-hint]")
        for _ in range(2):
            moves = int(await self.board.get_attribute("data-moves"))
            await self.action("hint").click()
            await self.has_moves(moves + 1)
            assert await marked.first.is_visible()
            await self.clicking(*await marked.evaluate_all("all => all.map(e => e.dataset.slot)"))
            await self.has_moves(moves + 2)
            assert await marked.count() == 0
        board = await self._seat(bot, await self.board.get_attribute("data-socket"))
        while board.status["status"] == "playing":
            await asyncio.to_thread(lambda: board.play("+".join(board.play("hint").status["hint"])))
        await self.is_won()

    async def _seat(self, bot, path):
        cookies = await self.page.context.cookies()
        bot.http.cookies.update({each["name"]: each["value"] for each in cookies})
        return await asyncio.to_thread(bot.sit, path)

    async def choose_way(self, *switches):
        """For the games to come, without the dialog."""
        await self.post("/play/new/", **dict.fromkeys(("choose", *switches), "on"))

    async def have_begun_daily(self, line, bot, seconds_ago=60):
        """Without a page. A win that came sooner would be held back as too fast."""
        await in_thread(deal_daily, days.today())
        path = socket_path(await (await self.post(f"/daily/{days.today()}/start/")).text())
        await in_thread(backdate, seconds_ago, key=path.split("/")[-2])
        await self.have_played(path, line, bot)

    async def have_signed_up(self, name):
        await self.post("/accounts/signup/", username=name, password1=PASSWORD, password2=PASSWORD)

    async def have_club(self, name, nickname):
        """Without a page. Returns its address and its invitation."""
        club = await self.post("/clubs/", name=name, nickname=nickname)
        return club.url, invitation_in(await club.text())

    async def start_daily(self):
        await self.page.goto("/daily/")
        await self.action("start").click()
        await self.connected()

    async def enter_account(self, name, *, signing_up):
        await self.page.fill("[name=username]" if signing_up else "[name=login]", name)
        for field in await self.page.locator("[type=password]").all():
            await field.fill(PASSWORD)
        async with self.page.expect_navigation():
            await self.page.keyboard.press("Enter")

    async def make_club(self, name, nickname):
        await self.page.goto("/clubs/")
        await self.page.fill("[name=name]", name)
        await self.page.fill("[name=nickname]", nickname)
        await self.follow(self.action("create-club"))
        return await self.page.locator("a[data-invite]").get_attribute("href")

    async def give_up(self):
        await self.under_more("giving-up")
        await self.page.locator('[data-do="give-up"]').click()
        await self.has("status", "given-up")

    async def has(self, name, value):
        # Each time `expect` polls in vain, it describes the whole board for its error message.
        board = self.page.locator(f'#board[data-{name}="{value}"]')
        await board.wait_for(state="attached", timeout=PATIENCE_S * 1000)

    async def connected(self):
        await self.has("connected", "true")

    async def has_moves(self, count):
        # Playwright's own waits poll with growing pauses, which adds up over a whole game.
        await self.page.evaluate(
            """(count) => new Promise((resolve, reject) => {
                const board = document.getElementById("board");
                const check = () => board.dataset.moves === count && resolve();
                new MutationObserver(check).observe(board, { attributes: true });
                setTimeout(() => reject(`${board.dataset.moves} moves, not ${count}`), 20000);
                check();
            })""",
            str(count),
        )

    async def is_won(self):
        await self.has("status", "won")

    async def has_trophy_news(self):
        """It is fetched once its place has been in sight, and the weekday's text can move that."""
        await self.page.locator(".trophy-news").evaluate("(place) => place.scrollIntoView()")
        await self.page.locator("[data-trophy-news]").wait_for()
        await self.page.evaluate("scrollTo(0, 0)")

    async def cards(self):
        return await self.page.evaluate(
            """Object.fromEntries([...document.querySelectorAll("#board [data-slot] [data-card]")]
                .map((card) => [card.parentNode.dataset.slot, card.dataset.card]))"""
        )

    async def centre(self, name):
        # One round trip, where a locator's bounding box takes several.
        return await self.page.evaluate(
            """async (name) => {
                const slot = document.querySelector(`#board [data-slot="${name}"]`);
                if (!slot?.checkVisibility()) throw new Error(`${name} is not on the board`);
                const { x, y, width, height } = slot.getBoundingClientRect();
                const spot = [x + width / 2, y + height / 2];
                // A card that has just come under the last click is covered for a moment.
                while (document.elementFromPoint(...spot)?.matches("tap-shield"))
                    await new Promise((resolve) => setTimeout(resolve, 20));
                return spot;
            }""",
            name,
        )

    async def play(self, line, by=None):
        moves = int(await self.board.get_attribute("data-moves"))
        for count, move in enumerate(line, start=moves + 1):
            await (by or self.clicking)(
                *(["stock"] if move in ("draw", "recycle") else move.split("+"))
            )
            await self.has_moves(count)

    async def reach(self, slot, key):
        for _ in range(12):
            if await self.page.evaluate(FOCUSED) == slot:
                return
            await self.page.keyboard.press(key)
        raise AssertionError(f"{key} never reaches {slot}")

    async def typing(self, *slots):
        for slot in slots:
            if slot != "stock":
                await self.reach(slot, "ArrowRight")
            await self.page.keyboard.press("d" if slot == "stock" else "Enter")

    # Each goes by coordinates, so a slot that is covered or off the screen is missed.

    async def clicking(self, *slots):
        for slot in slots:
            await self.page.mouse.click(*await self.centre(slot))

    async def tapping(self, *slots):
        for slot in slots:
            await self.page.touchscreen.tap(*await self.centre(slot))

    async def dragging(self, first, second=None):
        await self.page.mouse.move(*await self.centre(first))
        await self.page.mouse.down()
        if second:
            await self.page.mouse.move(*await self.centre(second), steps=3)
        await self.page.mouse.up()

    async def touch_dragging(self, first, second=None):
        (x, y), (to_x, to_y) = await self.centre(first), await self.centre(second or first)
        await self.touch("touchStart", (x, y))
        for part in (0.4, 0.8, 1) if second else ():
            await self.touch("touchMove", (x + (to_x - x) * part, y + (to_y - y) * part))
        await self.touch("touchEnd")

    async def touch(self, kind, *points):
        fingers = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(points)]
        await self.devtools("Input.dispatchTouchEvent", type=kind, touchPoints=fingers)

    async def devtools(self, method, **parameters):
        if not self._devtools:
            self._devtools = await self.page.context.new_cdp_session(self.page)
            self._alterations.push_async_callback(self._devtools.detach)
        return await self._devtools.send(method, parameters)
