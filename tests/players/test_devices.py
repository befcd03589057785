from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace

import pytest
from asgiref.sync import async_to_sync
from channels.testing import WebsocketCommunicator
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.test import RequestFactory

from players import sockets
from players.devices import browsers, links
from players.models import Device, DeviceLink, Player, device_left
from players.visitors import GUEST_COOKIE, visitor_with
from profiles.accounts import becoming
from realtime import limits
from realtime.consumer import Close
from realtime.hub import MISSED, hub
from storage.threads import in_thread
from tests.support.bot import PASSWORD
from tests.support.deals import QUICK
from tests.support.forms import NEW_PASSWORD
from tests.support.markup import text_of
from tests.support.visitors import Visitor, said_by

LIST = "/me/devices/"
IPHONE = (
    "Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) AppleWebKit/605.1.15 "
    "(KHTML, like Gecko) Version/18.1 Mobile/15E148 Safari/604.1"
)
FIREFOX = "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:140.0) Gecko/20100101 Firefox/140.0"


def code_in(link):
    return links.code_of(link.split("/")[-2])


def address_of(visitor, action):
    return f"{LIST}{Device.objects.get(key=visitor._visitor().guest_key).pk}/{action}/"


@pytest.fixture
def left():
    keys = []

    def note(key, **_signal):
        keys.append(key)

    device_left.connect(note)
    yield keys
    device_left.disconnect(note)


def test_a_link_asks_first_takes_the_games_along_and_works_once(guest):
    link, phone, late = guest.device_link(), Visitor(), Visitor()
    game = phone.game_at(f"/play/?deal={QUICK}")
    assert late.head(link).status_code == 200
    page = phone.reads(link)
    assert f"Play as {guest.player.name} on this device?" in page
    assert f"played here as {phone.player.name} move" in page
    assert "already plays as" in said_by(guest.post(link))
    assert Player.objects.count() == 2

    assert phone.post(link).url == "/"
    assert phone.player == guest.player == Player.objects.get(games=game)
    assert phone._visitor().identity == guest._visitor().identity
    assert phone.cookies[GUEST_COOKIE].value != guest.cookies[GUEST_COOKIE].value
    refused = late.post(link)
    assert (refused.status_code, "has been used" in refused.text, late.player) == (410, True, None)
    stored = str([*DeviceLink.objects.values(), *Device.objects.values(), guest.download()])
    for secret in (link.split("/")[-2], code_in(link), phone.cookies[GUEST_COOKIE].value):
        assert secret not in stored


def test_a_guest_with_one_device_has_no_row_and_is_found_in_one_query(
    guest, django_assert_num_queries
):
    guest.post("/privacy/listing/")
    assert guest.page(LIST).count("data-device=") == 1
    assert not Device.objects.exists()
    for visitor in (guest, Visitor()):
        with django_assert_num_queries(1):
            assert visitor._visitor().identity


@pytest.mark.parametrize("typed", ["b0d1-23xz", " BOD I23 XZ", "bødl–23xz"])
def test_a_code_is_read_as_people_type_it(typed):
    assert links.read(typed) == "B0D123XZ"


def test_a_mistyped_replaced_or_expired_code_says_which(guest, clock):
    replaced, link, phone = guest.device_link(), guest.device_link(), Visitor()

    def typing(code):
        return text_of(phone.get("/device/", {"code": code}, follow=True).text)

    assert "eight letters and digits" in typing("abc")
    assert "no such code" in typing("AAAA-AAAA")
    assert "has expired" in typing(code_in(replaced))
    assert "Play as" in typing(f"https://kabale.example{link}")
    clock.shift(timedelta(minutes=9))
    assert "Play as" in typing(code_in(link).lower())
    clock.shift(timedelta(seconds=61))
    assert "has expired" in typing(code_in(link))
    assert (phone.post(link).status_code, phone.player) == (410, None)
    clock.shift(timedelta(days=8))
    call_command("prune")
    assert not DeviceLink.objects.exists()


