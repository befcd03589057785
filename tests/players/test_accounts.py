import pytest

from players.models import Player
from tests.support.deals import QUICK
from tests.support.markup import text_of
from tests.support.visitors import Visitor


@pytest.mark.parametrize("typed", ["Søren Ærø-Å", "søren ærø-å", " SØREN  ÆRØ-A\u030a "])
@pytest.mark.postgres
def test_danish_letters_work_and_case_is_ignored(guest, typed):
    guest.sign_up("Søren Ærø-Å")
    assert "That name is taken" in Visitor().sign_up(typed).text
    other = Visitor()
    other.log_in(typed)
    assert "You are playing as Søren Ærø-Å" in other.reads("/")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("", "required"),
        ("x", "from 2 to 24"),
        ("x" * 25, "at most 24"),
        ("<b>Bo</b>", "Use only the letters"),
        ("Bo\u200b", "can’t be seen"),
        ("\u3164\u3164", "can’t be seen"),
        ("B\u043e", "Use only the letters"),
        ("...", "at least one letter"),
        ("F.u.c.k", "could offend"),
        ("Stor P1K", "could offend"),
        ("Roevhul7", "could offend"),
        ("xXNazistXx", "could offend"),
        ("Admin", "could offend"),
        ("modig odder 42", "too much like"),
    ],
)
def test_a_bad_name_is_explained_and_stays_in_the_form(guest, name, message):
    page = guest.sign_up(name).text
    assert message in text_of(page)
    assert not name or f'value="{name.replace("<", "&lt;").replace(">", "&gt;")}"' in page
    assert not Player.objects.exists()


def test_a_wrong_password_is_explained_and_the_guest_loses_nothing(guest):
    Visitor().with_account("Inge")
    game = guest.game_at(f"/play/?deal={QUICK}")
    assert "don’t match" in guest.log_in("Inge", "forkert").text
    assert guest.game_at("/") == game


def test_after_logging_out_the_browser_is_a_guest_without_the_accounts_games(guest):
    game = guest.game_at(f"/play/?deal={QUICK}")
    guest.sign_up("Inge")
    guest.log_out()
    assert guest.get(game.get_absolute_url()).status_code == 404


@pytest.mark.postgres
def test_logging_out_ends_that_browsers_sockets_and_no_others(new_bot):
    laptop, phone = new_bot(), new_bot()
    laptop.sign_up("Inge")
    phone.log_in("Inge")
    board, watcher = laptop.deal(QUICK), laptop.watch()
    other = phone.sit(board.path)
    laptop.post("/accounts/logout/")
    assert (board.close_code(), watcher.close_code()) == (4401, 4401)
    assert laptop.connect(f"{board.path}?page=12345678").close_code() == 4404
    assert other.play("draw").status["moves"] == 1
