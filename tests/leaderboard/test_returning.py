"""What the masthead, the front page and the daily's start screen know of a player."""

import re
from datetime import date, timedelta

import pytest

from leaderboard.clubs import today
from leaderboard.dailies import days
from leaderboard.models import Attempt, Standing
from players.models import Player
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.markup import invitation_in, socket_path, text_of
from tests.support.results import win_in
from tests.support.visitors import Visitor, copenhagen, play

DAY = "2026-06-10"


def member(invitation, nickname):
    return Visitor().join_club(invitation, nickname)


def club_on_start_screen(visitor):
    found = re.search('id="club-today">(.*?)</live-region>', visitor.page("/daily/"), re.S)
    return found and text_of(found[1])


def next_up(visitor):
    found = re.search(r'<p>([^<]*)<a href="([^"]*)" data-next', visitor.page("/"))
    return found and (found[1].strip(), found[2])


@pytest.mark.postgres
def test_the_start_screen_has_the_liveliest_club_and_only_for_its_members(guest, clock):
    guest.make_club("Kontoret")
    assert club_on_start_screen(guest) == "Kontoret Nobody has played yet"
    _, invitation = guest.make_club("Søstrene")
    play(member(invitation, "Åse").start(DAY), "give-up")
    member(invitation, "Bo").start(DAY)
    member(invitation, "<i>Mette").win(DAY, clock, seconds=64)
    assert club_on_start_screen(guest) == "Søstrene Time to beat 1:04 1 <i>Mette 1:04 – Åse –"
    assert "Mette" not in Visitor().page("/daily/")


def test_a_banned_members_time_or_one_that_is_held_back_is_not_to_be_beaten(guest, clock):
    _, invitation = guest.make_club()
    banned, held_back = member(invitation, "Bo"), member(invitation, "Åse")
    for each in (banned, held_back):
        each.win(DAY, clock)
    Player.objects.filter(pk=banned.player.pk).update(is_banned=True)
    Attempt.objects.filter(player=held_back.player).update(standing=Standing.HIDDEN)
    assert (club_on_start_screen(guest), club_on_start_screen(banned)) == ("Kontoret – Åse –", None)


def test_from_far_down_the_rows_are_the_leader_the_one_ahead_and_oneself(guest, clock):
    _, invitation = guest.make_club()
    for seconds, name in enumerate("ABCD", 50):
        member(invitation, name).win(DAY, clock, seconds)
    assert club_on_start_screen(guest).endswith("3 C 0:52 and 1 other")
    guest.win(DAY, clock)
    rows = today.context(guest.player, date.fromisoformat(DAY), 1)["club_rows"]
    assert re.findall('class="name">(.*?)<', rows) == ["A", "D", "You"]


def test_the_clubs_rows_are_pushed_until_the_watcher_leaves_it(new_bot):
    owner, other, stranger = new_bot(), new_bot(), new_bot()
    club = owner.post("/clubs/", name="Kontoret", nickname="Chefen")
    other.post(invitation_in(club.text), nickname="Bo")
    path = socket_path(other.get("/daily/").text)
    watcher, outsider = other.connect(path), stranger.connect(path)
    win_in(owner, 64)
    watcher.until(lambda: "Chefen" in watcher.regions.get("club-today", ""))
    other.post(f"{club.url.path}leave/")
    watcher.until(lambda: not watcher.regions["club-today"])
    assert (outsider.close_code(), outsider.regions) == (watcher.close_code(), {})


def test_a_club_is_offered_after_three_days_won_or_not(guest, clock):
    for day in (10, 11, 12):
        clock.move_to(copenhagen(f"2026-06-{day} 12:00"))
        assert "data-club-offer" not in guest.page("/daily/")
        play(guest.start(f"2026-06-{day}"), "give-up")
    clock.shift(timedelta(days=1))
    assert "data-club-offer" in guest.page("/daily/")
    guest.make_club()
    assert "data-club-offer" not in guest.page("/daily/")


def test_the_beginners_line_and_then_the_last_result_give_way_to_the_daily(guest, clock):
    assert "Show me how" in guest.page("/")
    play(guest.game_at(f"/play/?deal={QUICK}"), *QUICK_LINE)
    clock.shift(timedelta(minutes=16))
    assert ("Show me how" in guest.page("/"), next_up(guest)) == (False, ("", "/daily/"))


@pytest.mark.parametrize(
    ("last", "way_back"), [("give-up", "data-last-result"), ("draw", "/resume/")]
)
def test_the_previous_game_is_under_more_whenever_it_is_not_above_the_cards(
    guest, clock, last, way_back
):
    def above_and_under_more():
        return [part.count(way_back) for part in guest.page("/").split('<dialog id="more"')]

    play(guest.game_at(f"/play/?deal={QUICK}"), "draw", last)
    if last != "give-up":
        guest.post("/play/new/")
    assert above_and_under_more() == [1, 0]
    daily = guest.start(days.today())
    assert above_and_under_more() == [0, 1]
    play(daily, "give-up")
    clock.shift(timedelta(minutes=16))
    assert above_and_under_more() == ([0, 1] if last == "give-up" else [1, 0])


def test_next_is_the_daily_then_the_club_if_others_have_played_or_else_the_journey(guest, clock):
    for day in ("2026-06-10", "2026-06-11"):
        guest.win(day, clock)
        assert next_up(guest) == ("The journey awaits.", "/journey/1/")
        clock.shift(timedelta(days=1))
    assert next_up(guest) == ("2 days in a row.", "/daily/")
    assert "Your streak: 2" in guest.reads("/settings/")
    address, invitation = guest.make_club()
    member(invitation, "Bo").win("2026-06-12", clock, seconds=64)
    assert next_up(guest) == ("Can you beat 1:04?", "/daily/")
    game = guest.start("2026-06-12")
    assert next_up(guest) is None
    play(game, "give-up")
    assert next_up(guest) == ("2 have played today.", address)
