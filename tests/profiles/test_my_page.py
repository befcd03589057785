import re
from datetime import date

import pytest

from game.models import Game, Solution
from tests.leaderboard.test_record import win_on
from tests.profiles.test_earning_trophies import store_daily_wins
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.markup import text_of
from tests.support.trophies import player_of
from tests.support.visitors import Visitor, copenhagen, deal_daily, play


@pytest.mark.postgres
def test_my_page_adds_up_and_a_second_browser_sees_the_same(guest, clock):
    Solution.objects.create(deal=QUICK, line=" ".join(QUICK_LINE), par=16)
    win_on(guest, clock, "2026-06-08", 70)
    win_on(guest, clock, "2026-06-09", 200, first=["draw", "undo", "draw"])
    game = win_on(guest, clock, "2026-06-10", 100).game
    play(guest.game_at(f"/play/?deal={QUICK}"), "draw")
    guest.post("/play/new/")  # Never touched, so not played.
    guest.sign_up("Inge")
    (phone := Visitor()).force_login(guest.player)
    expected = "Calendar Played 4 Won 3 More figures Best time 1:10 Usual time 1:40 Extra moves 1 "
    assert expected in guest.reads("/me/")
    assert expected in text_of(page := phone.page("/me/"))
    assert "Daily deal 9 June " in text_of(page)
    assert (
        "Inge League 1 against Bes (computer) Promotion: 2 of 4 days Streak 3 Longest streak 3 "
        "Your times in the daily 0:15 0:30 1:00 2:00 4:00 4 Jun 7 Jun 10 Jun "
        "10 June: 1:40. Bes (computer): 2:00. 9 June: 3:20."
    ) in text_of(page)
    assert f"{game.get_absolute_url()}review/" in page


def test_the_calendar_marks_each_kind_of_day_and_links_to_an_archive_win(guest, clock):
    win_on(guest, clock, "2026-06-01")
    clock.move_to(copenhagen("2026-06-02 12:00"))
    guest.start("2026-06-02")
    clock.move_to(copenhagen("2026-06-05 12:00"))
    deal_daily("2026-06-03")
    address = guest.post("/daily/2026-06-03/archive/").url
    play(guest.game_at(address), *QUICK_LINE)
    links = dict(re.findall(r'data-mark="([\w-]+)"[^>]* href="(.*?)"', guest.page("/calendar/")))
    assert list(links) == ["won", "tried", "won-late", "missed", "open"]
    assert (links["won-late"], links["missed"]) == (address, "/daily/2026-06-04/")
    assert f'href="{address}"' in guest.page("/daily/2026-06-03/")
    assert 'href="/daily/2026-06-03/"' in guest.page(address)
    games = re.findall(r"Daily deal</a> <em>(.*?)</em>", guest.page("/me/"))
    assert games == ["3 June, from the archive", "1 June"]
    assert guest.get("/calendar/2026-07/").status_code == 404


@pytest.mark.slow
def test_a_full_month_earns_its_badge_on_its_last_day(guest, clock):
    store_daily_wins(player_of(guest), date(2026, 2, 1), 27)
    clock.move_to(copenhagen("2026-02-28 11:00"))
    assert "data-full-month" not in guest.page("/calendar/2026-02/")
    win_on(guest, clock, "2026-02-28")
    assert "data-full-month" in guest.page("/calendar/2026-02/")


def test_only_the_current_free_game_and_an_open_daily_are_being_played(guest, clock):
    for _ in range(3):
        play(guest.game_at(f"/play/?deal={QUICK}"), "draw")
    play(guest.start("2026-06-10"), "draw")

    def marks():
        return re.findall("Playing|Not finished", guest.reads("/me/"))

    assert marks() == ["Playing", "Playing", "Not finished", "Not finished"]
    clock.move_to(copenhagen("2026-06-11 01:00"))
    assert marks() == ["Not finished", "Playing", "Not finished", "Not finished"]


def test_my_pages_figures_leave_out_races_and_zeros(guest, clock):
    game = guest.game_at(f"/play/?deal={QUICK}")
    play(game, *QUICK_LINE)
    assert "Played 1 Won 1 More figures" in guest.reads("/me/")
    Game.objects.update(mode="race")
    assert "here. Play today’s deal Calendar Trophies" in text_of(page := guest.page("/me/"))
    assert not re.search("<dl|<table|More figures", page)
