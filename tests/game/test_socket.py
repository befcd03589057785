import json
import re
from statistics import median
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import InvalidStatus

from game.models import Game, LogRow
from leaderboard.dailies import days
from tests.support.deals import ORDINARY, ORDINARY_LINE, QUICK, QUICK_LINE, UNWINNABLE, greedy_line
from tests.support.markup import invitation_in, socket_path, text_of
from tests.support.visitors import deal_daily
from tests.support.waiting import eventually


def log():
    return list(LogRow.objects.order_by("index").values_list("action", flat=True))


def test_a_connect_brings_the_whole_board_and_a_move_once_stored_only_what_changed(bot):
    board = bot.deal(ORDINARY)
    bottom_row = {f"p{place}": ORDINARY.split()[place] for place in range(21, 28)}
    assert board.cards == {f"p{place}": "down" for place in range(21)} | bottom_row | {
        "stock": "down"
    }
    board.play("draw")
    assert log() == ["draw"]
    assert board.cards["w"] == "8H"
    assert board.frames[-1].count('id="slot-') == 1


def test_a_whole_game_is_won_in_answers_of_600_bytes_and_takes_no_more_moves(bot):
    board = bot.deal(ORDINARY).play(*ORDINARY_LINE)
    assert (board.status["status"], board.status["moves"]) == ("won", 64)
    assert "You won!" in board.text("panel")
    assert median(len(frame.encode()) for frame in board.frames[1:]) <= 600
    assert "already won" in board.play("undo").said
    assert log() == ORDINARY_LINE


def test_the_changes_add_up_to_what_a_new_connection_gets(bot):
    board = bot.deal(ORDINARY).play(*ORDINARY_LINE[:45], "undo", "undo", "redo", "hint")
    del board.regions["announcer"]
    assert bot.sit(board.path).regions == board.regions


def test_tapping_the_stock_draws_and_then_recycles(bot):
    bot.deal(ORDINARY).play(*["stock"] * 26)
    assert log() == ["draw"] * 24 + ["recycle", "draw"]


def test_a_resent_input_applies_once_even_on_a_new_socket(bot):
    board = bot.deal(ORDINARY).play("draw")
    board.send(board.message("draw", 1))
    again = bot.sit(board.path, board.page)
    assert again.status["acked"] == 1
    again.send(again.message("draw", 1))
    assert log() == ["draw"]


@pytest.mark.postgres
def test_an_input_sent_on_an_old_and_a_new_socket_at_once_applies_once(bot):
    old = bot.deal(ORDINARY)
    new = bot.sit(old.path, old.page)
    for counter in range(1, 21):
        for socket in (old, new):
            socket.raw.send(socket.message("draw", counter))
    for socket in (old, new):
        socket.until(lambda socket=socket: socket.status["acked"] == 20)
    assert log() == ["draw"] * 20


def test_an_input_that_overtook_a_lost_one_waits_for_it(bot):
    board = bot.deal(ORDINARY)
    board.send(json.dumps({"n": 2, "acked": 0, "do": "undo"}))
    assert (board.status["acked"], log()) == (0, [])
    board.play("draw", "undo")
    assert log() == ["draw", "undo"]


def test_a_page_goes_on_after_a_refusal_that_the_new_socket_knows_nothing_of(bot):
    board = bot.deal(ORDINARY).play("undo")
    again = bot.sit(board.path, board.page)
    again.send(json.dumps({"n": 2, "acked": 1, "do": "draw"}))
    assert (again.status["acked"], log()) == (2, ["draw"])


def test_two_tabs_stay_in_step(bot):
    first = bot.deal(ORDINARY)
    second = bot.sit(first.path)
    first.play("p21+p25")
    second.until(lambda: second.status["moves"] == 1)
    second.play("p24")
    first.until(lambda: first.status["moves"] == 2)
    assert first.cards == second.cards


@pytest.mark.postgres
def test_two_tabs_moving_at_once_lose_nothing(bot):
    first = bot.deal(ORDINARY)
    tabs = [first, bot.sit(first.path)]
    for counter in range(1, 11):
        for tab in tabs:
            tab.raw.send(tab.message("draw", counter))
    for tab in tabs:
        tab.until(lambda tab=tab: tab.status["moves"] == 20)
    assert log() == ["draw"] * 20


def test_a_hint_marks_its_slots_and_asking_again_is_free(bot):
    board = bot.deal(QUICK).play("hint", "hint")
    assert (board.status["hint"], board.status["moves"]) == (["p27"], 1)
    assert board.said == "Remove the king of clubs."
    assert board.play("p27").status["hint"] == []


