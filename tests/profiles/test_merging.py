from datetime import date, timedelta

import pytest
from asgiref.sync import async_to_sync
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from game.engine.moves import Turn
from game.models import Assessment, Game, LogRow
from game.play.inputs import Input
from game.play.session import GameGone, GameSession
from leaderboard.clubs.models import Member
from leaderboard.dailies import attempts
from leaderboard.models import Attempt, Tally
from players import notices
from players.models import Player
from profiles import lifecycle, my_page
from races.models import Race
from races.tournaments.models import Tournament
from tests.support.deals import ORDINARY, QUICK, QUICK_LINE
from tests.support.journey import player_in
from tests.support.trophies import earned
from tests.support.visitors import Visitor, copenhagen, deal_daily, play

DAY = "2026-06-10"


@pytest.fixture
def account(guest, clock):
    return Visitor().with_account("Inge")


def told():
    """What the account's next page will say."""
    return " ".join(notices.take(Player.objects.get(username="inge")))


@pytest.mark.postgres
def test_board_clock_and_history_carry_over_with_nothing_set_aside(guest, account, clock):
    clock.move_to(copenhagen("2026-06-08 12:00"))
    account.win("2026-06-08", clock)
    clock.move_to(copenhagen(f"{DAY} 12:00"))
    guest.win(DAY, clock)
    clock.move_to(copenhagen("2026-06-11 12:00"))
    game = guest.start("2026-06-11")
    play(game, "p27", "draw")
    clock.shift(45)
    guest.log_in("Inge")
    assert told() == ""
    for browser in (guest, account):
        assert '"moves":2,"ms":45000' in browser.page("/daily/")
        assert [(row.name, row.is_own) for row in browser.standings(f"/leaderboard/{DAY}/")] == [
            ("Inge", True)
        ]
    assert "2 days" in play(guest.game_at("/daily/"), "undo", "undo", *QUICK_LINE).result()
    assert Player.objects.count() == 1


def test_a_win_that_a_moderator_has_hidden_is_not_replaced_by_a_guests(guest, account, clock):
    account.win(DAY, clock)
    Attempt.objects.update(standing="hidden")
    guest.win(DAY, clock)
    guest.log_in("Inge")
    assert Visitor().standings() == []


@pytest.mark.parametrize(
    ("first", "guests", "accounts", "kept"),
    [
        ("guest", "won", "won", "account"),
        ("account", "won", "won", "account"),
        ("guest", "running", "won", "account"),
        ("account", "won", "running", "guest"),
        ("account", "won", "given up", "guest"),
        ("guest", "given up", "running", "account"),
        ("account", "running", "given up", "guest"),
        ("guest", "running", "running", "guest"),
        ("account", "running", "running", "account"),
        ("guest", "given up", "given up", "guest"),
    ],
)
@pytest.mark.postgres
def test_which_of_two_attempts_counts(guest, account, clock, first, guests, accounts, kept):
    sides, games = {"guest": (guest, guests), "account": (account, accounts)}, {}
    for who in sorted(sides, key=lambda who: who != first):
        browser, state = sides[who]
        games[who] = browser.start(DAY)
        clock.shift(60)
        play(games[who], *{"won": QUICK_LINE, "running": [], "given up": ["give-up"]}[state])
    lifecycle.merge(guest.player, account.player)
    assert f"10 June 2026: the {kept}’s attempt counts" in told()
    assert attempts.on_the_table(account.player, date.fromisoformat(DAY)).game == games[kept]
    ranked = Attempt.objects.filter(standing="ranked").values_list("game", flat=True)
    assert list(ranked) == [games[kept].pk] * (sides[kept][1] == "won")


def test_an_attempt_that_was_set_aside_says_so_and_its_win_is_not_ranked(guest, account, clock):
    account.start(DAY)
    clock.shift(60)
    address = guest.start(DAY).get_absolute_url()
    guest.log_in("Inge")
    clock.shift(60)
    assert "no longer counts" in guest.page(address)
    play(guest.game_at(address), *QUICK_LINE)
    assert (guest.standings(), "has another attempt" in guest.reads(address)) == ([], True)


def test_a_guests_free_game_becomes_the_current_one_only_if_it_was_begun(guest, account):
    own = account.game_at(f"/play/?deal={ORDINARY}")
    guest.post("/play/new/")
    guest.log_in("Inge")
    assert guest.game_at("/") == own
    guest.log_out()
    begun = guest.game_at(f"/play/?deal={QUICK}")
    play(begun, "draw")
    guest.log_in("Inge")
    assert (Player.objects.get().notices, account.game_at("/")) == ([], begun)


def test_a_player_is_told_when_the_accounts_free_game_is_set_aside(guest, account):
    play(own := account.game_at(f"/play/?deal={ORDINARY}"), "draw")
    play(guest.game_at(f"/play/?deal={QUICK}"), "draw")
    guest.log_in("Inge")
    page = guest.page("/")
    assert ("free game is set aside" in page, f"{own.key}/resume/" in page) == (True, True)


