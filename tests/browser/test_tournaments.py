import asyncio
from pathlib import Path

import pytest
from playwright.async_api import expect

from game.models import Game
from races.models import Race
from races.tournaments.models import Tournament
from storage.threads import in_thread
from tests.browser.axe import audit
from tests.browser.fit import box_of, faults_of
from tests.browser.test_races import everybody, fits, is_racing
from tests.support.races import shortest_win
from tests.support.tournaments import play_part_of_a_round, seat_a_crowd, table_in_csv
from tests.support.visitors import play

pytestmark = pytest.mark.slow

PROJECTORS = [(1920, 1080), (1280, 720)]
TABLE = """rows => rows.map((row) =>
    [+row.dataset.rank, row.querySelector(".name").firstChild.data.trim(), +row.dataset.points])"""
# As a share of the window's height, which is what decides how far away it can be read.
# These two find their elements themselves, since a push could replace what a locator had found.
SMALLEST_TEXT = """(which) => Math.min(...[...document.querySelectorAll(which)].map((each) =>
    parseFloat(getComputedStyle(each).fontSize))) / innerHeight"""
OUT_OF_SIGHT = """(which) => [...document.querySelectorAll(which)].filter((each) => {
    const { x, y, width, height } = each.getBoundingClientRect();
    return !each.contains(document.elementFromPoint(x + width / 2, y + height - 2));
}).length"""
IN_SIGHT = """() => [...document.querySelectorAll(".podium li")]
    .filter((step) => getComputedStyle(step.firstChild).opacity === "1")
    .map((step) => step.dataset.place)"""
STOP_THE_REVEAL_AND_PUSH = """(ms) => {
    const region = document.getElementById("screen-main");
    const [reveal] = region.getAnimations();
    reveal.pause();
    reveal.currentTime = ms;
    region.innerHTML = region.innerHTML;
}"""


async def new_tournament(screen, **settings):
    """Returns the players' address."""
    await screen.page.goto("/race/")
    await screen.action("create-tournament").dblclick(delay=50)
    await expect(screen.action("host")).to_be_visible()
    await screen.follow(screen.action("host"))
    for name, value in settings.items():
        await screen.page.fill(f"[name={name}]", str(value))
    await screen.follow(screen.action("save"))
    await screen.follow(screen.page.locator("#to-screen"))
    return await screen.page.locator("[data-invite]").get_attribute("href")


async def join(phone, address, name):
    await phone.page.goto(address)
    await phone.page.fill("[name=nickname]", name)
    await phone.action("join").tap()
    await expect(phone.page.locator("[data-member]")).to_contain_text(name)


async def win(phone, line, made=0):
    """The last move is by touch. The others are stored, which spares every page their pushes."""
    key = (await phone.board.get_attribute("data-socket")).split("/")[-2]
    await in_thread(lambda: play(Game.objects.get(key=key), *line[made:-1]))
    await phone.page.reload()
    await is_racing(phone)
    await phone.has_moves(len(line) - 1)
    await phone.play(line[-1:], phone.tapping)


async def winning_line():
    return await in_thread(lambda: shortest_win(Race.objects.latest("pk").deal))