@pytest.mark.parametrize("limit", ["WRONG_DEVICE_CODES", "WRONG_DEVICE_CODES_IN_ALL"])
def test_guessing_codes_is_limited_and_the_link_still_works(guest, settings, limit):
    settings.LIMITS, link = {limit: 2}, guest.device_link()
    tried = ["AAAAAAAA", "AAAAAAAB", code_in(link)]
    token = limits.address.set("192.0.2.1")
    try:
        assert [Visitor().get(f"/device/{code}/").status_code for code in tried] == [404, 404, 429]
        assert Visitor().post(link).status_code == 302
    finally:
        limits.address.reset(token)


def test_a_browser_that_is_logged_in_is_never_merged(guest):
    link, inge = guest.device_link(), Visitor().with_account("Inge")
    refused = inge.post(link)
    assert (refused.status_code, "logged in as Inge" in refused.text) == (409, True)
    assert (inge.player.name, DeviceLink.objects.get().is_open) == ("Inge", True)


@pytest.mark.postgres
@pytest.mark.parametrize("is_account", [False, True])
@pytest.mark.parametrize("first_goes", [False, True])
def test_any_device_can_be_shut_out_alone(guest, left, is_account, first_goes):
    if is_account:
        guest.with_account("Inge")
    phone = guest.another_device()
    gone, stays = (guest, phone) if first_goes else (phone, guest)
    player, link, key = stays.player, gone.device_link(), gone._visitor().guest_key
    cookies = {name: each.value for name, each in gone.cookies.items()}
    address = address_of(gone, "shut-out")
    assert Visitor().post(address).status_code == 404
    assert "only be shut out from another" in said_by(gone.post(address))
    assert "Shut out Unknown browser?" in stays.reads(address)
    stays.post(address)

    assert visitor_with(cookies) is None
    assert (left, Visitor().post(link).status_code) == ([key], 410)
    page = gone.reads("/me/")
    assert ("was shut out" in page, player.name in page, gone.player) == (True, False, None)
    assert "was shut out" not in gone.reads("/me/")
    assert (stays.player, stays.page(LIST).count("data-device=")) == (player, 1)


def test_signing_up_takes_every_device_along_and_each_logs_out_alone(guest, left):
    phone, link = guest.another_device(), guest.device_link()
    phone.sign_up("Inge")
    assert guest._visitor().account.name == "Inge"
    assert guest.get("/accounts/password/change/").status_code == 200
    (tablet := Visitor()).post(link)
    assert tablet.player == guest.player
    guest.log_out()
    tablet.log_out()
    assert (guest.player, tablet.player, phone.player.name) == (None, None, "Inge")
    assert (Device.objects.count(), len(left)) == (1, 2)


@pytest.mark.parametrize("by_the_one_that_logged_in", [False, True])
def test_a_new_password_shuts_out_the_others_however_they_came(
    guest, left, by_the_one_that_logged_in
):
    phone = guest.another_device()
    guest.sign_up("Inge")
    changer, other = (guest, phone) if by_the_one_that_logged_in else (phone, guest)
    link, key = other.device_link(), other._visitor().guest_key
    changer.post("/accounts/password/change/", {"oldpassword": PASSWORD, **NEW_PASSWORD})
    assert "password was changed" in other.reads("/me/")
    assert (other.player, changer.player.name, left) == (None, "Inge", [key])
    assert Visitor().post(link).status_code == 410
    assert changer.page(LIST).count("data-device=") == 1


@pytest.mark.postgres
@pytest.mark.parametrize("parent", ["account", "never logged in", "guest"])
def test_a_merged_guests_other_devices_wait_to_be_let_in(guest, parent):
    phone, other, link = guest.another_device(), guest.another_device(), guest.device_link()
    if parent == "guest":
        phone.post(Visitor().device_link())
    else:
        Visitor().sign_up("Mor") if parent == "account" else Player.objects.create_user(
            "Mor", PASSWORD
        )
        phone.log_in("Mor")
    player, told = phone.player, phone.reads(LIST)
    assert ("wait until you let them in" in told, "no longer works" in told) == (True, True)
    assert (guest.player, other.player, Visitor().post(link).status_code) == (None, None, 410)
    assert "can let this device in" in guest.reads("/me/")
    assert "can let this device in" not in guest.reads("/me/")
    assert guest.post(address_of(guest, "let-in")).status_code == 404

    game = guest.game_at(f"/play/?deal={QUICK}")
    phone.post(address_of(guest, "let-in"))
    assert guest.player == player == Player.objects.get(games=game)
    phone.post(address_of(other, "shut-out"))
    assert ("was shut out" in other.reads("/me/"), other.player) == (True, None)


