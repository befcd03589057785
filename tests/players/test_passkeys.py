import json
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command

from players.keys.models import Passkey, SpentChallenge
from players.models import Player
from tests.support.authenticator import SAVE, USE, Authenticator
from tests.support.bot import PASSWORD
from tests.support.forms import NEW_PASSWORD, everything_stored
from tests.support.markup import text_of
from tests.support.visitors import Visitor, said_by

UNCHECKED = "That passkey could not be checked, so nothing changed."


@pytest.fixture
def passkey(guest, clock):
    return Authenticator().saved_by(guest)


def told(browser, path, fields):
    browser.cookies.pop("messages", None)
    return said_by(browser.post(path, fields))


def opened_by(passkey):
    (browser := Visitor()).post(USE, passkey.assertion(browser))
    return browser.player


def test_a_passkey_brings_a_guest_back_with_what_the_new_browser_had(guest, passkey):
    (phone := Visitor()).make_club("Søstrene")
    answer = phone.post(USE, passkey.assertion(phone) | {"next": "/clubs/"})
    assert (answer.url, phone.player) == ("/clubs/", guest.player)
    assert "Søstrene" in guest.reads("/clubs/")
    assert opened_by(passkey) == guest.player == Player.objects.get()
    exported, stored = guest.download(), Passkey.objects.get()
    assert exported["passkeys"][0]["used_at"]
    secrets = (stored.credential_id, stored.public_key, stored.user_handle)
    assert not any(each in json.dumps(exported) for each in secrets)


def test_asking_for_a_challenge_stores_nothing_and_names_nobody(guest):
    before = everything_stored()
    first, second = (guest.get(f"{SAVE}options/").json() for _ in range(2))
    assert first["authenticatorSelection"]["residentKey"] == "required"
    assert first["user"]["id"] != second["user"]["id"]
    assert guest.get(f"{USE}options/").json()["allowCredentials"] == []
    assert everything_stored() == before


@pytest.mark.postgres
def test_an_answer_is_good_once_in_one_browser_for_five_minutes(guest, passkey, clock):
    phone, other = Visitor(), Visitor()
    cookie, fields = phone.cookies["guest"].value, passkey.assertion(phone)
    assert told(other, USE, fields) == UNCHECKED
    assert "Welcome back" in told(phone, USE, fields)
    other.cookies["guest"] = cookie
    devices = everything_stored()["Device"]
    assert "has been used" in told(other, USE, fields)
    assert everything_stored()["Device"] == devices

    fields = passkey.assertion(slow := Visitor())
    clock.shift(timedelta(seconds=301))
    assert "took too long" in told(slow, USE, fields)
    assert slow.player is None
    clock.shift(timedelta(days=1))
    assert (opened_by(passkey), SpentChallenge.objects.count()) == (guest.player, 1)


def test_a_passkey_for_another_origin_gets_nowhere(guest, passkey):
    other = Visitor()
    for origin in ("https://kabale.example", "http://testserver:8001", "https://testserver"):
        assert told(other, USE, passkey.assertion(other, origin)) == UNCHECKED
        assert told(other, SAVE, Authenticator().creation(other, origin)) == UNCHECKED
    passkey.host = "kabale.example"
    assert told(other, USE, passkey.assertion(other)) == UNCHECKED
    assert (other.player, Passkey.objects.count()) == (None, 1)


def test_a_faulty_answer_is_refused_in_words(guest, passkey):
    other = Visitor()
    sound = json.loads(passkey.assertion(other)["credential"])
    signature = json.loads(passkey.assertion(other)["credential"])["response"]["signature"]
    changes = [{"signature": signature}, {"authenticatorData": "AA"}, {"clientDataJSON": "W10"}]
    faulty = [json.dumps(sound | {"response": sound["response"] | each}) for each in changes]
    for text in ("", "[]", "{}", "\0", "[" * 5000, *faulty):
        assert {told(other, path, {"credential": text}) for path in (SAVE, USE)} == {UNCHECKED}
    passkey.user_handle = "AAAA"
    assert "doesn’t know that passkey" in told(other, USE, passkey.assertion(other))
    assert other.player is None


@pytest.mark.postgres
def test_nobody_takes_over_a_passkey_by_saving_it_again(guest, passkey):
    other = Visitor()
    assert "saved already" in told(other, SAVE, passkey.creation(other))
    assert Passkey.objects.get().player == guest.player


def test_a_full_list_is_refused_before_the_prompt(guest, passkey, settings):
    fields = Authenticator().creation(guest)
    settings.LIMITS = {"PASSKEYS_PER_PLAYER": 1}
    assert "Remove one first" in guest.get(f"{SAVE}options/").json()["refusal"]
    assert guest.post(SAVE, fields).status_code == 429


def test_only_its_player_removes_a_passkey(guest, passkey):
    address = f"{SAVE}{Passkey.objects.get().pk}/remove/"
    Authenticator().saved_by(other := Visitor())
    assert other.post(address).status_code == 409
    assert "Remove the passkey" in guest.reads(address)
    assert opened_by(passkey) == guest.player
    guest.post(address)
    assert "data-passkey>" not in guest.page("/me/devices/")
    assert opened_by(passkey) is None


def test_a_passkey_follows_a_sign_up_and_outlasts_a_new_password(guest, passkey):
    guest.sign_up("Inge")
    guest.post("/accounts/password/change/", {"oldpassword": PASSWORD, **NEW_PASSWORD})
    assert "doesn’t stop your passkeys" in guest.reads("/me/")
    assert opened_by(passkey).username == "inge"


@pytest.mark.parametrize("has_account", [True, False])
def test_a_merged_guests_passkey_waits_until_it_is_let_in(guest, passkey, has_account):
    parent = Visitor().with_account("Mor") if has_account else Visitor()
    guest.post(USE, Authenticator().saved_by(parent).assertion(guest))
    assert "opens nothing until you let it in" in parent.reads("/me/devices/")
    child = Visitor()
    assert "must first let it in" in told(child, USE, passkey.assertion(child))
    assert child.player is None
    parent.post(f"{SAVE}{Passkey.objects.get(is_waiting=True).pk}/let-in/")
    assert opened_by(passkey) == parent.player


def test_an_account_is_never_merged_by_a_passkey(guest, passkey):
    other = Visitor().with_account("Inge")
    assert "Inge" in text_of(other.post(USE, passkey.assertion(other), follow=True).text)
    assert (other.player.name, Player.objects.count()) == ("Inge", 2)
    assert Passkey.objects.get().used_at is None


def test_prune_keeps_a_guest_who_can_come_back(guest, passkey, clock):
    Visitor().post("/me/devices/recovery-code/")
    Visitor().post("/privacy/listing/")
    Player.objects.update(last_seen="2020-01-01")
    call_command("prune", stdout=(said := StringIO()))
    assert "Deleting 1 guests" in said.getvalue()
    assert opened_by(passkey) == guest.player


@pytest.mark.parametrize(
    ("host", "secure", "reason"),
    [
        ("localhost:8000", False, ""),
        ("kabale.example", True, ""),
        ("kabale.example", False, "without HTTPS"),
        ("127.0.0.1:8000", False, "by an IP address"),
        ("[::1]", True, "by an IP address"),
    ],
)
def test_the_pages_say_why_passkeys_cannot_work(guest, settings, host, secure, reason):
    settings.ALLOWED_HOSTS = ["*"]
    for path in ("/me/devices/", "/accounts/login/"):
        page = guest.get(path, secure=secure, headers={"host": host}).text
        assert reason in page
        assert ("data-passkey-options" in page) == (not reason)
        assert "recovery-code" in page