@pytest.mark.postgres
def test_a_sign_up_takes_the_settings_along_and_a_socket_that_missed_it_cannot_move(guest):
    guest.post("/settings/", {"theme": "dark", "back": "lotus"})
    stale = GameSession(guest.game_at(f"/play/?deal={QUICK}"), "12345678")
    guest.sign_up("Inge")
    with pytest.raises(GameGone):
        async_to_sync(stale.play)(Input(1, 0, Turn.DRAW))
    (phone := Visitor()).log_in("Inge")
    assert 'data-theme="dark"' in phone.page("/")


def test_an_account_is_told_when_a_hidden_guest_takes_it_off_the_lists(guest, account):
    guest.post("/privacy/listing/", {"hide": ""})
    guest.log_in("Inge")
    assert "so your account is now hidden too" in guest.reads("/")
    assert Player.objects.get().is_unlisted


def test_a_guest_who_gave_up_takes_nothing_from_an_account_that_won_afterwards(
    guest, account, clock
):
    play(guest.start(DAY), "give-up")
    clock.shift(60)
    account.win(DAY, clock, seconds=20)
    clock.shift(timedelta(days=2))
    guest.log_in("Inge")
    assert "10 June 2026: the account’s attempt counts" in guest.reads("/me/")
    assert [row.name for row in guest.standings(f"/leaderboard/{DAY}/")] == ["Inge"]
    assert Tally.objects.get(period="all").points == 20
    assert ("gold" in earned(account), "comeback" in earned(account)) == (True, False)


def test_a_slower_ranked_win_of_the_accounts_is_the_only_one_counted(guest, account, clock):
    club, _ = account.make_club()
    fast = guest.win(DAY, clock, seconds=20).game
    Assessment.objects.create(game=fast, skill=100)
    assert "gold" in earned(guest)
    account.win(DAY, clock, seconds=200)
    guest.log_in("Inge")
    inge = Player.objects.get()
    figures = my_page.figures(inge)
    assert [figures[each] for each in ("played", "best_ms", "median_ms")] == [1, 200_000, 200_000]
    assert (my_page.skill_trend(inge), "gold" in earned(account)) == ([], False)
    assert 'data-points="15"' in account.page(club)
    page = guest.reads("/me/")
    assert ("Set aside" in page, "0:20" in page) == (True, False)


def test_a_banned_guests_win_pushes_aside_no_running_attempt(guest, account, clock):
    running = account.start(DAY)
    lifecycle.change(guest.win(DAY, clock).game.player, is_banned=True)
    guest.log_in("Inge")
    assert guest.game_at("/daily/") == running


def test_a_player_is_told_of_two_practice_games_of_one_day(guest, account):
    deal_daily(day := date(2026, 6, 1))
    older, _newer = (attempts.start_practice(player_in(each), day) for each in (account, guest))
    guest.log_in("Inge")
    assert "1 June 2026: the newer game goes on" in told()
    assert Game.objects.get(pk=older.game_id).outcome == ""


@pytest.mark.parametrize("founder", ["guest", "account"])
def test_a_player_is_told_which_nickname_stays_in_a_club_that_both_are_in(guest, account, founder):
    first, second = (guest, account) if founder == "guest" else (account, guest)
    nicknames = {guest: "Gæsten", account: "Mor"}
    _, invitation = first.make_club(nickname=nicknames[first])
    second.join_club(invitation, nicknames[second])
    guest.log_in("Inge")
    assert f"“Kontoret” twice, and are now only {nicknames[first]}" in told()
    assert Member.objects.get().nickname == nicknames[first]


def test_a_log_in_makes_no_query_for_each_game(guest, account):
    def queries(count):
        player = player_in(Visitor())
        Game.objects.bulk_create(Game(player=player, mode="free", deal=QUICK) for _ in range(count))
        with CaptureQueriesContext(connection) as made:
            lifecycle.merge(player, Player.objects.get(username="inge"))
        return len(made)

    assert queries(20) <= queries(1)
    assert LogRow.objects.filter(action="owner").count() == 21


def test_an_account_is_told_when_a_removed_guest_takes_it_out_of_a_tournament(guest, account):
    entrants = Tournament.objects.create().entrants
    entrants.create(player=player_in(account))
    entrants.create(player=player_in(guest), is_removed=True)
    guest.log_in("Inge")
    assert ("is out of it too" in told(), entrants.get().is_removed) == (True, True)


def test_an_account_is_told_that_a_guests_losses_lower_its_rating(guest, account, clock):
    race = Race.objects.create(deal=QUICK, starts_at=timezone.now(), is_over=True)
    for player, score in ((player_in(account), 1), (player_in(guest), 0)):
        racer = race.racers.create(game=player.games.create(mode="free", deal=QUICK))
        rival = {"rival_rating": 1500, "rival_deviation": 50}
        player.rated_races.create(racer=racer, score=score, rated_at=timezone.now(), **rival)
    guest.log_in("Inge")
    assert "lost as a guest now count" in told()
    won, lost = Player.objects.get().rated_races.order_by("pk")
    assert won.after == lost.before > lost.after