def test_a_stuck_game_says_so_and_a_hint_rewinds_it(bot):
    *line, last = greedy_line(ORDINARY)
    board = bot.deal(ORDINARY).play(*line)
    assert board.said == ""
    assert "stuck" in board.play(last).said
    assert board.play("hint").status["hint"] == ["undo"]
    assert board.play("rewind", "hint").status["hint"] != ["undo"]


def test_a_hopeless_deal_is_called_lost_only_by_a_hint(bot):
    board = bot.deal(UNWINNABLE[0]["deal"])
    assert board.said == ""
    assert "never be won" in board.play("hint").said


def test_a_deleted_game_closes_its_socket_and_harms_no_other(new_bot):
    doomed, other = new_bot().deal(QUICK), new_bot().deal(QUICK)
    Game.objects.filter(key=doomed.path.split("/")[-2]).delete()
    doomed.raw.send(doomed.message("draw", 1))
    assert other.play(*QUICK_LINE).status["status"] == "won"
    assert doomed.close_code() == 4401


def test_a_stranger_can_neither_open_nor_move_a_game(new_bot):
    owner, stranger, newcomer = new_bot(), new_bot(), new_bot()
    board = owner.deal(ORDINARY)
    stranger.deal(QUICK)
    for other in (stranger, newcomer):
        socket = other.connect(f"{board.path}?page=12345678")
        assert (socket.close_code(), socket.frames) == (4404, [])
        page = board.path.replace("/ws/game/", "/play/")
        assert other.get(page).status_code == other.post(page + "resume/").status_code == 404


def test_only_our_own_origin_may_open_a_socket(bot, site):
    path = bot.deal(ORDINARY).path
    for origin in ("http://localhost:{}", "https://127.0.0.1:{}", "http://127.0.0.1"):
        with pytest.raises(InvalidStatus, match="403"):
            bot.connect(f"{path}?page=12345678", origin=origin.format(site.port))


def test_an_address_with_no_game_is_closed(bot):
    bot.arrive()
    daily = "/ws/start/daily/?page=12345678"
    for path in ("/ws/nothing/", daily, f"{daily}&day=2020-01-01", "/ws/start/free/"):
        assert bot.connect(path).close_code() == 4404, path
    assert not Game.objects.exists()


def test_the_socket_deals_and_two_tabs_get_the_same_game(bot):
    bot.arrive()
    sockets = [bot.connect(f"/ws/start/free/?page=1234567{tab}") for tab in range(4)]
    for socket in sockets:
        socket.receive()
    assert eventually(Game.objects.count) == 1


def test_deleting_ones_data_closes_a_board_that_was_opened_before_the_guest_had_a_row(bot):
    board = bot.sit(socket_path(bot.get("/learn/").text))
    bot.post("/privacy/delete/")
    assert board.close_code() == 4401
    assert bot.connect(f"{board.status['socket']}?page=12345678").close_code() == 4404


def test_the_guide_resumes_until_it_is_won(bot):
    def open_guide():
        return bot.sit(socket_path(bot.get("/learn/").text))

    open_guide().play("p3+p4", "p1")
    assert bot.sit("/ws/start/guide/").status["moves"] == 2
    rest = "draw draw draw w+p5 recycle draw w+p2 draw w+p0"
    assert open_guide().play(*rest.split()).status["status"] == "won"
    assert open_guide().status["moves"] == 0


def test_the_way_back_to_the_daily_goes_when_that_ends_in_another_tab(bot):
    deal_daily(days.today())
    daily, free = bot.start_daily(), bot.deal(QUICK)
    assert "clock is running" in free.text("remark")
    daily.play("give-up")
    free.until(lambda: not free.text("remark"))


def test_an_invitations_page_says_that_the_dailys_clock_runs_for_as_long_as_it_does(bot, new_bot):
    deal_daily(days.today())
    club = (friend := new_bot()).post("/clubs/", name="Kontoret", nickname="Chefen")
    invitation, room = urlsplit(invitation_in(club.text)).path, friend.post("/race/").url.path
    daily, word = bot.start_daily(), "The daily deal’s clock is running. Continue today’s deal"
    assert word in text_of(bot.get(invitation).text)
    bot.post(invitation, nickname="Bo")
    assert word in text_of(bot.get(invitation).text)  # Which takes a member to the club.
    page = bot.get(room).text
    assert (word in text_of(page), socket_path(page)) == (True, f"/ws{room}")
    line = bot.connect(re.findall(r'<live-region data-socket="(.*?)"', page)[-1] + "?lang=en")
    line.until(lambda: line.text("running-clock") == word)
    daily.play("give-up")
    line.until(lambda: not line.text("running-clock"))
    assert "running-clock" not in bot.get(room).text


def test_giving_up_names_what_is_given_up(bot):
    deal_daily(days.today())
    assert "Give up this game" in bot.deal(QUICK).text("menu")
    assert "Give up the daily deal" in bot.start_daily().text("menu")
