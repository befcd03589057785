import pytest

from game.play.modes import MODES, invitation_for
from leaderboard.dailies import attempts, days, streaks
from leaderboard.leagues.weeks import progress
from leaderboard.models import Attempt, Standing, Tally
from players.models import Player
from realtime import limits
from tests.support.deals import QUICK_LINE
from tests.support.markup import cards_in, text_of
from tests.support.visitors import Visitor, copenhagen, deal_daily, play, said_by

TODAY = "2026-06-10"
ADDRESS = f"/daily/{TODAY}/no-clock/"


def begin(visitor):
    deal_daily(TODAY)
    assert visitor.post(ADDRESS).url == "/daily/"
    return visitor.game_at("/daily/")


def test_the_price_is_said_before_anything_starts(guest, clock):
    assert f'href="{ADDRESS}"' in guest.page("/daily/")
    page = guest.page(ADDRESS)
    assert "It uses up today’s attempt" in page
    assert (cards_in(page), Player.objects.count()) == ([], 0)


def test_the_clubs_rows_tell_such_a_win_from_giving_up(guest, clock):
    guest.make_club()
    play(begin(guest), *QUICK_LINE)
    assert "<td>Won</td>" in guest.page("/daily/")


def test_it_is_a_relaxed_game_that_reveals_nothing_until_the_day_closes(guest, clock):
    guest.post("/play/new/", {"choose": "", "open_pyramid": "on"})
    assert guest.player.preferences["open_pyramid"]
    game = begin(guest)
    assert (game.is_relaxed, game.is_open, game.against_the_clock) == (True, False, False)
    assert not invitation_for(guest.player).is_running
    play(game, *QUICK_LINE)
    assert [each["deal"] for each in guest.download()["games"] if each["mode"] == "daily"] == [None]
    assert not MODES[game.mode].may_reveal(game)
    clock.move_to(copenhagen("2026-06-11 01:00"))
    assert MODES[game.mode].may_reveal(game)


def test_a_win_gives_bronze_and_the_streak_and_nothing_ranked(guest, clock):
    club, _ = guest.make_club()
    result = play(begin(guest), *QUICK_LINE).result()  # In no time, which would beat gold.
    for shown in ('data-medal="bronze"', 'data-streak="1"', "🟦🟦🟦🟦", "🥉 No clock · 16 moves"):
        assert shown in result
    assert "0:00" not in result
    assert "data-proof" not in result
    assert guest.standings() == []
    assert "you played without the clock" in guest.reads("/leaderboard/")
    assert "Won, unranked" in guest.reads(club)
    assert 'data-mark="won" data-medal="bronze"' in guest.page("/calendar/")
    assert progress(guest.player, days.today()).beaten == []
    assert "no provisional result" in said_by(guest.post(f"/daily/{TODAY}/earn/"))
    assert list(Tally.objects.values_list("period", "points")) == [("streak", 1)]
    guest.post("/privacy/listing/", {"hide": ""})
    assert not Tally.objects.exists()


def test_it_uses_up_the_days_attempt_and_never_replaces_one(guest, clock):
    game = begin(guest)
    assert begin(guest) == guest.start(TODAY) == game
    assert MODES["daily"].open(guest._visitor(), {"day": TODAY}) is None
    other = Visitor()
    timed = other.start(TODAY)
    assert "already begun today’s deal with the clock" in said_by(other.post(ADDRESS))
    assert other.game_at("/daily/") == timed


def test_its_league_counts_it_as_played_and_never_as_a_chance(guest, clock):
    clock.move_to(copenhagen("2026-06-11 12:00"))  # A Thursday, so every day left is needed.
    (timed := Visitor()).start("2026-06-11")
    guest.post("/daily/2026-06-11/no-clock/")
    weeks = [progress(each.player, days.today()) for each in (timed, guest)]
    assert [(len(week.played), week.can_move_up) for week in weeks] == [(1, True), (1, False)]


def test_a_page_from_yesterday_starts_nothing(guest, clock):
    clock.move_to(copenhagen("2026-06-11 00:10"))
    assert "A new day began" in guest.post(ADDRESS, follow=True).text
    assert not Attempt.objects.exists()


def test_a_win_after_the_day_has_closed_keeps_nothing(guest, clock):
    game = begin(guest)
    clock.move_to(copenhagen("2026-06-11 01:00"))
    result = play(game, *QUICK_LINE).result()
    assert ("the day had closed" in result, "data-medal" in result) == (True, False)
    assert streaks.habit_of(guest.player).streak == 0


def test_playing_on_after_giving_up_has_no_clock_either(guest, clock):
    game = begin(guest)
    said = text_of(play(game, "draw", "give-up").result())
    assert "without the clock. Win it before the day closes" in said
    again = guest.game_at(guest.post(f"/play/{game.key}/play-on/", {"step": 0}).url)
    assert again.is_relaxed
    assert 'data-streak="1"' in play(again, *QUICK_LINE).result()


def test_no_limit_on_new_games_refuses_it(guest, clock, monkeypatch):
    monkeypatch.setattr(type(limits.NEW_GAMES), "spend", _refusing(type(limits.NEW_GAMES).spend))
    assert begin(guest).is_relaxed


def _refusing(spend):
    def checked(limit, *args, **kwargs):
        assert limit is not limits.NEW_GAMES
        return spend(limit, *args, **kwargs)

    return checked


@pytest.mark.parametrize("is_the_accounts", [True, False])
@pytest.mark.parametrize(
    ("relaxed_moves", "timed_moves"),
    [
        (QUICK_LINE, QUICK_LINE),
        (["draw"], QUICK_LINE),
        (["draw"], ["draw"]),
        (QUICK_LINE, ["draw"]),
    ],
)
def test_at_a_log_in_it_never_costs_a_ranked_win_or_the_streak(
    guest, clock, is_the_accounts, relaxed_moves, timed_moves
):
    account = Visitor().with_account("Anna")
    relaxed, timed = (account, guest) if is_the_accounts else (guest, account)
    play(begin(relaxed), *relaxed_moves)
    game = timed.start(TODAY)
    clock.shift(60)
    play(game, *timed_moves)
    guest.log_in("Anna")
    counting = attempts.attempt_of(account.player, days.today())
    standing = Standing.RANKED if timed_moves == QUICK_LINE else Standing.PLAYING
    assert (counting.game, counting.standing) == (game, standing)
    assert streaks.habit_of(account.player).streak == (QUICK_LINE in (relaxed_moves, timed_moves))
    assert "is set aside" in guest.reads("/me/")
