"""A restore lets nobody back in whom a player has put out since the backup."""

import pytest
from django.core.management import call_command
from django.utils import timezone

from players.keys.models import Passkey
from players.models import Player
from storage.models import Heartbeat
from tests.players import test_passkeys, test_recovery_codes
from tests.players.test_devices import address_of
from tests.support.authenticator import Authenticator
from tests.support.bot import PASSWORD
from tests.support.forms import NEW_PASSWORD
from tests.support.visitors import Visitor

pytestmark = [pytest.mark.slow, pytest.mark.postgres]


@pytest.fixture
def back_up(transactional_db, settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    monkeypatch.setattr("storage.locks.WATCH_S", 0)

    def write(name):
        Heartbeat.objects.update_or_create(pk=1, defaults={"at": timezone.now()})
        call_command("backup", tmp_path / name)
        return tmp_path / name

    return write


def new_guest():
    (guest := Visitor())._visitor().stored_player()
    return guest


def opened(*browsers):
    return [(visitor := each._visitor()) and visitor.player for each in browsers]


def test_what_was_revoked_stays_so_and_what_took_its_place_works(back_up):
    stolen, alone, signs_up, stolen_later, deleted = (new_guest() for _ in range(5))
    guests = opened(stolen, alone, signs_up, stolen_later, deleted)
    passkey, code = Authenticator().saved_by(stolen), test_recovery_codes.made_by(stolen)
    inge, ole, inges_phone, oles_phone = (Visitor() for _ in range(4))
    for name, first, phone in (("Inge", inge, inges_phone), ("Ole", ole, oles_phone)):
        first.sign_up(name)
        phone.log_in(name)
    accounts = opened(inge, ole)
    backup = back_up("backup")

    test_recovery_codes.tried(code, new_phone := Visitor())
    new_phone.post(address_of(stolen, "shut-out"))
    new_phone.post(f"/me/devices/passkeys/{Passkey.objects.get().pk}/remove/")
    new_code = test_recovery_codes.made_by(new_phone)
    signs_up.sign_up("Karen")
    (laptop := stolen_later.another_device()).sign_up("Liv")
    laptop.post(address_of(stolen_later, "shut-out"))
    inge.post(address_of(inges_phone, "shut-out"))
    ole.post("/accounts/password/change/", {"oldpassword": PASSWORD, **NEW_PASSWORD})
    Player.objects.filter(pk=guests[-1].pk).delete()

    for _ in range(2):
        call_command("restore", backup)
        assert opened(stolen, stolen_later, inges_phone, oles_phone) == [None] * 4
        assert opened(new_phone, alone, signs_up, laptop, deleted, inge, ole) == guests + accounts
    assert test_passkeys.opened_by(passkey) is None
    assert [*map(test_recovery_codes.opened_by, (code, new_code))] == [None, guests[0]]
    assert Player.objects.get(username="ole").check_password(NEW_PASSWORD["password1"])


def test_undoing_a_restore_takes_nothing_that_it_lost_for_revoked(back_up):
    stolen = new_guest()
    player, older = stolen.player, back_up("older")
    code, phone = test_recovery_codes.made_by(stolen), stolen.another_device()
    newer = back_up("newer")
    call_command("restore", older)
    stolen.another_device().post(address_of(stolen, "shut-out"))
    call_command("restore", newer)
    assert opened(stolen, phone) == [None, player]
    assert test_recovery_codes.opened_by(code) == player
