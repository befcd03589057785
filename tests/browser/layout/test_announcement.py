import asyncio
from contextlib import asynccontextmanager

import pytest

from pyramide_site.models import Announcement
from storage.threads import in_thread
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

LONGEST_ANNOUNCEMENT = (
    "Siden er lukket på søndag mellem klokken 22 og 23, mens vi flytter til en ny server. "
    "Dine spil og resultater er gemt nu."
)

# How far the announcement's text sticks out of its bar, and the board out of the window.
OVERFLOWS = """() => {
    const bar = document.querySelector(".announcement");
    const { bottom } = document.getElementById("board").getBoundingClientRect();
    return [bar.scrollHeight - bar.clientHeight, Math.round(bottom - innerHeight)];
}"""


async def test_the_longest_announcement_fits_beside_a_whole_board(survey, bot, new_bot):
    table, page = survey.table, survey.page
    async with announcing(await asyncio.to_thread(new_bot), LONGEST_ANNOUNCEMENT):
        await survey.visit("/daily/", "/leaderboard/")
        await table.open("/")
        await survey.look()
        await survey.look_for_sections()
        async for size in survey.at_each_size():
            assert await page.evaluate(OVERFLOWS) == [0, 0], size
        await table.deal_and_reach(QUICK, QUICK_LINE, bot)
        await survey.look("won")
        await survey.visit(f"{page.url}review/")
        await table.make_room("quick-race")
        await table.action("computer").click()
        await table.has("status", "playing")
        await table.connected()
        await survey.look("racing")


@asynccontextmanager
async def announcing(bot, text):
    """Waits for the server both ways, since the next test shares it."""

    def is_shown():
        return text in bot.get("/settings/").text

    await in_thread(Announcement.objects.create, text=text)
    try:
        await asyncio.to_thread(eventually, is_shown)
        yield
    finally:
        await in_thread(Announcement.objects.all().delete)
        await asyncio.to_thread(eventually, lambda: not is_shown())
