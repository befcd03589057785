"""Credit for lag, over real sockets. A slow line is a reply that comes late."""

import time

import pytest

from game.models import Game, LogRow
from leaderboard.dailies import days
from pyramide_site.models import CookiePrefix
from storage.clock import to_ms
from tests.support.deals import ORDINARY, QUICK, QUICK_LINE
from tests.support.markup import listed
from tests.support.results import backdate
from tests.support.visitors import deal_daily

LINE_S = 0.13
FOR_EVER = 10**9


def daily(bot, deal=ORDINARY):
    """Begun a minute ago, so that no game is too fast for credit."""
    deal_daily(days.today(), deal)
    path = bot.arrive().sit(f"/ws/start/daily/?day={days.today()}").status["socket"]
    backdate(60)
    return bot.sit(path)


def reply(board, after_s):
    """To the probe in the board's last frame."""
    assert board.status["probe"]
    time.sleep(after_s)
    board.raw.send(f"pong {board.status['frame']}")


def play_slowly(board, *moves, waited=FOR_EVER):
    for move in moves:
        time.sleep(LINE_S)
        board.play(move, waited=waited)


def credits():
    return list(LogRow.objects.order_by("index").values_list("credit_ms", flat=True))


def test_only_a_wait_for_a_card_that_is_new_earns_anything(bot):
    board = daily(bot)
    reply(board, LINE_S)
    play_slowly(board, "draw", "undo", "draw", "draw", "draw", waited=100)
    play_slowly(board, "draw", waited=0)
    # Each row has the credit for the card before it: the deal, a new card, and two known ones.
    assert credits() == [100, 100, 0, 0, 100, 0]


def test_the_longest_claim_gains_no_more_than_the_measured_round_trip(bot):
    path, began = daily(bot).path, time.monotonic()
    board = bot.sit(path)
    reply(board, 0)
    board.send("ping")
    longest_ms = (time.monotonic() - began) * 1000
    reply(board, 0.4)  # One late reply changes nothing.
    play_slowly(board, "draw", "draw", "draw")
    assert len(set(credits()[1:])) == 1
    assert max(credits()) <= longest_ms


def test_no_line_earns_more_than_300_ms(bot):
    board = daily(bot)
    reply(board, 0.5)
    board.play("draw", waited=FOR_EVER)
    assert credits() == [300]


def test_a_senseless_claim_earns_nothing_and_costs_no_move(bot):
    board, claims = daily(bot), [-200, None, "200", 1.5e308, True, [200], -(10**200)]
    reply(board, 0.02)
    for claim in claims:
        time.sleep(0.02)  # A wait that a sensible claim would have been paid for.
        assert board.play("draw", waited=claim).status["did"] == "draw"
    assert credits() == [0] * len(claims)


def test_a_client_that_answers_no_probe_earns_nothing(bot):
    board = daily(bot)
    time.sleep(LINE_S)
    board.raw.send("pong 77")
    play_slowly(board, "draw", "draw")
    assert credits() == [0, 0]


def test_a_wait_that_spans_a_reconnect_earns_nothing(bot):
    board = bot.sit(daily(bot).play("draw").path)
    reply(board, LINE_S)
    play_slowly(board, "draw", "draw", waited=100)
    assert credits() == [0, 0, 100]


def test_a_wrong_pair_does_not_lose_the_wait_before_it(bot):
    board = daily(bot)
    reply(board, LINE_S)
    assert board.play("p21+p22", waited=100).status["did"] == "refused"
    board.play("draw")
    assert credits() == [100]


def test_a_slow_line_is_told_at_once(bot):
    board = daily(bot)
    assert "slow" not in board.status
    reply(board, LINE_S)
    board.receive()
    assert board.status["slow"]


@pytest.mark.slow
def test_folding_the_log_gives_the_ranked_time_across_a_restart(site, bot):
    board = daily(bot, QUICK)
    reply(board, LINE_S)
    play_slowly(board, *QUICK_LINE[:8])
    # An earlier test may have emptied the tables since the server read its cookies' prefix.
    (guest,) = (name for name in bot.http.cookies if name.endswith("guest"))
    CookiePrefix.stored(otherwise=guest.removesuffix("guest"))
    site.stop()
    site.start()
    board = bot.sit(board.path)
    reply(board, LINE_S)
    play_slowly(board, *QUICK_LINE[8:])
    game = Game.objects.get()
    rows = list(game.log.order_by("index"))
    folded = rows[-1].at_ms - to_ms(game.created_at) - sum(credits())
    assert game.credit_ms == sum(credits()) >= 1000
    assert "for cards to arrive" in bot.get(f"/play/{game.key}/review/").text
    site.stop()
    site.start()
    (row,) = listed(bot.get("/leaderboard/").text)
    assert row.ms == board.status["ms"] == bot.sit(board.path).status["ms"] == game.ms == folded
    (exported,) = bot.download()["games"]
    assert (exported["ms"], [each["credit_ms"] for each in exported["log"]]) == (folded, credits())