def shut_out_before_the_lock(monkeypatch, visitor):
    device, write = Device.objects.get(key=visitor._visitor().guest_key), becoming.write

    def late(*rows):
        browsers.shut_out(device.player, device)
        return write(*rows)

    monkeypatch.setattr(becoming, "write", late)


def test_a_device_that_is_being_shut_out_takes_no_guest_with_it(guest, monkeypatch):
    phone, player, link = guest.another_device(), guest.player, Visitor().device_link()
    shut_out_before_the_lock(monkeypatch, phone)
    phone.post(link)
    assert guest.player == player != phone.player


def test_a_device_that_is_being_shut_out_lets_nobody_in(guest, monkeypatch):
    phone = guest.another_device()
    phone.post(Visitor().device_link())
    shut_out_before_the_lock(monkeypatch, phone)
    phone.post(address_of(guest, "let-in"))
    assert guest.player is None


class Idle(sockets.VisitorSocket):
    async def opened(self):
        await self.identify()
        await self.send("identified")


def test_a_guests_socket_closes_when_it_has_missed_being_shut_out(transactional_db, monkeypatch):
    monkeypatch.setattr(sockets, "RECHECK_WITHIN_S", 0)
    phone = Visitor().another_device()
    cookie = f"{GUEST_COOKIE}={phone.cookies[GUEST_COOKIE].value}".encode()
    headers = [(b"cookie", cookie), (b"host", b"localhost"), (b"origin", b"http://localhost")]
    row = Device.objects.filter(key=phone._visitor().guest_key)

    @async_to_sync
    async def last_frame():
        socket = WebsocketCommunicator(Idle(), "/", headers)
        await socket.connect(timeout=30)
        await socket.receive_from(timeout=30)
        await in_thread(lambda: row.update(state=browsers.OUT))
        hub.publish(MISSED)
        frame = await socket.receive_output(timeout=30)
        await socket.disconnect(timeout=30)
        return frame

    assert last_frame() == {"type": "websocket.close", "code": Close.NEW_IDENTITY}


@pytest.mark.slow
@pytest.mark.postgres
def test_a_restore_brings_no_used_link_back(transactional_db, settings, tmp_path):
    settings.DATA_DIR, link = tmp_path, Visitor().device_link()
    call_command("backup", tmp_path / "backup")
    assert Visitor().post(link).status_code == 302
    call_command("restore", tmp_path / "backup")
    assert (DeviceLink.objects.get().used_at, Visitor().post(link).status_code) == (None, 410)


def test_a_log_in_from_before_the_upgrade_is_listed_and_can_be_shut_out(guest):
    old = Visitor().with_account("Inge")  # It has no row yet.
    migration = import_module("players.migrations.0009_earlier_log_ins")
    migration.list_log_ins(apps, SimpleNamespace(connection=connection))
    number = Device.objects.get().pk
    guest.log_in("Inge")
    assert guest.page(LIST).count("data-device=") == 2
    guest.post(f"{LIST}{number}/shut-out/")
    assert ("was shut out" in old.reads("/me/"), old.player) == (True, None)


def test_a_device_has_a_name_that_a_person_knows():
    requests = [
        RequestFactory(headers={"user-agent": each}).get("/") for each in (IPHONE, FIREFOX, "?")
    ]
    assert list(map(browsers.name_of, requests)) == ["iPhone · Safari", "Windows · Firefox", ""]


def test_prune_forgets_a_shut_out_device_once_its_cookie_has_expired(guest):
    phone = guest.another_device()
    phone.post(address_of(guest, "shut-out"))
    Device.objects.update(last_used="2020-01-01")
    call_command("prune")
    assert Device.objects.get() == phone._visitor().device
