"""What a result offers next, and the way back to a daily and to its result."""

import re

from tests.support.deals import QUICK, QUICK_LINE
from tests.support.markup import text_of
from tests.support.visitors import Visitor, copenhagen, play

DAY = "2026-06-10"


def primary(result):
    """Where the one button that stands out leads."""
    (button,) = re.findall(r'<(?:a|button)[^>]* class="button[^>]*>', result)
    return re.search(r'(?:href|form|data-shares)="([^"]*)"', button)[1]


def win_a_free_game(guest):
    return play(guest.game_at(f"/play/?deal={QUICK}"), *QUICK_LINE).result()


def test_a_free_win_leads_to_a_new_game_and_offers_the_daily_until_that_is_over(guest, clock):
    result = win_a_free_game(guest)
    assert (primary(result), "Play today’s deal" in result) == ("new-game", True)
    game = guest.start(DAY)
    result = win_a_free_game(guest)
    assert (primary(result), "Continue today’s deal" in result) == ("new-game", True)
    play(game, "give-up")
    assert "/daily/" not in win_a_free_game(guest)


def test_a_won_daily_leads_to_sharing_and_next_day_offers_the_new_deal(guest, clock):
    session = guest.win(DAY, clock)
    assert primary(session.result()) == "share-text"
    clock.move_to(copenhagen("2026-06-11 00:00"))
    assert 'href="/daily/2026-06-11/"' in session.result()
    assert "10 June 2026" in text_of(session.result())


def test_a_given_up_daily_leads_to_its_review(guest, clock):
    session = play(guest.start(DAY), "draw", "give-up")
    assert primary(session.result()) == f"{session.game.get_absolute_url()}review/"


def test_the_front_page_leads_back_to_a_daily_for_as_long_as_it_counts(guest, clock):
    game = guest.start(DAY)
    guest.post("/play/new/")
    assert "Continue today’s deal" in guest.reads("/")
    clock.move_to(copenhagen("2026-06-11 00:59"))
    link = re.search(r'href="([^"]*)"[^>]*>Continue yesterday’s deal', guest.page("/"))[1]
    assert guest.game_at(link) == game
    clock.move_to(copenhagen("2026-06-11 01:00"))
    assert "Continue" not in guest.reads("/")


def test_a_result_is_found_again_once_its_day_is_over(guest, clock):
    game = guest.start(DAY)
    clock.move_to(copenhagen("2026-06-11 00:01"))
    address = game.get_absolute_url()
    assert f'data-address="{address}"' in play(game, *QUICK_LINE).result()
    assert f'href="/daily/{DAY}/"' in guest.page("/daily/")
    assert guest.game_at(f"/daily/{DAY}/") == game
    clock.move_to(copenhagen("2026-06-20 12:00"))
    assert f'href="{address}"' in guest.page(f"/daily/{DAY}/")


def test_a_guest_is_offered_a_name_which_every_list_shows_as_a_guests(guest, clock):
    session = guest.win(DAY, clock)
    assert 'href="/accounts/name/"' in guest.page("/me/")
    form = re.search(r'href="(/accounts/name/[^"]*)"', session.result())[1]
    assert guest.post(form, {"name": "Inge"}).url == session.game.get_absolute_url()
    clock.move_to(copenhagen("2026-06-11 12:00"))
    for span in (DAY, "week", "month", "all-time", "streaks"):
        assert "Inge (guest)" in Visitor().reads(f"/leaderboard/{span}/")
