import re

import pytest

from players.keys.models import RecoveryCode
from realtime import limits
from tests.support.authenticator import Authenticator
from tests.support.bot import PASSWORD
from tests.support.forms import NEW_PASSWORD, everything_stored
from tests.support.markup import text_of
from tests.support.visitors import Visitor

MAKE, RECOVER = "/me/devices/recovery-code/", "/accounts/recover/"


def made_by(browser, **fields):
    page = browser.post(MAKE, fields, follow=True)
    assert "no-store" in page["Cache-Control"]
    shown = re.search("data-recovery-code.*?>(.*?)</p>", page.text)[1]
    code = re.sub("<.*?>", "", shown)
    assert code not in page.text  # Not in a notice as well.
    return code


def tried(code, browser=None, **fields):
    return text_of((browser or Visitor()).post(RECOVER, {"code": code, **fields}).text)


def opened_by(code):
    tried(code, browser := Visitor())
    return browser.player


def test_a_code_is_shown_once_stored_nowhere_and_works_again_as_people_type_it(guest):
    code = made_by(guest)
    assert re.fullmatch(r"(\w{4}-){5}\w{4}", code)
    assert code[:14] not in guest.page(MAKE) + guest.page("/me/devices/")
    kept = str(everything_stored()).replace("-", "")
    assert code.replace("-", "") not in kept
    assert RecoveryCode.objects.get().digest not in str(guest.download())
    sloppy = " " + code.lower().replace("-", " – ").replace("0", "o").replace("1", "l")
    assert opened_by(code) == opened_by(sloppy) == guest.player


def test_a_short_a_mistyped_and_a_replaced_code_each_say_which(guest, monkeypatch):
    monkeypatch.setattr("players.keys.codes.secrets.choice", lambda _: "A")
    old = made_by(guest)
    monkeypatch.undo()
    new = made_by(guest)
    assert "24 letters and digits, and that has 23" in tried(new[1:])
    assert "mistyped" in tried("B" + old[1:])
    assert "no longer works" in tried(old)
    assert (opened_by(old), opened_by(new)) == (None, guest.player)


def test_guessing_is_limited(guest, settings):
    code, guesser = made_by(guest), Visitor()
    settings.LIMITS = {"WRONG_RECOVERY_CODES": 2}
    token = limits.address.set("192.0.2.1")
    try:
        statuses = [guesser.post(RECOVER, {"code": "A" * 24}).status_code for _ in range(2)]
        statuses.append(Visitor().post(RECOVER, {"code": code}).status_code)
    finally:
        limits.address.reset(token)
    assert statuses == [200, 200, 429]


def test_an_account_gives_its_password_for_a_code_which_resets_it_without_mail(guest):
    guest.with_account("Inge")
    assert "That is not your password" in guest.post(MAKE, {"password": "forkert"}).text
    assert not RecoveryCode.objects.exists()
    code, phone = made_by(guest, password=PASSWORD), Visitor()
    assert RECOVER in phone.page("/accounts/password/reset/")
    assert "The code is for the account Inge" in tried(code, phone)
    assert "too short" in tried(code, phone, password1="kort", password2="kort")
    assert "differ" in tried(code, phone, **NEW_PASSWORD | {"password2": "et andet"})
    assert (phone.player, guest.player.name) == (None, "Inge")

    tried(code, phone, **NEW_PASSWORD)
    assert "The password was changed" in guest.reads("/me/")
    assert (phone.player.name, guest.player) == ("Inge", None)
    assert Visitor().log_in("Inge", NEW_PASSWORD["password1"]).status_code == 302
    tried(code, phone, password1=PASSWORD, password2=PASSWORD)  # Also while logged in.
    assert phone.player.check_password(PASSWORD)


@pytest.mark.parametrize("has_passkey", [True, False])
def test_a_reset_by_code_warns_of_a_passkey_that_still_opens_the_account(guest, has_passkey):
    code, phone = made_by(guest.with_account("Inge"), password=PASSWORD), Visitor()
    if has_passkey:
        Authenticator().saved_by(guest)
    tried(code, phone, **NEW_PASSWORD)
    assert ("doesn’t stop your passkeys" in phone.reads("/me/")) == has_passkey


def test_an_account_is_never_merged_by_a_code(guest):
    other = Visitor().with_account("Inge")
    assert "Log out of Inge first" in tried(made_by(guest), other)
    assert other.player != guest.player


@pytest.mark.parametrize("signs_up", [True, False])
def test_a_guests_code_follows_a_sign_up_but_opens_no_earlier_account(guest, signs_up):
    code = made_by(guest)
    if signs_up:
        guest.sign_up("Inge")
    else:
        Visitor().sign_up("Inge")
        guest.log_in("Inge")
        assert "no longer works" in guest.reads("/me/")
    assert ("for the account Inge" if signs_up else "no longer works") in tried(code)
