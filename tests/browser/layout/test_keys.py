import pytest
from playwright.async_api import expect

from players.keys.models import Passkey
from players.models import Player
from storage.threads import in_thread

pytestmark = pytest.mark.slow


def store_passkeys():
    same = {"player": Player.objects.get(), "name": "Windows · Samsung Internet"}
    Passkey.objects.create(credential_id="1", host="localhost", used_at="2026-06-10 12:00Z", **same)
    return Passkey.objects.create(credential_id="2", is_waiting=True, **same).pk


async def test_passkeys_and_the_recovery_code_fit(survey, site):
    table, page, origin = survey.table, survey.page, f"http://localhost:{site.port}"
    await survey.visit(f"{origin}/accounts/login/", f"{origin}/me/devices/recovery-code/", axe=True)
    await table.follow(table.action("make-recovery-code"), "Enter")
    await survey.look("with a code", axe=True)
    waiting = await in_thread(store_passkeys)
    await survey.visit(f"{origin}/me/devices/", axe=True)
    await survey.visit(f"{origin}/me/devices/passkeys/{waiting}/let-in/", "/accounts/recover/")
    await page.fill("[name=code]", "A")
    await table.follow(table.action("recover"), "Enter")
    await survey.look("mistyped", axe=True)

    await table.run_first("delete window.PublicKeyCredential")
    await page.context.clear_cookies()
    await survey.visit(f"{origin}/me/devices/")
    await expect(table.action("save-passkey")).to_be_hidden()
    await expect(table.action("recovery-code")).to_have_class("button")
