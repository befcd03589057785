"""Par, skill and solutions are pushed to the pages that wait for them."""

import re

from game.models import Solution
from leaderboard.dailies import days
from realtime.consumer import Close
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.visitors import deal_daily


def given_up(bot):
    board = bot.deal(QUICK).play("give-up")
    return board, board.path.replace("/ws/game/", "/ws/play/")


def read_to_the_end(bot, path):
    socket = bot.connect(f"{path}?lang=en")
    assert socket.close_code() == Close.GONE
    return socket.regions


def test_an_analysis_is_sent_its_par_and_skill_and_the_sockets_then_close(bot):
    _, path = given_up(bot)
    page = bot.get(path.removeprefix("/ws") + "review/").text
    par, skill = re.findall(r'data-socket="(/ws/play/[^"]*)"', page)
    assert 'data-par="16"' in read_to_the_end(bot, par)["game-par"]
    assert "no real choices" in read_to_the_end(bot, skill)["game-skill"]


def test_par_says_how_far_off_a_win_was_and_is_stored_once_for_a_deal(bot):
    for detour, verdict in ([], "can’t be done better"), (["draw", "undo"], "you were 2 over"):
        board = bot.deal(QUICK).play(*detour, *QUICK_LINE)
        path = board.path.replace("/ws/game/", "/ws/play/")
        par = read_to_the_end(bot, f"{path}par/")["game-par"]
        assert ("Par is <b>16</b> moves" in par, verdict in par) == (True, True)
    assert Solution.objects.count() == 1


def test_a_solutions_socket_closes_once_it_is_stored_and_sends_no_card(bot):
    _, path = given_up(bot)
    assert read_to_the_end(bot, f"{path}solution/") == {"solving": "It usually takes a second.\n"}
    assert Solution.objects.filter(deal=QUICK).exists()


def test_only_the_owner_of_an_ended_game_may_wait(new_bot):
    owner, stranger = new_bot(), new_bot()
    _, ended = given_up(owner)
    unfinished = stranger.deal(QUICK).path.replace("/ws/game/", "/ws/play/")
    for what in ("par", "skill", "solution"):
        assert read_to_the_end(stranger, f"{ended}{what}/") == {}
        assert read_to_the_end(stranger, f"{unfinished}{what}/") == {}


def test_a_days_shortest_win_can_be_awaited_only_once_it_has_closed(bot):
    closed, today = days.last_closed(), days.today()
    for day in (closed, today):
        deal_daily(day, QUICK)
    assert read_to_the_end(bot, f"/ws/leaderboard/{today}/par/") == {}
    assert "solving" in read_to_the_end(bot, f"/ws/leaderboard/{closed}/par/")
