import pytest

from players.models import Player
from tests.support.deals import QUICK
from tests.support.visitors import Visitor

DAY = "2026-06-10"


def choose(visitor, name, path="/accounts/name/"):
    return visitor.post(path, {"name": name})


def test_a_guests_name_is_marked_wherever_others_see_it_also_beside_an_account(guest, clock):
    choose(guest, "Inge")
    guest.win(DAY, clock)
    challenge = f"/challenge/{guest.game_at(f'/play/?deal={QUICK}').key}/"
    account = Visitor().with_account("Inge")
    account.win(DAY, clock, seconds=90)
    assert [row.name for row in Visitor().standings()] == ["Inge (guest)", "Inge"]
    assert all("Inge (guest)" in Visitor().page(path) for path in ("/leaderboard/week/", challenge))
    assert choose(guest, "Inge").status_code == 302  # Saving it again loses nothing.


def test_the_mark_is_in_the_guests_own_language_and_fits_the_longest_name(guest):
    guest.post("/language/", {"language": "da"})
    choose(guest, "Å" * 24)
    assert Player.objects.get().name == "Å" * 24 + " (gæst)"
    assert f'value="{"Å" * 24}"' in guest.page("/accounts/name/")


def test_a_guests_name_follows_the_same_rules(guest):
    Visitor().with_account("Ole")
    choose(Visitor(), "Bo")
    for name, message in [
        ("ole", "taken"),
        ("0le", "too much like"),
        ("B0", "too much like"),
        ("Modig Odder 42", "too much like"),
        ("Bo (gæst)", "Use only the letters"),
        ("F.u.c.k", "could offend"),
        ("", "required"),
    ]:
        assert message in choose(guest, name).text, name
    assert Player.objects.count() == 2


def test_a_guest_can_go_back_to_a_generated_name_which_frees_the_chosen_one(guest):
    choose(guest, "Inge")
    assert Player.objects.get().has_chosen_name
    choose(guest, "")
    assert not Player.objects.get().has_chosen_name
    assert choose(Visitor(), "Inge").status_code == 302


def test_the_name_is_exported_and_offered_at_sign_up(guest):
    choose(guest, "Inge")
    assert guest.download()["player"]["name"] == "Inge (guest)"
    assert 'name="username" value="Inge"' in guest.page("/accounts/signup/")
    guest.sign_up("Inge")
    assert Player.objects.get().name == "Inge"


def test_the_name_goes_with_deletion(guest):
    choose(guest, "Inge")
    guest.post("/privacy/delete/", follow=True)
    assert "Inge" not in guest.page("/me/")
    assert choose(Visitor(), "Inge").status_code == 302


@pytest.mark.parametrize(
    ("wanted", "reached"), [("/daily/", "/daily/"), ("//other.example/", "/me/"), ("/%0A", "/me/")]
)
def test_choosing_leads_back_to_our_own_page_only(guest, wanted, reached):
    assert choose(guest, "Inge", f"/accounts/name/?next={wanted}").url == reached
