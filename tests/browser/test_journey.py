import asyncio

import pytest
from playwright.async_api import expect

from players.models import Player
from storage.threads import in_thread
from tests.browser.axe import audit
from tests.support.journey import FACE_DOWN_PUZZLE, STEPS, reach

TABLET = (820, 1180)


def stars_of(table, number):
    return table.page.locator(f'[data-step="{number}"]').get_attribute("data-stars")


async def has_won(table, stars):
    await expect(table.page.locator("[data-stars-won]")).to_have_attribute("data-stars-won", stars)


async def arrive(table, number):
    await table.page.wait_for_url(f"/journey/{number}/")
    await table.connected()


async def begin_and_end(table, number, by, bot):
    """Plays a step's line. The bot plays the middle of a long one."""
    line = STEPS[number].line.split()
    if len(line) > 6:
        await table.play(line[:3], by)
        await table.have_played(await table.board.get_attribute("data-socket"), line[3:-2], bot)
        await table.has_moves(len(line) - 2)
        line = line[-2:]
    await table.play(line, by)


@pytest.mark.slow
async def test_a_guest_plays_each_kind_signs_up_and_finds_the_stars_on_another_device(
    new_table, bot
):
    tablet = await new_table(TABLET, has_touch=True, is_mobile=True)
    await tablet.open("/")
    await tablet.page.get_by_role("link", name="Rejsen", exact=True).tap()
    await tablet.page.locator('[data-step="1"]').tap()
    assert len({STEPS[number].kind for number in (1, 2, 3, 4)}) == 4
    for number in (1, 2, 3, 4):
        await arrive(tablet, number)
        await begin_and_end(tablet, number, tablet.tapping, bot)
        await has_won(tablet, "3")
        await tablet.action("next-step").tap()

    await arrive(tablet, 5)
    await begin_and_end(tablet, 5, tablet.typing, bot)
    await has_won(tablet, "3")
    await expect(tablet.page.locator("#panel [data-focus]")).to_be_focused()
    await tablet.page.keyboard.press("Tab")
    await tablet.page.keyboard.press("Enter")
    await arrive(tablet, 6)

    await tablet.page.goto("/accounts/signup/?next=/journey/")
    await tablet.enter_account("Mormor", signing_up=True)
    phone = await new_table((390, 844))
    await phone.page.goto("/accounts/login/?next=/journey/")
    await phone.enter_account("Mormor", signing_up=False)
    assert [await stars_of(phone, number) for number in range(1, 7)] == list("333330")


async def test_a_win_by_hints_gives_one_star_which_the_map_has_after_back(table, bot):
    await table.post("/journey/1/pass-over/")
    await in_thread(lambda: reach(Player.objects.get(), 3))
    await table.page.goto("/journey/")
    await expect(table.page.locator("[autofocus]")).to_be_focused()
    await table.page.keyboard.press("Enter")
    await arrive(table, 3)
    await table.win_by_hints(bot)
    await has_won(table, "1")
    await table.page.reload()
    await has_won(table, "1")
    await table.page.go_back()
    await expect(table.page.locator('[data-step="3"]')).to_have_attribute("data-stars", "1")


@pytest.mark.slow
@pytest.mark.parametrize(("locale", "theme"), [("da", "light"), ("en", "dark")])
async def test_the_map_and_a_puzzle_pass_axe(new_table, bot, locale, theme):
    table = await new_table((320, 568), locale=locale, color_scheme=theme)
    await table.open("/journey/1/")
    await in_thread(lambda: reach(Player.objects.get(), 30, stars=2))
    await table.page.goto("/journey/")
    await table.action("pass-over").click()
    await arrive(table, 31)
    await table.page.goto("/journey/")
    await audit(table)
    await table.page.locator(".journey summary").click()
    await audit(table)
    await table.open(f"/journey/{FACE_DOWN_PUZZLE.number}/")
    await audit(table)
    await begin_and_end(table, FACE_DOWN_PUZZLE.number, table.clicking, bot)
    await has_won(table, "3")
    await audit(table)


async def test_the_map_is_light_and_opens_where_the_player_is(new_table, bot):
    await asyncio.to_thread(bot.post, "/journey/1/pass-over/")
    await in_thread(lambda: reach(Player.objects.get(), 188, stars=3))
    table, requests = await new_table((320, 568), cached=False), []
    guest = {"name": "guest", "value": bot.cookie("guest"), "url": bot.server.url}
    await table.page.context.add_cookies([guest])
    table.page.on("request", lambda request: requests.append(request))
    await table.page.goto("/journey/", wait_until="networkidle")
    await expect(table.page.locator('[data-step="188"]')).to_be_in_viewport(ratio=1)
    sizes = await asyncio.gather(*(request.sizes() for request in requests))
    sent = sum(each["responseBodySize"] + each["responseHeadersSize"] for each in sizes)
    assert 20_000 < sent <= 100_000
