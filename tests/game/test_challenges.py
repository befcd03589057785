from datetime import timedelta

from django.utils import timezone

from game.models import Game
from game.play.modes import MODES
from players.models import Player
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.markup import cards_in, listed, socket_path
from tests.support.results import backdate
from tests.support.visitors import Visitor, play


def win(game, clock, seconds):
    play(game, QUICK_LINE[0])
    clock.shift(seconds)
    return play(game, *QUICK_LINE[1:]).result()


def test_a_friend_gets_the_same_deal_and_both_see_the_two_results(guest, clock):
    own = guest.game_at(f"/play/?deal={QUICK}")
    link = f"/challenge/{own.key}/"
    assert link in win(own, clock, 90)
    friend = Visitor()
    assert cards_in(friend.page(link)) == []
    assert Player.objects.count() == 1
    theirs = friend.game_at(friend.post(link).url)
    assert (theirs.deal, "Playing" in guest.reads(link)) == (QUICK, True)
    name = guest.player.public_name
    assert f"{name} challenges you. Time to beat: 1:30" in friend.reads(theirs.get_absolute_url())
    assert "You are in the lead" in guest.reads(link)
    result = win(theirs, clock, 40)
    assert "You won the challenge" in result
    assert f"{friend.player.public_name} won the challenge" in guest.reads(own.get_absolute_url())
    assert [(row.ms, row.is_own) for row in listed(result)] == [(40_000, True), (90_000, False)]
    assert [row.is_own for row in guest.standings(link)] == [False, True]
    assert friend.get(f"/challenge/{theirs.key}/").url == link


def test_a_friend_is_playing_until_half_an_hour_after_their_last_move(guest, clock):
    own, friend = play(guest.game_at(f"/play/?deal={QUICK}"), *QUICK_LINE), Visitor()
    link = f"/challenge/{own.game.key}/"
    theirs = friend.game_at(friend.post(link).url)
    friend.game_at(f"/play/?deal={QUICK}")
    clock.shift(timedelta(minutes=20))
    play(theirs, "draw")
    clock.shift(timedelta(minutes=29))
    assert ("Playing" in guest.reads(link), "Playing" in own.result()) == (True, True)
    assert MODES["free"].display.panel(own.game).until == timezone.now() + timedelta(minutes=1)
    clock.shift(timedelta(minutes=1))
    assert ("Not finished" in guest.reads(link), "Not finished" in own.result()) == (True, True)


def test_accepting_twice_or_ones_own_challenge_starts_nothing_new(guest):
    own, friend = guest.game_at(f"/play/?deal={QUICK}"), Visitor()
    link = f"/challenge/{own.key}/"
    assert guest.post(link).url == own.get_absolute_url()
    assert friend.post(link).url == friend.post(link).url
    assert Game.objects.count() == 2


def test_the_link_does_not_open_the_challengers_own_game(guest):
    own, friend = guest.game_at(f"/play/?deal={QUICK}"), Visitor()
    friend.post(f"/challenge/{own.key}/")
    assert friend.get(own.get_absolute_url()).status_code == 404


def test_the_page_and_the_result_follow_while_a_friend_plays_and_wins(new_bot):
    host, friend = new_bot(), new_bot()
    board = host.deal(QUICK).play(*QUICK_LINE)
    link = board.path.replace("/ws/game/", "/challenge/")
    page = host.watch(link)
    page.receive()

    def both_show(condition):
        page.until(lambda: condition(page.regions["challenge-results"]))
        board.until(lambda: condition(board.regions["panel"]))

    theirs = friend.sit(socket_path(friend.post(link).text))
    both_show(lambda table: "Playing" in table)
    backdate(3600, challenge__isnull=False)
    friend.deal(QUICK)
    both_show(lambda table: "Not finished" in table)
    theirs.play(QUICK_LINE[0])
    both_show(lambda table: "Playing" in table)
    theirs.play(*QUICK_LINE[1:])
    both_show(lambda table: [row.is_own for row in listed(table)] in ([True, False], [False, True]))
    friend.sign_up("Inge")
    both_show(lambda table: "Inge" in table)


def test_a_challenge_that_is_deleted_closes_its_page_which_says_so(new_bot):
    host, friend = new_bot(), new_bot()
    link = host.deal(QUICK).path.replace("/ws/game/", "/challenge/")
    page = friend.watch(link)
    page.receive()
    host.post("/privacy/delete/")
    assert page.close_code() == 4404
    for response in (friend.get(link), friend.post(link)):
        assert (response.status_code, "no such challenge" in response.text) == (404, True)