async def test_a_screen_and_four_phones_play_two_rounds_and_see_one_table(new_table):
    screen = await new_table()
    phones = [await new_table((320, 568), has_touch=True, is_mobile=True) for _ in range(4)]
    ann, bo, søren, late = phones
    address = await new_tournament(screen, name="Frokost", round_count=2)
    for phone, name in zip(phones, ("Ann", "=Bo", "Søren"), strict=False):
        await join(phone, address, name)
    await expect(screen.page.locator("[data-member]")).to_have_text(["Ann", "=Bo", "Søren"])
    await audit(screen)
    await screen.action("start").dblclick(delay=100)
    await everybody(phones[:3], is_racing)
    assert await everybody(phones[:3], fits) == [True] * 3
    assert (await box_of(ann.page, "#board [data-slot=p21]"))["width"] > 40

    await join(late, address, "Åse")
    line = await winning_line()
    await bo.play(line[:2], bo.tapping)
    await expect(screen.page.locator("[data-rival][data-moves='2']")).to_have_text("=Bo")
    before = await bo.cards()
    await bo.page.reload()
    await is_racing(bo)
    assert await bo.cards() == before
    await win(ann, line)
    await expect(screen.page.locator("[data-rank='1']")).to_contain_text("Ann")
    await expect(søren.page.locator("[data-place]")).to_contain_text("af 3")
    await audit(screen)
    await audit(søren)
    await win(bo, line, made=2)
    await win(søren, line)
    await expect(screen.page.locator("[data-points]")).to_have_count(3)
    await expect(late.page.locator("#room-table > *")).to_have_count(0)

    await screen.action("start").click()
    await everybody(phones, is_racing)
    line = await winning_line()
    for phone in (late, søren, ann):
        await win(phone, line)
    button = await box_of(screen.page, "#ask-to-end")
    await screen.page.locator("#ask-to-end").click()
    assert await box_of(screen.page, "#ask-to-end") == button  # For a double click.
    await screen.action("end-round").click()

    final = [[1, "Ann", 23], [2, "Søren", 22], [3, "Åse", 13], [4, "=Bo", 11]]
    for table in (screen, *phones):
        await expect(table.page.locator(".podium")).to_be_visible()
        await expect(table.page.locator("[data-rank]")).to_have_count(len(final))
        assert await table.page.locator("[data-rank]").evaluate_all(TABLE) == final
    await audit(screen)
    await screen.follow(screen.page.locator("#result-link"))
    assert await screen.page.locator("[data-rank]").evaluate_all(TABLE) == final
    await audit(screen)
    async with screen.page.expect_download() as download:
        await screen.action("csv").click()
    file = await asyncio.to_thread(Path(await (await download.value).path()).read_bytes)
    assert [[at, name.lstrip("'"), points] for at, name, points in table_in_csv(file)] == final


@pytest.mark.parametrize(("count", "locale"), [(4, "en-GB"), (100, "da-DK")])
async def test_the_screen_fits_and_reads_from_the_back(new_table, count, locale):
    screen = await new_table(locale=locale)
    page = screen.page

    async def check(everybody, large):
        await expect(page.locator(everybody).first).to_be_visible()
        for size in PROJECTORS:
            await page.set_viewport_size({"width": size[0], "height": size[1]})
            assert await fits(screen)
            assert await page.evaluate(OUT_OF_SIGHT, everybody) == 0
            assert 1 / 30 < await page.evaluate(SMALLEST_TEXT, large) < 1
        assert await faults_of(page, [(320, 568), (1280, 720)]) == []
        await page.set_viewport_size({"width": 1280, "height": 720})

    await screen.make_room("create-tournament")
    await in_thread(Tournament.objects.update, name="W" * 40, round_count=2)
    await in_thread(seat_a_crowd, count)
    await page.reload()
    await expect(page.locator("[data-member]")).to_have_count(count)
    await check("[data-member]", "[data-code], [data-invite] span")
    for number in (1, 2):
        await screen.action("start").click()
        await expect(page.locator("[data-rival]")).to_have_count(count)
        await expect(page.locator("#room-countdown")).to_be_empty()
        await in_thread(play_part_of_a_round, number)
        await expect(page.locator("[data-rank='1']")).to_be_visible()
        await check("[data-rival], [data-leader]", "[data-leader] .name, .timer b")
        await page.locator("#ask-to-end").click()
        await screen.action("end-round").click()
        await expect(page.locator("[data-points]")).to_have_count(count)
        lines = "[data-points]" if number == 1 else ".top [data-points]"
        await check(lines, ".lines .name, .podium span:not(.mark)")
    assert await page.evaluate(IN_SIGHT) == ["1", "2", "3"]
    await page.emulate_media(reduced_motion="no-preference")
    for ms, places in ((0, []), (1500, ["3"]), (3000, ["2", "3"]), (5000, ["1", "2", "3"])):
        await page.evaluate(STOP_THE_REVEAL_AND_PUSH, ms)
        assert await page.evaluate(IN_SIGHT) == places
