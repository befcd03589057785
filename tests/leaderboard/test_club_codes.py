import re
from contextvars import copy_context

import pytest
from django.core.exceptions import ValidationError

from leaderboard.clubs.forms import address_for
from leaderboard.clubs.models import Club
from players.visitors import fingerprint
from races.models import Room
from realtime import limits
from tests.support.markup import text_of
from tests.support.races import make_room
from tests.support.visitors import Visitor

CODE, WRONG = "BCDF2345", "ZZZZ 9999"


@pytest.fixture
def invitation(guest):
    _, invitation = guest.make_club()
    Club.objects.update(code=CODE)
    return invitation


@pytest.fixture
def one_address():
    token = limits.address.set("192.0.2.1")
    yield
    limits.address.reset(token)


def find(visitor, typed, box="/clubs/"):
    response = visitor.get(box, {"code": typed})
    is_passed_on = response.get("Location", "").startswith("/clubs/?")
    return visitor.get(response.url) if is_passed_on else response


either_box = pytest.mark.parametrize("box", ["/clubs/", "/race/"])


@either_box
def test_a_code_leads_to_the_invitation_however_it_is_typed(invitation, box):
    link = f"Kom med: http://x.dk{invitation}?utm=1 !"
    for typed in (CODE, " bcdf 2345 ", "Bcdf-2345.", "b c d f\u20132\u00a03 4 5", link):
        assert find(Visitor(), typed, box).url == invitation


@either_box
def test_a_rooms_code_or_link_leads_to_the_room(guest, box):
    make_room(guest)
    Room.objects.update(code="BCD234")
    for typed in (" bcd 234.", "Bcd\u2013234", "Kom: http://x.dk/race/BCD234/screen/?a=1 !"):
        assert find(Visitor(), typed, box).url == "/race/BCD234/"


def test_what_is_not_the_code_is_explained(invitation):
    for typed, message in [
        (WRONG, "No club has that code"),
        ("BCD 234", "no room with that code"),
        ("BCDF 234O", "no vowels"),
        ("", "eight letters and digits"),
        ('"><b>\x00', "eight letters and digits"),
        ("B" * 301, "too long"),
    ]:
        response = find(Visitor(), typed)
        assert (response.status_code, message in text_of(response.text)) == (404, True), typed
        assert '"><b>' not in response.text


def test_renewing_the_link_renews_the_code_that_is_shown_beside_it(guest, invitation):
    address = Club.objects.get().get_absolute_url()
    assert "<b data-code>BCDF 2345</b>" in guest.page(address)
    guest.post(f"{address}renew/")
    shown = re.search("<b data-code>(.*?)</b>", guest.page(address))[1]
    assert find(Visitor(), CODE).status_code == 404
    assert find(Visitor(), shown).url == Club.objects.get().invitation_path != invitation


def test_an_office_of_100_gets_in_with_a_slip_each_beside_someone_who_keeps_guessing(
    invitation, one_address
):
    guesser = Visitor()
    answers = [find(guesser, WRONG, box).status_code for box in ("/clubs/", "/race/") * 6]
    assert (answers, find(guesser, CODE).status_code) == ([404] * 10 + [429] * 2, 429)

    def ask(player, typed):
        (context := copy_context()).run(limits.player.set, player)
        return context.run(address_for, typed)

    for _ in range(50):
        with pytest.raises(limits.OverLimit):
            ask(fingerprint(guesser.cookies["guest"].value), WRONG)
    for colleague in map(str, range(99)):
        with pytest.raises(ValidationError, match="No club has that code"):
            ask(colleague, WRONG)
        assert ask(colleague, CODE) == invitation
    last = Visitor()
    assert [find(last, typed).status_code for typed in (WRONG, CODE)] == [404, 302]


def test_clearing_cookies_does_not_help_a_guesser_and_the_link_still_works(
    invitation, one_address, settings
):
    settings.LIMITS = {"WRONG_CLUB_CODES_PER_ADDRESS": 3}
    assert [find(Visitor(), WRONG).status_code for _ in range(4)] == [404, 404, 404, 429]
    refused = find(Visitor(), CODE)
    assert (refused.status_code, "use the club’s link" in refused.text) == (429, True)
    assert find(Visitor(), f"https://x.dk{invitation}").url == invitation
