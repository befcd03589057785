"""A guest loses every cookie, and comes back by a passkey or a recovery code."""

import re
from datetime import timedelta

from playwright.async_api import expect

from leaderboard.dailies import days
from players.models import Player
from storage.threads import in_thread
from tests.profiles.test_earning_trophies import store_daily_wins
from tests.support.journey import reach, stars_on

AUTHENTICATOR = {
    "protocol": "ctap2",
    "transport": "internal",
    "hasResidentKey": True,
    "hasUserVerification": True,
    "isUserVerified": True,
}


def play_for_a_while():
    player = Player.objects.get()
    # Today's too, so that the streak is the same if midnight passes.
    store_daily_wins(player, days.today() - timedelta(days=3), 4)
    reach(player, 3, stars=2)


async def begin(table):
    await table.have_club("Søstrene", "Mette")
    await in_thread(play_for_a_while)
    await table.page.goto("/me/devices/")


async def owned(table):
    """The streak, the second step's stars and the club."""
    paths = ("/journey/", "/clubs/")
    journey, clubs = [await (await table.page.request.get(path)).text() for path in paths]
    return streak_in(clubs), stars_on(journey).get(2), "Søstrene" in clubs


def streak_in(page):
    return int(re.search(r"days-in-a-row.*<b>(\d+)</b>", page)[1])


async def lose_every_cookie(table):
    await table.page.context.clear_cookies()
    await table.page.goto("/accounts/login/?next=/settings/")
    assert streak_in(await table.page.content()) == 0


async def test_by_a_passkey_and_a_cancelled_prompt_loses_nothing(new_table, site):
    table = await new_table(base_url=f"http://localhost:{site.port}")
    page, status = table.page, table.page.locator("#passkey-status")
    await table.devtools("WebAuthn.enable")
    key = await table.devtools("WebAuthn.addVirtualAuthenticator", options=AUTHENTICATOR)

    async def cancel_and_then_press(action, words):
        await table.devtools("WebAuthn.setUserVerified", **key, isUserVerified=False)
        await table.action(action).click()
        await expect(status).to_contain_text(words)
        await table.devtools("WebAuthn.setUserVerified", **key, isUserVerified=True)
        await table.follow(table.action(action), "Enter")

    await begin(table)
    await cancel_and_then_press("save-passkey", "Der blev ikke gemt")
    await expect(page.locator("[data-passkey]")).to_have_count(1)
    await table.action("save-passkey").press("Enter")
    await expect(status).to_contain_text("har allerede")

    await lose_every_cookie(table)
    await page.fill("[name=login]", "Mette")
    async with page.expect_request("**/accounts/passkey/") as sent:
        await cancel_and_then_press("use-passkey", "Der blev ikke valgt")
    assert page.url.endswith("/settings/")
    assert await owned(table) == (4, 2, True)

    await lose_every_cookie(table)
    replayed = (await sent.value).post_data_json["credential"]
    answer = await (await table.post("/accounts/passkey/", credential=replayed)).text()
    assert ("kunne ikke bekræftes" in answer, streak_in(answer)) == (True, 0)

    await page.goto(f"http://other.localhost:{site.port}/accounts/login/")
    await table.action("use-passkey").press("Enter")
    await expect(status).to_contain_text("Der blev ikke valgt")


async def test_by_a_recovery_code_where_passkeys_cannot_work(table):
    page = table.page
    await begin(table)
    await expect(page.locator("main")).to_contain_text("IP-adresse")
    await table.follow(table.action("recovery-code"))
    await table.follow(table.action("make-recovery-code"), "Enter")
    code = await page.locator("[data-recovery-code]").inner_text()

    await lose_every_cookie(table)
    await table.follow(table.action("use-recovery-code"), "Enter")
    await page.fill("[name=code]", code)
    await table.follow(table.action("recover"), "Enter")
    assert page.url.endswith("/settings/")
    assert await owned(table) == (4, 2, True)
