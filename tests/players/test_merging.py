import pytest
from asgiref.sync import async_to_sync

from game.engine.moves import Turn
from game.play.inputs import Input
from game.play.session import GameGone, GameSession
from leaderboard.models import Attempt
from players.models import Player
from tests.support.deals import ORDINARY, QUICK, QUICK_LINE
from tests.support.visitors import Visitor, copenhagen, play

DAY = "2026-06-10"


@pytest.fixture
def account(guest, clock):
    visitor = Visitor()
    visitor.sign_up("Inge")
    return visitor


def test_board_clock_and_history_carry_over(guest, account, clock):
    guest.win(DAY, clock)
    clock.move_to(copenhagen("2026-06-11 12:00"))
    game = guest.start("2026-06-11")
    play(game, "p27", "draw")
    clock.shift(45)
    guest.log_in("Inge")
    for browser in (guest, account):
        assert '"moves":2,"ms":45000' in browser.page("/daily/")
        assert [(row.name, row.is_own) for row in browser.standings(f"/leaderboard/{DAY}/")] == [
            ("Inge", True)
        ]
    assert "2 days" in play(guest.game_at("/daily/"), "undo", "undo", *QUICK_LINE).result()
    assert Player.objects.count() == 1


@pytest.mark.parametrize(
    ("first", "winners", "kept"),
    [
        ("guest", [], "guest"),
        ("account", [], "account"),
        ("guest", ["account"], "account"),
        ("account", ["guest"], "guest"),
        ("guest", ["account", "guest"], "guest"),
        ("account", ["guest", "account"], "account"),
    ],
)
def test_if_both_had_begun_a_won_attempt_stays_ranked_and_then_the_earlier(
    guest, account, clock, first, winners, kept
):
    browsers, games = {"guest": guest, "account": account}, {}
    for who in sorted(browsers, key=lambda who: who != first):
        games[who] = browsers[who].start(DAY)
        clock.shift(60)
    for who in winners:
        play(games[who], *QUICK_LINE)
    guest.log_in("Inge")
    assert guest.game_at("/daily/") == account.game_at("/daily/") == games[kept]
    for who in games.keys() - winners:
        assert ("no longer counts" in guest.page(games[who].get_absolute_url())) is (who != kept)
        play(guest.game_at(games[who].get_absolute_url()), *QUICK_LINE)
    assert [row.name for row in guest.standings()] == ["Inge"]
    assert Attempt.objects.get(standing="ranked").game == games[kept]
    (other,) = games.keys() - {kept}
    assert "only one counts" in guest.reads(games[other].get_absolute_url())


def test_a_guests_free_game_becomes_the_current_one_only_if_it_was_begun(guest, account):
    own = account.game_at(f"/play/?deal={ORDINARY}")
    guest.post("/play/new/")
    guest.log_in("Inge")
    assert guest.game_at("/") == own
    guest.log_out()
    begun = guest.game_at(f"/play/?deal={QUICK}")
    play(begun, "draw")
    guest.log_in("Inge")
    assert account.game_at("/") == begun


def test_a_socket_that_missed_the_handover_cannot_move(guest):
    stale = GameSession(guest.game_at(f"/play/?deal={QUICK}"), "12345678")
    guest.sign_up("Inge")
    with pytest.raises(GameGone):
        async_to_sync(stale.play)(Input(1, 0, Turn.DRAW))


def test_a_guests_settings_come_along(guest):
    guest.post("/settings/", {"theme": "dark", "back": "lotus"})
    guest.sign_up("Inge")
    phone = Visitor()
    phone.log_in("Inge")
    assert 'data-theme="dark"' in phone.page("/")


def test_an_account_is_told_when_a_hidden_guest_takes_it_off_the_lists(guest, account):
    guest.post("/privacy/listing/", {"hide": ""})
    guest.log_in("Inge")
    assert "so your account is now hidden too" in guest.reads("/")
    assert Player.objects.get().is_unlisted


def test_a_win_as_a_guest_cannot_replace_an_attempt_that_was_given_up(guest, account, clock):
    play(account.start(DAY), "give-up")
    clock.shift(60)
    guest.win(DAY, clock)
    guest.log_in("Inge")
    assert guest.standings() == []
    assert "Your streak: 1 day" in guest.reads("/daily/")


def test_a_win_from_before_the_other_attempt_was_given_up_stays_ranked(guest, account, clock):
    abandoned = account.start(DAY)
    clock.shift(60)
    guest.win(DAY, clock)
    clock.shift(60)
    play(abandoned, "give-up")
    guest.log_in("Inge")
    assert [row.name for row in guest.standings()] == ["Inge"]
